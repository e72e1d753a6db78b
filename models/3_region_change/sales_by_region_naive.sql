select
    salespeople.region,
    year(sales.created_at) || ' Q' || quarter(sales.created_at) as sales_quarter,
    cast(sum(sales.amount) as bigint) as amount
from {{ ref('fct_crm_sales') }} as sales
inner join {{ ref('stg_salespeople') }} as salespeople on sales.salesperson_id = salespeople.salesperson_id
group by salespeople.region, sales_quarter
