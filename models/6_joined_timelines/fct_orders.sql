{{ hindsight.fact(
    unique_key='order_id',
    changed_at='changed_at',
    lookups={'product_key': {'dimension': 'dim_catalog_product', 'match': 'product_id', 'at': 'ordered_on'}}
) }}

select
    order_id,
    product_id,
    ordered_on,
    amount,
    arrived_on_day
from {{ ref('stg_orders') }}
{% if hindsight.is_incremental() %}
    where arrived_on_day > (select max(loaded.arrived_on_day) from {{ this }} as loaded)
{% endif %}
