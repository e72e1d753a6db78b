{{ hindsight.dimension(
    key='product_id',
    effective_at='effective_on',
    track=[],
    unknown={'product_name': 'Unknown'},
    infer_from={'stg_sales': 'product_id'}
) }}

select
    product_id,
    product_name,
    effective_on
from {{ ref('stg_products') }}
