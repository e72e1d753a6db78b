-- Each product shows its row from the newest list that has it, whenever that list arrived.
with scenario (from_day, to_day, product_number, product_name, list_price, dealer_price, reporting_date) as (
    values
    (1, 1, 'BK-100', 'Town bike', 540.00, 351.00, date '2023-07-01'),
    (2, 3, 'BK-100', 'City bike', 565.00, 367.25, date '2024-07-01'),
    (1, 1, 'HL-200', 'Helmet', 39.00, 23.40, date '2023-07-01'),
    (2, 3, 'HL-200', 'Helmet', 42.00, 25.20, date '2024-07-01'),
    (1, 3, 'PM-300', 'Floor pump', 27.00, 16.20, date '2023-07-01'),
    (2, 3, 'LT-400', 'Front light', 18.90, 11.34, date '2024-07-01'),
    (3, 3, 'BL-500', 'Brass bell', 9.50, 5.70, date '2022-07-01')
),

expected as (
    select
        scenario.product_number,
        scenario.product_name,
        scenario.list_price,
        scenario.dealer_price,
        scenario.reporting_date
    from scenario cross join {{ ref('today') }} as today
    where today.story_day between scenario.from_day and scenario.to_day
),

actual as (
    select * exclude (source_file) from {{ ref('product_prices') }}
),

counted as (
    select *, 1 as surplus from actual
    union all
    select *, -1 as surplus from expected
)

select * exclude (surplus), sum(surplus) as surplus_rows from counted
group by all
having sum(surplus) <> 0
