{{ config(materialized='table') }}

{{ hindsight.reprocess(
    ref('fct_sales_plain'),
    lookups={'cost_key': {'dimension': 'dim_product_cost', 'match': 'product_id', 'at': 'sold_on'}}
) }}
