select
    revision_key as employee_key,
    employee_id,
    born_on,
    location,
    valid_from as start_date,
    valid_to as end_date,
    case when is_current then 'Y' else 'N' end as current_flag
from {{ ref('dim_employee') }}
where revision_key <> -1
