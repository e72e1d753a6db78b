{# <model>__loads has a row per finished load. docs/internals.md documents its state. #}

{% macro _get_count_names(kind) %}
    {{ return({
        'dimension': [
            'rows_recorded', 'revisions_new', 'revisions_closed', 'revisions_changed', 'revisions_removed',
            'rows_corrected', 'rows_retracted',
        ],
        'fact': ['rows_loaded', 'keys_repaired', 'rows_unknown', 'rows_held', 'rows_deleted'],
    }[kind]) }}
{% endmacro %}

{# A load number that two rows share comes first, so that overlapping runs are noticed. #}
{% macro _get_previous_load_sql(load_log, log_index, dialect) -%}
    select {{ log_index }} as log_index, load_number, {{ dialect.timestamp_text.format('loaded_at') }} as loaded_at,
        action, settings, state, is_trusted, count(*) over (partition by load_number) as writer_count
    from {{ load_log }}
    order by writer_count desc, load_number desc
    limit 1
{%- endmacro %}

{#
    The PreviousLoad record, from a row of _get_previous_load_sql.

    load_number, loaded_at, action, settings   As in the load log.
    state          What that load left for the next one.
    is_trusted     False while work that started after it, and cannot be finished from the log alone, has not ended.
    is_duplicated  Two overlapping runs both wrote it.
#}
{% macro _create_previous_load(row) %}
    {% set log_index, load_number, loaded_at, action, settings, state, is_trusted, writer_count = row %}
    {% set state = fromjson(state) if state else {} %}
    {{ return({
        'load_number': load_number | int, 'loaded_at': loaded_at, 'action': action,
        'settings': hindsight._add_default_settings(fromjson(settings) if settings else none),
        'state': state if 'format' in state else hindsight._migrate_load_state(state),
        'is_trusted': is_trusted and writer_count == 1, 'is_duplicated': writer_count > 1,
    }) }}
{% endmacro %}

{# A PreviousLoad or none for each Context, from one query. A none in `contexts` gives none. #}
{% macro _read_previous_loads(contexts) %}
    {% set queries, loads = [], {} %}
    {% for context in contexts %}
        {% if context and hindsight._get_relation_type(context.tables.load_log) %}
            {% do queries.append(
                hindsight._get_previous_load_sql(context.tables.load_log, loop.index0, context.dialect)) %}
        {% endif %}
    {% endfor %}
    {% set query %}
        {%- for subquery in queries %}
        select * from ({{ subquery }}) as previous_load{{ ' union all' if not loop.last }}
        {%- endfor %}
    {% endset %}
    {% for row in (hindsight._fetch_rows(query) if queries else []) %}
        {% do loads.update({row[0] | int: hindsight._create_previous_load(row | list)}) %}
    {% endfor %}
    {% set ordered = [] %}
    {% for context in contexts %}
        {% do ordered.append(loads.get(loop.index0)) %}
    {% endfor %}
    {{ return(ordered) }}
{% endmacro %}

{% macro _read_previous_load(context) %}
    {{ return(hindsight._read_previous_loads([context])[0]) }}
{% endmacro %}

{# A condition: the last load came from --empty or --sample. #}
{% macro _get_is_provisional_sql(load_log) -%}
    exists (
        select 1 from {{ load_log }} where action = 'provisional' and load_number = (select max(load_number)
            from {{ load_log }})
    )
{%- endmacro %}

{% macro _raise_invalid_load_log(context, previous_load) %}
    {% if previous_load.is_duplicated %}
        {% do hindsight._raise_error(
            context, 'two runs overlapped: both wrote load {}.'.format(previous_load.load_number),
            ('make sure that one run is going at a time, then drop {}. '
            ~ 'The next run checks the whole table and starts a new load log.').format(context.tables.load_log)) %}
    {% endif %}
    {% do hindsight._raise_error(context,
        'it was built as a {} and is now a {}.'.format(previous_load.settings.kind, context.settings.kind),
        'give the model another name, or drop {} and its side tables.'.format(context.relation)) %}
{% endmacro %}

{% macro _validate_load_log(context, previous_load) %}
    {% if previous_load and (previous_load.is_duplicated
        or (previous_load.settings or context.settings).kind != context.settings.kind) %}
        {% do hindsight._raise_invalid_load_log(context, previous_load) %}
    {% endif %}
{% endmacro %}

{# Comes before work that cannot be finished from the load log alone, so that a crash in it is noticed. #}
{% macro _invalidate_load(context, previous_load) %}
    {% if previous_load and previous_load.is_trusted %}
        {# DuckDB 1.5 cannot commit a transaction that alters a table after it has updated it. #}
        {% if previous_load.state['format'] != hindsight._get_format_version() %}
            {% do hindsight._migrate_load_log(context) %}
        {% endif %}
        {% set statement %}
            update {{ context.tables.load_log }} set is_trusted = false
                where load_number = {{ previous_load.load_number }}
        {% endset %}
        {% do hindsight._execute(context, statement) %}
    {% endif %}
{% endmacro %}

{% macro _update_load_state(context, previous_load, changes) %}
    {% set statement %}
        update {{ context.tables.load_log }}
        set state = {{ hindsight._quote_text(tojson(dict(previous_load.state, **changes))) }}
        where load_number = {{ previous_load.load_number }}
    {% endset %}
    {% do hindsight._execute(context, statement) %}
{% endmacro %}

{# The last write of a load. With `lists_marked_loads`, it also adds the loads in history that the log lacks. #}
{% macro _write_load_log(context, previous_load, load_number, action, counts, state, lists_marked_loads=false) %}
    {% set dialect, load_log = context.dialect, context.tables.load_log %}
    {% set count_names, exists = hindsight._get_count_names(context.settings.kind), hindsight._get_relation_type(
        load_log) %}
    {% set state = dict(state, format=hindsight._get_format_version()) %}
    {% set query %}
        select
            cast({{ load_number }} as {{ dialect.bigint }}) as load_number,
            {{ hindsight._get_literal(context.started_at, dialect.timestamp) }} as loaded_at,
            {{ hindsight._get_literal(invocation_id, dialect.text) }} as invocation_id,
            {{ hindsight._get_literal(action, dialect.text) }} as action,
            {%- for name in count_names %}
            cast({{ counts.get(name, 0) }} as {{ dialect.bigint }}) as {{ name }},
            {%- endfor %}
            {{ hindsight._get_literal(tojson(context.settings), dialect.text) }} as settings,
            {{ hindsight._get_literal(tojson(state), dialect.text) }} as state,
            true as is_trusted
        {%- if lists_marked_loads %}
        union all
        {{ hindsight._get_unlisted_loads_sql(context, count_names, load_number, exists) }}
        {%- endif %}
    {% endset %}
    {% if not exists %}
        {{ return(hindsight._create_table(context, load_log, query)) }}
    {% elif not previous_load or previous_load.state['format'] != state['format'] %}
        {% do hindsight._migrate_load_log(context) %}
    {% endif %}
    {% set statement %}
        insert into {{ load_log }} (
            load_number, loaded_at, invocation_id, action, {{ count_names | join(', ') }}, settings, state, is_trusted
        )
        {{ query | trim }}
    {% endset %}
    {% do hindsight._execute(context, statement) %}
{% endmacro %}

{% macro _get_unlisted_loads_sql(context, count_names, load_number, has_load_log) -%}
    select marked_loads.*, {{ 'null, ' * count_names | length }}null, null, false
    from ({{ hindsight._get_marked_loads_sql(context) }}) as marked_loads
    where load_number < {{ load_number }}
        {%- if has_load_log %}
        and load_number not in (select load_number from {{ context.tables.load_log }})
        {%- endif %}
{%- endmacro %}

{# The load log as users see it. A count that an older log lacks is null. #}
{% macro _get_loads_sql(context) -%}
    {%- set load_log = context.tables.load_log -%}
    {%- set stored = hindsight._describe_table(load_log) | map('first') | map('lower') | list
        if hindsight._get_relation_type(load_log) else none -%}
    select load_number, loaded_at, invocation_id, action,
        {%- for name in hindsight._get_count_names(context.settings.kind) %}
        {{ 'cast(null as {}) as '.format(context.dialect.bigint) if stored and name not in stored }}{{ name }},
        {%- endfor %}
        settings
    from {{ load_log }}
{%- endmacro %}

{# {name: count} from the load log's last row. Empty if there is none. #}
{% macro _fetch_last_counts(context, names) %}
    {% set load_log = context.tables.load_log %}
    {% set rows = hindsight._get_relation_type(load_log)
        and hindsight._fetch_rows(
            'select {} from {} order by load_number desc limit 1'.format(names | join(', '), load_log)) %}
    {{ return(dict(zip(names, rows[0] | map('int'))) if rows else {}) }}
{% endmacro %}
