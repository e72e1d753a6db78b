{{ hindsight.fact(
    unique_key='sale_id',
    lookups={'product_key': {'dimension': 'dim_product_inferred', 'match': 'product_id'}}
) }}

select
    sale_id,
    product_id,
    sold_on,
    quantity,
    arrived_on_day
from {{ ref('stg_sales') }}
{% if hindsight.is_incremental() %}
    where arrived_on_day > (select max(loaded.arrived_on_day) from {{ this }} as loaded)
{% endif %}
