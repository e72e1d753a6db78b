-- A product has a revision wherever it or its category changes, and each order points at the one of its day.
with scenario (from_day, to_day, product_name, category_name, valid_from, valid_to, order_ids) as (
    values
    (1, 1, 'Headphones', 'Audio', date '2024-01-01', date '9999-12-31', [1, 3, 5]),
    (2, 2, 'Headphones', 'Audio', date '2024-01-01', date '2024-03-01', [1, 3]),
    (2, 2, 'Headphones', 'Hi-Fi', date '2024-03-01', date '9999-12-31', [5]),
    (3, 3, 'Headphones', 'Audio', date '2024-01-01', date '2024-02-15', [1]),
    (3, 3, 'Headphones', 'Accessories', date '2024-02-15', date '9999-12-31', [3, 5]),
    (1, 1, 'Speaker', 'Audio', date '2024-02-01', date '9999-12-31', [2, 4]),
    (2, 3, 'Speaker', 'Audio', date '2024-02-01', date '2024-03-01', [2]),
    (2, 3, 'Speaker', 'Hi-Fi', date '2024-03-01', date '9999-12-31', [4, 6])
),

expected as (
    select
        scenario.product_name,
        scenario.category_name,
        scenario.valid_from,
        scenario.valid_to,
        scenario.order_ids
    from scenario cross join {{ ref('today') }} as today
    where today.story_day between scenario.from_day and scenario.to_day
),

actual as (
    select
        products.product_name,
        products.category_name,
        products.valid_from,
        products.valid_to,
        list_sort(list(orders.order_id)) as order_ids
    from {{ ref('dim_catalog_product') }} as products
    full join {{ ref('fct_orders') }} as orders on products.revision_key = orders.product_key
    where products.revision_key > 0 or orders.order_id is not null
    group by products.product_name, products.category_name, products.valid_from, products.valid_to
),

counted as (
    select *, 1 as surplus from actual
    union all
    select *, -1 as surplus from expected
)

select * exclude (surplus), sum(surplus) as surplus_rows from counted
group by all
having sum(surplus) <> 0
