{{ config(materialized='incremental') }}

select
    sales.sale_id,
    sales.product_id,
    sales.sold_on,
    sales.quantity,
    sales.arrived_on_day,
    coalesce(revisions.revision_key, -1) as cost_key
from {{ ref('stg_sales') }} as sales
left join {{ ref('dim_product_cost') }} as revisions
    on
        sales.product_id = revisions.product_id
        and sales.sold_on >= revisions.valid_from
        and sales.sold_on < revisions.valid_to
{% if is_incremental() %}
    where sales.arrived_on_day > (select max(loaded.arrived_on_day) from {{ this }} as loaded)
{% endif %}
