{{ hindsight.dimension(
    key='product_id', effective_at='effective_at', deleted_at='deleted_at', full_history=true
) }}

{{ hindsight.join_timelines(ref('product_versions'), joins=[
    {'relation': ref('dim_category'), 'match': 'category_id', 'columns': ['category_name']},
]) }}
