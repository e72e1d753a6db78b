-- Each sale points at its product and at the cost of its day, whether repaired in place or reprocessed.
with scenario (from_day, to_day, sale_id, product_name, cost, valid_from, valid_to, is_reprocessed_alike) as (
    values
    (1, 3, 1, 'Desk lamp', 10.00, date '2011-06-01', date '2012-01-01', true),
    (1, 2, 2, 'Desk lamp', 11.00, date '2012-01-01', date '2012-04-01', true),
    (1, 2, 3, 'Desk lamp', 11.00, date '2012-01-01', date '2012-04-01', true),
    (1, 2, 4, 'Desk lamp', 11.00, date '2012-01-01', date '2012-04-01', true),
    (1, 2, 5, 'Desk lamp', 11.00, date '2012-01-01', date '2012-04-01', true),
    (3, 3, 2, 'Desk lamp', 11.00, date '2012-01-01', date '2012-02-14', true),
    (3, 3, 3, 'Desk lamp', 11.00, date '2012-01-01', date '2012-02-14', true),
    (3, 3, 4, 'Desk lamp', 11.75, date '2012-02-14', date '2012-04-01', true),
    (3, 3, 5, 'Desk lamp', 11.75, date '2012-02-14', date '2012-04-01', true),
    (1, 3, 6, 'Desk lamp', 12.50, date '2012-04-01', date '9999-12-31', true),
    (1, 3, 7, 'Bookend', 4.00, date '2011-06-01', date '9999-12-31', true),
    (1, 1, 8, 'Unknown', null, date '1900-01-01', date '9999-12-31', true),
    (1, 1, 9, 'Unknown', null, date '1900-01-01', date '9999-12-31', true),
    (2, 3, 8, 'Wall clock', 7.25, date '2012-05-01', date '9999-12-31', true),
    (2, 3, 9, 'Wall clock', 7.25, date '2012-05-01', date '9999-12-31', true),
    (1, 3, 10, 'Unknown', null, date '1900-01-01', date '9999-12-31', true),
    (2, 3, 11, 'Bookend', 4.00, date '2011-06-01', date '9999-12-31', true)
),

expected as (
    select
        scenario.sale_id,
        scenario.product_name,
        scenario.cost,
        scenario.valid_from,
        scenario.valid_to,
        scenario.is_reprocessed_alike
    from scenario cross join {{ ref('today') }} as today
    where today.story_day between scenario.from_day and scenario.to_day
),

actual as (
    select
        sales.sale_id,
        products.product_name,
        revisions.cost,
        revisions.valid_from,
        revisions.valid_to,
        sales.cost_key = reprocessed.cost_key as is_reprocessed_alike
    from {{ ref('fct_sales') }} as sales
    full join {{ ref('fct_sales_reprocessed') }} as reprocessed on sales.sale_id = reprocessed.sale_id
    left join {{ ref('dim_product') }} as products on sales.product_key = products.revision_key
    left join {{ ref('dim_product_cost') }} as revisions on sales.cost_key = revisions.revision_key
),

counted as (
    select *, 1 as surplus from actual
    union all
    select *, -1 as surplus from expected
)

select * exclude (surplus), sum(surplus) as surplus_rows from counted
group by all
having sum(surplus) <> 0
