{# The select list that turns looked-up rows into the table's. #}
{% macro _get_output_columns(context, spec, row_id='null') %}
    {% set terms = ['cast({} as {})'.format(row_id, spec.output[0].cast_type)] if spec.row_id else [] %}
    {% do terms.extend(spec.columns | map(attribute='quoted_name')) %}
    {% for lookup in spec.lookups %}
        {% do terms.append('_hs_key_' ~ loop.index) %}
    {% endfor %}
    {{ return(hindsight._name_terms(terms + [spec.changed_at and hindsight._get_changed_at_sql(context, spec)],
        spec.output)) }}
{% endmacro %}

{% macro _get_changed_at_sql(context, spec) %}
    {{ return(hindsight._convert_from_utc(
        hindsight._get_literal(context.started_at, context.dialect.timestamp), spec.changed_at, context.dialect)) }}
{% endmacro %}

{# The highest id so far. The load log remembers it, because its row may have been deleted. #}
{% macro _fetch_max_row_id(context, spec, previous_load) %}
    {% set stored_max = hindsight._fetch_rows(
        'select max({}) from {}'.format(spec.row_id.quoted_name, context.relation))[0][0] %}
    {{ return([(stored_max or 0) | int, previous_load.state.get('max_row_id', 0) if previous_load else 0] | max) }}
{% endmacro %}

{# The rows that a load writes, with `_hs_is_deleted`. New ones get the ids after `max_row_id`. #}
{% macro _get_written_rows_sql(context, spec, changes, max_row_id) -%}
    {%- set is_new = 'not _hs_is_stored and not _hs_is_deleted and not {}'.format(changes.is_held) -%}
    {%- if spec.row_id -%}
    select {{ hindsight._get_output_columns(context, spec, '{} + _hs_row_number'.format(max_row_id)) }}, _hs_is_deleted
    from ({{ hindsight._get_numbered_rows_sql(
        '(select * from {} where {})'.format(changes.table, is_new),
        hindsight._get_terms(spec.unique_key or spec.columns[:1])) }}) as new_rows
    union all
    {% endif -%}
    select {{ hindsight._get_output_columns(context, spec) }}, _hs_is_deleted
    from {{ changes.table }}
    where _hs_is_stored{{ ' or ({})'.format(is_new) if not spec.row_id }}
{%- endmacro %}

{% macro _get_inserted_rows_sql(context, spec, changes, max_row_id) -%}
    select {{ hindsight._list_columns(spec.output) }}
    from ({{ hindsight._get_written_rows_sql(context, spec, changes, max_row_id) }}) as written_rows
{%- endmacro %}

{# Inserts, updates and deletes in one statement, so that a crash cannot leave a partition half replaced. #}
{% macro _upsert_rows(context, spec, changes, max_row_id) %}
    {% set counts = changes.counts %}
    {% if not (counts.updated_count or counts.rows_deleted) %}
        {{ return(hindsight._insert_rows(
            context, context.relation, spec.output,
            hindsight._get_inserted_rows_sql(context, spec, changes, max_row_id))) }}
    {% endif %}
    {% set unchanged = [spec.row_id] + spec.unique_key | selectattr('comparison', 'eq', '{}') | list %}
    {% set rows = '(' ~ hindsight._get_written_rows_sql(context, spec, changes, max_row_id) ~ ')' %}
    {% set source, condition = [rows, hindsight._get_same_row_condition(spec)] if spec.unique_key
        else hindsight._match_deleted_partitions(spec, rows) %}
    {% do hindsight._merge_rows(
        context, context.relation, source, condition,
        spec.output if counts.rows_loaded > counts.updated_count else [],
        hindsight._exclude_columns(spec.output, unchanged) if counts.updated_count else [],
        counts.rows_deleted > 0,
    ) %}
{% endmacro %}
