select
    order_id,
    product_id,
    ordered_on,
    amount,
    arrives_on_day as arrived_on_day
from {{ ref('shop_orders') }}
where arrives_on_day <= (select today.story_day from {{ ref('today') }} as today)
