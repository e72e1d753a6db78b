-- Each missing product has its own inferred member, which the real row replaces with no repair of the fact.
with scenario (from_day, to_day, product_id, product_name, is_inferred, sale_ids, repair_count) as (
    values
    (1, 1, 123, 'Bookend', false, [7], 0),
    (2, 3, 123, 'Bookend', false, [7, 11], 0),
    (1, 3, 456, 'Desk lamp', false, [1, 2, 3, 4, 5, 6], 0),
    (1, 1, 789, 'Unknown', true, [8, 9], 0),
    (2, 3, 789, 'Wall clock', false, [8, 9], 0),
    (1, 3, 790, 'Unknown', true, [10], 0)
),

expected as (
    select
        scenario.product_id,
        scenario.product_name,
        scenario.is_inferred,
        scenario.sale_ids,
        scenario.repair_count
    from scenario cross join {{ ref('today') }} as today
    where today.story_day between scenario.from_day and scenario.to_day
),

actual as (
    select
        products.product_id,
        products.product_name,
        products.is_inferred,
        list_sort(list(sales.sale_id)) as sale_ids,
        (select count(*) from ({{ hindsight.repairs(ref('fct_sales_inferred')) }}) as repairs) as repair_count
    from {{ ref('fct_sales_inferred') }} as sales
    left join {{ ref('dim_product_inferred') }} as products on sales.product_key = products.revision_key
    group by products.product_id, products.product_name, products.is_inferred
),

counted as (
    select *, 1 as surplus from actual
    union all
    select *, -1 as surplus from expected
)

select * exclude (surplus), sum(surplus) as surplus_rows from counted
group by all
having sum(surplus) <> 0
