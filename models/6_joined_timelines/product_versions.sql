{{ hindsight.dimension(key='product_id', effective_at='effective_on') }}

select
    product_id,
    product_name,
    category_id,
    effective_on
from {{ ref('shop_products') }}
where arrives_on_day <= (select today.story_day from {{ ref('today') }} as today)
