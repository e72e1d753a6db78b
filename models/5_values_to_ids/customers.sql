select
    customer_id,
    first_name,
    last_name,
    first_name || ' ' || last_name as full_name
from {{ ref('customer_signups') }}
where arrives_on_day <= (select today.story_day from {{ ref('today') }} as today)
