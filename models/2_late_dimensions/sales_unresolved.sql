{{ hindsight.unresolved(ref('fct_sales')) }}
