{#
    <model>__held keeps the rows that wait for a match. A row enters it before the table moves on, and leaves it after
    the table has the row, so a crash in between loses nothing.
#}

{% macro _count_queued_rows(context) %}
    {{ return(hindsight._count_rows(context.tables.queue, {'row_count': 'true'}).row_count
        if hindsight._get_relation_type(context.tables.queue) else 0) }}
{% endmacro %}

{# The branch of a FactChanges query that offers the queued rows again. Snowflake takes EXISTS only in WHERE. #}
{% macro _get_queued_candidates_sql(context, spec, staged, queue_columns) %}
    {%- set rows = hindsight._get_cast_rows_sql(context.tables.queue, queue_columns, spec.columns, context.dialect) %}
    {%- set is_replaced = spec.replace_by and spec.unique_key %}
            union all
            select {{ hindsight._list_columns(spec.columns, 'queued_rows') }},
                {{ 'undelivered_rows._hs_one is not null' if is_replaced else 'false' }},
                {{ hindsight._get_arrivals().queued }}
            from ({{ rows }}) as queued_rows
            {%- if is_replaced %}
            left join (
                select {{ hindsight._list_columns(spec.unique_key) }}, 1 as _hs_one
                from ({{ rows }}) as queued_rows
                where {{ hindsight._is_undelivered(spec, staged, 'queued_rows') }}
            ) as undelivered_rows on {{ hindsight._are_equal(spec.unique_key, 'undelivered_rows', 'queued_rows') }}
            {%- endif %}
            {%- if spec.unique_key %}
            where {{ hindsight._is_missing_from(hindsight._get_stored_rows_sql(context, spec), spec.unique_key,
                'queued_rows') }}
            {%- endif %}
{%- endmacro %}

{# `changes` has every row that still waits, queued before or not, and those that are deleted. #}
{% macro _enqueue_rows(context, spec, changes, queue_columns) %}
    {% set queue, columns = context.tables.queue, hindsight._list_columns(spec.columns) %}
    {% if not queue_columns %}
        {{ return(hindsight._replace_table(
            context, queue, 'select {} from {} where {}'.format(columns, changes.table, changes.is_held))) }}
    {% endif %}
    {% do hindsight._alter_columns(context, queue, queue_columns, spec.columns) %}
    {# A row that waits as it was queued needs no write. #}
    {% set source -%}
        (
            select {{ columns }}, _hs_is_deleted
            from {{ changes.table }}
            where _hs_is_deleted or ({{ changes.is_held }} and _hs_arrival = {{ hindsight._get_arrivals().delivered }})
        )
    {%- endset %}
    {% if (changes.counts.rows_held or changes.counts.delete_count) and hindsight._has_rows(source) %}
        {% do hindsight._merge_rows(
            context, queue, source, hindsight._are_equal(spec.unique_key, 'DBT_INTERNAL_DEST', 'DBT_INTERNAL_SOURCE'),
            spec.columns, spec.columns, changes.counts.delete_count > 0) %}
    {% endif %}
{% endmacro %}

{% macro _dequeue_rows(context, spec, changes) %}
    {% set queue = context.tables.queue %}
    {% set loaded -%}
        (
            select {{ hindsight._list_columns(spec.unique_key) }}, true as _hs_is_deleted
            from {{ queue }} as queued_rows
            where {{ hindsight._exists_in(context.relation, spec.unique_key, 'queued_rows') }}
        )
    {%- endset %}
    {% if not spec.has_queue %}
        {% do hindsight._drop_relation(context, queue) %}
    {% elif hindsight._count_queued_rows(context) > changes.counts.rows_held %}
        {% do hindsight._merge_rows(
            context, queue, loaded, hindsight._are_equal(spec.unique_key, 'DBT_INTERNAL_DEST', 'DBT_INTERNAL_SOURCE'),
            [], [], true) %}
    {% endif %}
{% endmacro %}
