{{ hindsight.repairs(ref('fct_sales')) }}
