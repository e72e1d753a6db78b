select
    spend_id,
    customer_id,
    spend_type_id,
    month_id,
    average_amount_spent
from {{ ref('fct_spend') }}
