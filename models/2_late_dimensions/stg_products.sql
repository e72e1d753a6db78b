select
    product_id,
    product_name,
    cost,
    effective_on
from {{ ref('erp_products') }}
where arrives_on_day <= (select today.story_day from {{ ref('today') }} as today)
