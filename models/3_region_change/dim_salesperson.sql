{{ hindsight.dimension(
    key='salesperson_id',
    effective_at='effective_at',
    deleted_at='deleted_at',
    track=['region'],
    backdate_first=true,
    unknown={'salesperson_name': 'Unknown', 'region': 'Unknown'}
) }}

select
    salesperson_id,
    salesperson_name,
    region,
    effective_at,
    deleted_at
from ({{ hindsight.changes_from(ref('salespeople_snapshot')) }}) as changes
