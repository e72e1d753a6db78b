select
    salespeople.region,
    year(sales.created_at) || ' Q' || quarter(sales.created_at) as sales_quarter,
    cast(sum(sales.amount) as bigint) as amount
from {{ ref('fct_crm_sales') }} as sales
inner join {{ ref('dim_salesperson') }} as salespeople on sales.salesperson_key = salespeople.revision_key
group by salespeople.region, sales_quarter
