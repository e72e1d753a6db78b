{#
    One run of a fact. Returns the line for the run log and the number of rows that it affected. Its strategy is:

    idle     Nothing has changed, so only the load log is written.
    update   The stored table takes the delivery and is repaired.
    build    The table is built from the delivery.
#}
{% macro _load_fact(context, sql) %}
    {% set state = hindsight._read_fact_state(context) %}
    {% set previous_load = state.previous_load %}
    {% set load_number = previous_load.load_number + 1 if previous_load else 1 %}
    {% set staged = hindsight._stage_fact(context, sql) if state.is_update and not hindsight._is_filtered_run()
        else none %}
    {% set strategy = 'build' if not state.is_update else 'idle'
        if staged and hindsight._is_idle(context, state, staged) else 'update' %}
    {% do hindsight._log_debug(context, 'strategy load=' ~ strategy) %}
    {% if strategy == 'idle' %}
        {% set counts, next_state = {'rows_unknown': previous_load.state.unknown_counts.rows_unknown},
            previous_load.state %}
    {% else %}
        {% set counts, next_state = hindsight._run_fact_strategy(context, state, sql, staged, load_number) %}
    {% endif %}
    {% if counts is none %}
        {{ return(['filtered input, left unchanged', 0]) }}
    {% elif not hindsight._is_filtered_run() %}
        {% do hindsight._write_load_log(
            context, previous_load, load_number, 'rebuild' if state.exists and not state.is_update
                else 'load', counts, next_state) %}
    {% endif %}
    {{ return(hindsight._summarize_fact_load(context.settings, counts, next_state.unknown_counts.by_lookup)) }}
{% endmacro %}

{# [the FactSpec, the SELECT's [name, type] pairs, its rows in the spec's types]. `staged` may be none. #}
{% macro _bind_fact(context, state, sql, staged) %}
    {% set keyings = state.targets.values() | map(attribute='state') | list + state.watermarks.values() | list %}
    {% if state.is_update and keyings | selectattr('keying') | list %}
        {% do hindsight._validate_keying(context, state) %}
    {% endif %}
    {% set sql, pairs = ['select * from ' ~ staged.table, staged.pairs] if staged
        else [sql, hindsight._describe_query(sql)] %}
    {% set selected = hindsight._create_selected_columns(context, pairs) %}
    {% set spec = hindsight._create_fact_spec(context, state, sql, selected) %}
    {{ return([
        spec, pairs if staged else hindsight._get_column_types(selected).items() | list,
        '({})'.format(hindsight._get_selected_rows_sql(context, sql, selected, spec.delivered)),
    ]) }}
{% endmacro %}

{# [counts, the state for the load log]. A filtered run leaves a real table alone, and has neither. #}
{% macro _run_fact_strategy(context, state, sql, staged, load_number) %}
    {% set spec, selected_pairs, delivered = hindsight._bind_fact(context, state, sql, staged) %}
    {% if state.exists and hindsight._is_filtered_run() %}
        {{ return([none, none]) }}
    {% elif state.is_update %}
        {% set counts = hindsight._update_fact(
            context, state, spec, hindsight._plan_fact_update(context, state, spec, delivered), load_number) %}
    {% else %}
        {% set counts = hindsight._build_fact(context, state, spec, delivered, load_number) %}
    {% endif %}
    {% set unknown_counts, watermarks = hindsight._count_unknown_rows(context, spec, counts.rows_held), {} %}
    {% for lookup in spec.lookups %}
        {% do watermarks.update({
            lookup.name: hindsight._create_watermark(lookup, state.watermarks.get(lookup.name, {}) if state.is_update
                else {}),
        }) %}
    {% endfor %}
    {% set is_altered = hindsight._get_column_types(spec.stored) != hindsight._get_column_types(spec.table) %}
    {{ return([dict(counts, rows_unknown=unknown_counts.rows_unknown), {
        'watermarks': watermarks, 'unknown_counts': unknown_counts, 'max_row_id': counts.get('max_row_id', 0),
        'configuration_hash': hindsight._get_fact_configuration_hash(
            context, selected_pairs, hindsight._describe_table(context.relation) if is_altered else state.stored_pairs),
    }]) }}
{% endmacro %}

{% macro _summarize_fact_load(settings, counts, unknown_by_lookup) %}
    {% set counts = dict({'rows_loaded': 0, 'keys_repaired': 0, 'rows_held': 0, 'rows_deleted': 0}, **counts) %}
    {% set message -%}
        {{ counts.rows_loaded }} loaded, {{ counts.keys_repaired }} repaired
        {%- if 'rows_unknown' in counts %}, {{ counts.rows_unknown }} unknown{% endif %}
        {%- if counts.rows_unknown and unknown_by_lookup | length > 1 %} ({{ unknown_by_lookup | map('join', ' ')
            | join(', ') }}){% endif %}
        {%- if 'held' in settings.side_tables %}, {{ counts.rows_held }} held{% endif %}
        {%- if settings.is_deleted or settings.replace_by %}, {{ counts.rows_deleted }} deleted{% endif %}
    {%- endset %}
    {{ return([message, counts.rows_loaded + counts.keys_repaired + counts.rows_deleted]) }}
{% endmacro %}
