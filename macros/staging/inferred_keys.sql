{#
    The ChangeSet of the keys in the `infer_from` models that have no live row. `history` has this load's rows pending.
#}
{% macro _diff_inferred_keys(context, history, schema) %}
    {% set dialect, key = context.dialect, hindsight._list_columns(schema.key) %}
    {% set query %}
        select {{ key }}, 'inferred' as _hs_kind, {{ hindsight._get_min_valid_from_sql(dialect) }} as _hs_at,
            cast(null as {{ dialect.timestamp }}) as _hs_deleted_at
        from (
            select distinct {{ key }}
            from (
                {%- for name, column_names in context.settings.infer_from.items() %}
                {{ hindsight._get_referenced_keys_sql(context, schema, name, column_names) }}
                {{ 'union all' if not loop.last }}
                {%- endfor %}
            ) as all_keys
        ) as referenced_rows
        {%- if history.source %}
        where {{ hindsight._is_missing_from(hindsight._get_known_keys_sql(context, history, schema), schema.key,
            'referenced_rows') }}
        {%- endif %}
    {% endset %}
    {% set inferred = hindsight._create_temporary_table(context, 'inferred', query) %}
    {{ return(hindsight._create_change_set(
        inferred, schema.key, hindsight._count_rows(inferred, {'row_count': 'true', 'inferred_count': 'true'}),
        order_by=hindsight._get_terms(schema.key))) }}
{% endmacro %}

{% macro _get_known_keys_sql(context, history, schema) -%}
    (
        select {{ hindsight._list_columns(schema.key) }}
        from {{ hindsight._get_live_rows_sql(
            schema, '({})'.format(hindsight._get_history_rows_sql(context, history, schema, schema.key))) }}
                as live_rows
        union all
        select {{ hindsight._list_columns(schema.key) }}
        from ({{ hindsight._get_inferred_keys_sql(context, history, schema.key) }}) as inferred_keys
    )
{%- endmacro %}

{# The keys in one model, in the dimension's types. #}
{% macro _get_referenced_keys_sql(context, schema, name, column_names) %}
    {% set relation, errors, aliased = ref(name), [], [] %}
    {% if relation.is_cte %}
        {% do hindsight._raise_error(context, '`infer_from` names {}, which is ephemeral.'.format(name),
            'materialize it as a view or a table.') %}
    {% endif %}
    {% set columns = hindsight._select_columns(
        column_names, hindsight._get_query_columns('select * from ' ~ relation, context.dialect),
        'infer_from', errors, 'a column of ' ~ name) %}
    {% do hindsight._raise_validation_errors(context.name, errors) %}
    {% set rows = '(select * from {} as referenced_rows where not {})'.format(
        hindsight._get_rows_sql(relation), hindsight._has_null(columns)) %}
    {% for column, key_column in zip(columns, schema.key) %}
        {% set is_same_kind = column.type_category == key_column.type_category
            or [column.type_category, key_column.type_category] | sort == ['decimal', 'integer'] %}
        {% set lossy_values = is_same_kind and column.data_type != key_column.data_type
            and hindsight._fetch_lossy_values(context, rows, column, key_column) %}
        {% if not is_same_kind or lossy_values %}
            {% do hindsight._raise_error(context,
                '`infer_from` reads {}.{}, which is {}, and the key `{}` is {}.'.format(
                    name, column.name, column.data_type, key_column.name, key_column.data_type),
                'cast one to the type of the other.', lossy_values or []) %}
        {% endif %}
        {% do aliased.append(dict(column, folded_name=key_column.folded_name)) %}
    {% endfor %}
    {{ return(hindsight._get_selected_rows_sql(context, 'select * from {} as referenced_rows'.format(rows), aliased,
        schema.key)) }}
{% endmacro %}
