-- Two unknown products on one day stay two rows, and each is repaired by itself.
with scenario (from_day, to_day, product_id, product_name, quantity) as (
    values
    (1, 3, 123, 'Bookend', 2),
    (1, 1, 789, 'Unknown', 3),
    (2, 3, 789, 'Wall clock', 3),
    (1, 3, 790, 'Unknown', 6)
),

expected as (
    select
        scenario.product_id,
        scenario.product_name,
        scenario.quantity
    from scenario cross join {{ ref('today') }} as today
    where today.story_day between scenario.from_day and scenario.to_day
),

actual as (
    select sales.product_id, products.product_name, sales.quantity
    from {{ ref('fct_daily_sales') }} as sales
    left join {{ ref('dim_product') }} as products on sales.product_key = products.revision_key
    where sales.sold_on = date '2012-05-07'
),

counted as (
    select *, 1 as surplus from actual
    union all
    select *, -1 as surplus from expected
)

select * exclude (surplus), sum(surplus) as surplus_rows from counted
group by all
having sum(surplus) <> 0
