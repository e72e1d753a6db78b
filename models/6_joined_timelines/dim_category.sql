{{ hindsight.dimension(key='category_id', effective_at='effective_on') }}

select
    category_id,
    category_name,
    effective_on
from {{ ref('shop_categories') }}
where arrives_on_day <= (select today.story_day from {{ ref('today') }} as today)
