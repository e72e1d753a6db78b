-- Each line of the file is one row of ids. A name with no customer, or with two, gets -1.
with scenario (from_day, to_day, customer_id, spend_type_id, month_id, average_amount_spent) as (
    values
    (1, 3, 11, 1, 1, 310.40),
    (1, 3, 11, 2, 2, 1250.00),
    (1, 2, 12, 3, 1, 96.15),
    (3, 3, -1, 3, 1, 96.15),
    (1, 1, -1, 1, 3, 275.00),
    (2, 3, 13, 1, 3, 275.00),
    (2, 3, 13, 2, 4, 640.80)
),

expected as (
    select
        scenario.customer_id,
        scenario.spend_type_id,
        scenario.month_id,
        scenario.average_amount_spent
    from scenario cross join {{ ref('today') }} as today
    where today.story_day between scenario.from_day and scenario.to_day
),

actual as (
    select * exclude (spend_id) from {{ ref('spend') }}
),

counted as (
    select *, 1 as surplus from actual
    union all
    select *, -1 as surplus from expected
)

select * exclude (surplus), sum(surplus) as surplus_rows from counted
group by all
having sum(surplus) <> 0
