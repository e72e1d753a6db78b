{{ hindsight.dimension(key='employee_id', effective_at='moved_on', end_dates='inclusive') }}

select
    employee_id,
    born_on,
    location,
    moved_on
from {{ ref('hr_moves') }}
where arrives_on_day <= (select today.story_day from {{ ref('today') }} as today)
