{{ hindsight.latest(ref('price_lists'), key='product_number', order_by='reporting_date') }}
