select
    sale_id,
    product_id,
    sold_on,
    quantity
from ({{ hindsight.held(ref('fct_sales_matched')) }}) as held
