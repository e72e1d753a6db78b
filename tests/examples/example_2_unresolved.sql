-- Each product that has not arrived is listed, with the number of sales that wait for it.
with scenario (from_day, to_day, lookup, product_id, reason, row_count) as (
    values
    (1, 1, 'product_key', '789', 'no_such_key', 2),
    (1, 1, 'cost_key', '789', 'no_such_key', 2),
    (1, 3, 'product_key', '790', 'no_such_key', 1),
    (1, 3, 'cost_key', '790', 'no_such_key', 1)
),

expected as (
    select
        scenario.lookup,
        scenario.product_id,
        scenario.reason,
        scenario.row_count
    from scenario cross join {{ ref('today') }} as today
    where today.story_day between scenario.from_day and scenario.to_day
),

actual as (
    select * exclude (is_held) from {{ ref('sales_unresolved') }}
),

counted as (
    select *, 1 as surplus from actual
    union all
    select *, -1 as surplus from expected
)

select * exclude (surplus), sum(surplus) as surplus_rows from counted
group by all
having sum(surplus) <> 0
