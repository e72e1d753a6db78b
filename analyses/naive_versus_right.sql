select
    coalesce(actual.sales_quarter, naive.sales_quarter) as sales_quarter,
    coalesce(actual.region, naive.region) as region,
    coalesce(actual.amount, 0) as right_amount,
    coalesce(naive.amount, 0) as naive_amount,
    coalesce(naive.amount, 0) - coalesce(actual.amount, 0) as naive_error
from {{ ref('sales_by_region') }} as actual
full join {{ ref('sales_by_region_naive') }} as naive
    on actual.sales_quarter = naive.sales_quarter and actual.region = naive.region
order by sales_quarter, region
