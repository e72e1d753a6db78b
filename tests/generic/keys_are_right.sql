{% test keys_are_right(model) %}
    {%- set context, columns, bound = hindsight._bind_stored_fact(
        hindsight._get_subject(model, 'keys_are_right', 'fact'))
        if execute else [none, none, none] -%}
    {%- if bound is none -%}
        {{ return(hindsight._get_placeholder_sql(model)) }}
    {%- endif -%}
    {%- set lookups = [] -%}
    {%- for lookup in bound -%}
        {%- do lookups.append(dict(lookup, is_unique=false)) -%}
    {%- endfor -%}
    select {{ hindsight._list_columns(columns) }}
        {%- for lookup in lookups %},
        _hs_key_{{ loop.index }}
            as {{ hindsight._create_generated_column('expected_' ~ lookup.name, lookup.column.data_type,
                context.dialect).quoted_name }}
        {%- endfor %}
    from ({{ hindsight._get_looked_up_rows_sql(context, hindsight._get_rows_sql(model), lookups) }}) as looked_up
    where false
        {%- for lookup in lookups %}
        or {{ lookup.column.quoted_name }} is distinct from _hs_key_{{ loop.index }}
        {%- endfor %}
{% endtest %}
