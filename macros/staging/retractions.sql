{# Whether the model reads other dimensions or ranges, whose late changes can take back rows that it once returned. #}
{% macro _is_derived(node) %}
    {{ return(hindsight._calls_macro(node, 'changes_from') or hindsight._calls_macro(node, 'join_timelines')
        or node.depends_on.nodes | reject('in', graph.sources) | list and hindsight._has_dimension_ancestor(node)) }}
{% endmacro %}

{# The ChangeSet that retracts what `delivered` no longer has. With `full_history` unset, any such row is an error. #}
{% macro _diff_missing_rows(context, history, schema, delivered) %}
    {% set full_history, key = context.settings.full_history, hindsight._list_columns(schema.key) %}
    {% set columns = hindsight._get_example_columns(schema) %}
    {% set stored_rows -%}
        (
            select *
            from ({{ hindsight._get_history_rows_sql(context, history, schema, columns) }}) as history_rows
            where not _hs_is_retracted{{ " and _hs_kind = 'row'" if context.settings.hard_deletes or not full_history }}
        )
    {%- endset %}
    {% set query %}
        select {{ hindsight._list_columns(columns, 'stored_rows') }}, stored_rows._hs_seq, stored_rows._hs_at,
            stored_rows._hs_is_replaced
        from {{ stored_rows }} as stored_rows
        {%- if full_history is not true %}
        join (select {{ key }}, min(_hs_at) as _hs_first_at from {{ delivered }} as delivered_rows group by {{ key }})
            as delivered_keys
            on {{ hindsight._are_equal(schema.key, 'delivered_keys', 'stored_rows') }}
            {{- ' and stored_rows._hs_source_at >= delivered_keys._hs_first_at' if full_history is none }}
        {%- endif %}
        left join (select *, _hs_at as _hs_source_at from {{ delivered }} as delivered_rows) as delivered_rows
            on {{ hindsight._are_same_version(schema, 'delivered_rows', 'stored_rows') }}
                and delivered_rows._hs_kind = stored_rows._hs_kind
        where delivered_rows._hs_at is null
    {% endset %}
    {% if full_history is none %}
        {% do hindsight._reject_rows(context, '({})'.format(query), columns,
            'it is derived from other timelines, and it returns these keys without these stored rows:',
            ("set full_history=true if the SELECT returns every row of every key, or full_history='per_key' "
            ~ 'if it does so for the keys that it returns: those rows are then retracted. '
            ~ 'Set full_history=false to keep them.')) %}
        {{ return(hindsight._create_change_set()) }}
    {% endif %}
    {% set retracted = hindsight._create_temporary_table(context, 'retracted', query) %}
    {% set missing_keys -%}
        (
            select distinct {{ key }}, 0 as _hs_group
            from {{ retracted }} as retracted_rows
            where {{ hindsight._is_missing_from(delivered, schema.key, 'retracted_rows') }}
        )
    {%- endset %}
    {% set counts = hindsight._count_rows(retracted, {'marker_count': 'true', 'retracted_count': 'not _hs_is_replaced'},
        {'missing_key_count': 'select count(*) from {} as missing_keys'.format(missing_keys)} if full_history is true
            else {}) %}
    {% if counts.missing_key_count %}
        {% do hindsight._validate_missing_key_share(context, schema, missing_keys, counts.missing_key_count,
            hindsight._get_distinct_count_sql(stored_rows, schema.key), delivered, 'retract') %}
    {% endif %}
    {{ return(hindsight._create_change_set(counts=counts, retracted=retracted if counts.marker_count else none)) }}
{% endmacro %}
