-- Late rows re-key only the sales that they make wrong. A row that was there for the first build is not late.
with scenario (on_day, lookup, was_unknown, row_count) as (
    values
    (2, 'product_key', true, 2),
    (2, 'cost_key', true, 2),
    (3, 'cost_key', false, 2)
),

expected as (
    select
        scenario.lookup,
        scenario.was_unknown,
        scenario.row_count
    from scenario cross join {{ ref('today') }} as today
    where scenario.on_day > today.first_story_day and scenario.on_day <= today.story_day
),

actual as (
    select lookup, old_key = -1 as was_unknown, row_count from {{ ref('sales_repaired') }}
),

counted as (
    select *, 1 as surplus from actual
    union all
    select *, -1 as surplus from expected
)

select * exclude (surplus), sum(surplus) as surplus_rows from counted
group by all
having sum(surplus) <> 0
