select
    sale_id,
    product_id,
    sold_on,
    quantity,
    arrives_on_day as arrived_on_day
from {{ ref('erp_sales') }}
where arrives_on_day <= (select today.story_day from {{ ref('today') }} as today)
