{{ hindsight.fact(
    unique_key=['first_name', 'last_name', 'month', 'spend_type'],
    row_id='spend_id',
    lookups={
        'customer_id': {
            'dimension': 'customers', 'match': ['first_name', 'last_name'],
            'returns': 'customer_id', 'ignore_case': true,
        },
        'spend_type_id': {
            'dimension': 'spend_types', 'match': {'spend_type': 'spend_type_name'},
            'returns': 'spend_type_id', 'ignore_case': true,
        },
        'month_id': {
            'dimension': 'months', 'match': {'month': 'month_name'},
            'returns': 'month_id', 'ignore_case': true,
        },
    }
) }}

select
    first_name,
    last_name,
    month,
    spend_type,
    average_amount_spent
from {{ ref('spend_file') }}
