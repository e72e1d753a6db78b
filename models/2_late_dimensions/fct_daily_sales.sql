{{ hindsight.fact(
    unique_key=['sold_on', 'product_id'],
    lookups={'product_key': {'dimension': 'dim_product', 'match': 'product_id'}}
) }}

select
    sold_on,
    product_id,
    cast(sum(quantity) as integer) as quantity
from {{ ref('stg_sales') }}
group by sold_on, product_id
