{{ hindsight.fact(
    unique_key='sale_id',
    lookups={'salesperson_key': {'dimension': 'dim_salesperson', 'match': 'salesperson_id', 'at': 'created_at'}}
) }}

select
    sale_id,
    salesperson_id,
    created_at,
    amount
from {{ ref('crm_sales') }}
where arrives_on_day <= (select today.story_day from {{ ref('today') }} as today)
