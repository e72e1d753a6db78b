-- A sale is in the queue until its product arrives, and in the table from then on.
with scenario (from_day, to_day, destination, sale_ids) as (
    values
    (1, 1, 'table', [1, 2, 3, 4, 5, 6, 7]),
    (1, 1, 'queue', [8, 9, 10]),
    (2, 3, 'table', [1, 2, 3, 4, 5, 6, 7, 8, 9, 11]),
    (2, 3, 'queue', [10])
),

expected as (
    select
        scenario.destination,
        scenario.sale_ids
    from scenario cross join {{ ref('today') }} as today
    where today.story_day between scenario.from_day and scenario.to_day
),

actual as (
    select 'table' as destination, list_sort(list(sale_id)) as sale_ids from {{ ref('fct_sales_matched') }}
    having count(*) > 0
    union all
    select 'queue' as destination, list_sort(list(sale_id)) as sale_ids from {{ ref('sales_held') }}
    having count(*) > 0
),

counted as (
    select *, 1 as surplus from actual
    union all
    select *, -1 as surplus from expected
)

select * exclude (surplus), sum(surplus) as surplus_rows from counted
group by all
having sum(surplus) <> 0
