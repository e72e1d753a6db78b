{#
    The LoadResult record of a dimension.

    action            What the load log calls the load.
    counts            The load log's counts, and `max_revision_number`.
    has_changes       Whether history gained rows that affect a key.
    is_rebuilt        Whether the whole table was derived again.
    has_model_config  Whether the table has the model's contract and configs, which an operation cannot give it.
#}
{% macro _create_load_result(action, counts, has_changes=true, is_rebuilt=false, has_model_config=true) %}
    {{ return({
        'action': action, 'counts': counts, 'has_changes': has_changes, 'is_rebuilt': is_rebuilt,
        'has_model_config': has_model_config,
    }) }}
{% endmacro %}

{# One load of a dimension. Returns the line for the run log and the number of rows that it affected. #}
{% macro _load_dimension(context, sql) %}
    {% set state = hindsight._read_dimension_state(context) %}
    {% set plan = hindsight._plan_dimension_load(context, state, sql) %}
    {% if not plan %}
        {{ return(hindsight._skip_dimension_load(context, state)) }}
    {% endif %}
    {% set spec, apply_method = plan.spec, plan.strategy.apply_method %}
    {% set history = hindsight._record_load(context, state, plan) %}
    {% if apply_method == 'rebuild' %}
        {% set counts = hindsight._rebuild_dimension(
            context, spec, history, state.previous_load, not state.history.source
                and plan.changes.is_one_row_per_key) %}
    {% else %}
        {% set counts = {} if apply_method == 'none' else hindsight._merge_revisions(context, plan, history) %}
    {% endif %}
    {% set result = hindsight._create_load_result(
        'rebuild' if apply_method == 'rebuild' and state.history.source else 'load', dict(counts, **plan.counts),
        has_changes=apply_method != 'none', is_rebuilt=apply_method == 'rebuild',
    ) %}
    {% do hindsight._log_dimension_load(context, spec, history, state.previous_load, plan.load_number, result,
        hindsight._describe_table(context.relation) if result.is_rebuilt else plan.table_columns) %}
    {{ return(hindsight._summarize_dimension_load(result)) }}
{% endmacro %}

{# Appends the pending rows, and returns the History as it is then stored. A load that has nothing new adds nothing. #}
{% macro _record_load(context, state, plan) %}
    {% set history, spec = plan.history, plan.spec %}
    {% set description = hindsight._describe_delivery(context, history, spec, plan.load_number) %}
    {% if state.is_provisional %}
        {% do hindsight._drop_relation(context, context.tables.load_log) %}
    {% endif %}
    {% if not state.is_own or history.pending or dict(history.metadata, **description) != state.history.metadata
        or hindsight._get_column_types(spec.columns) != hindsight._get_column_types(state.history.columns) %}
        {% set history = hindsight._write_history(context, history, spec.columns, plan.load_number, 'load',
            description) %}
    {% endif %}
    {% if history.metadata.has_erasures and not state.is_synchronized %}
        {% do hindsight._apply_erasures(context, history, spec) %}
    {% endif %}
    {{ return(history) }}
{% endmacro %}

{# --empty and --sample add nothing to a real history, but the models downstream still need a table. #}
{% macro _skip_dimension_load(context, state) %}
    {% if hindsight._get_relation_type(context.relation) != 'table' %}
        {% do hindsight._rebuild_dimension(
            context, hindsight._create_stored_spec(context, state.history), state.history, state.previous_load) %}
    {% endif %}
    {{ return(['filtered input, left unchanged', 0]) }}
{% endmacro %}

{% macro _summarize_dimension_load(result) %}
    {% set counts, is_rebuild = result.counts, result.action == 'rebuild' %}
    {% set parts, revision_counts = ['rebuilt, {} revisions'.format(counts.revisions_new)] if is_rebuild else [], [] %}
    {% for word in ['new', 'closed', 'changed', 'removed'] %}
        {% do revision_counts.append(counts.get('revisions_' ~ word, 0)) %}
        {% if not is_rebuild and (revision_counts[-1] or loop.index <= 2) %}
            {% do parts.append('{} {}'.format(revision_counts[-1], word)) %}
        {% endif %}
    {% endfor %}
    {% for word in ['corrected', 'retracted'] if counts['rows_' ~ word] %}
        {% do parts.append('{} {}'.format(counts['rows_' ~ word], word)) %}
    {% endfor %}
    {{ return([parts | join(', '), revision_counts | sum]) }}
{% endmacro %}
