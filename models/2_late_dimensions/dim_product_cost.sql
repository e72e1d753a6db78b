{{ hindsight.dimension(key='product_id', effective_at='effective_on') }}

select
    product_id,
    cost,
    effective_on
from {{ ref('stg_products') }}
