{#
    The StoredState record of a dimension.

    history          The History to build on. It may be empty, or another environment's.
    previous_load    The load log's last row, or none.
    is_own           Whether the history is this model's, and not provisional.
    is_synchronized  Whether the dimension holds exactly what history and the load log say.
    is_provisional   Whether --empty or --sample built the stored tables, so that this load replaces them.
#}
{% macro _read_dimension_state(context) %}
    {% set tables = context.tables %}
    {% if hindsight._get_relation_type(tables.history) %}
        {% set history, previous_load = hindsight._read_history_and_load(
            context, tables.history, tables.load_log if hindsight._get_relation_type(tables.load_log) else none) %}
    {% else %}
        {% set history, previous_load = none, hindsight._read_previous_load(context) %}
    {% endif %}
    {% set is_provisional = history.metadata.is_provisional if history else previous_load
        and previous_load.action == 'provisional' %}
    {% set is_own = history is not none and not is_provisional %}
    {% do hindsight._validate_load_log(context, previous_load) if not is_provisional
        and not (is_own and history.fork_load is not none) %}
    {% if not is_own %}
        {% set history = hindsight._find_initial_history(context, previous_load, is_provisional) %}
    {% endif %}
    {% do hindsight._validate_no_fork(context, history) if history.fork_load is not none %}
    {{ return({
        'history': history,
        'previous_load': previous_load if is_own else none,
        'is_own': is_own,
        'is_synchronized': is_own and hindsight._is_synchronized(history, previous_load),
        'is_provisional': is_provisional,
    }) }}
{% endmacro %}

{# The History of a model that has none of its own. Raises an error where starting again would lose revisions. #}
{% macro _find_initial_history(context, previous_load, is_provisional) %}
    {% set borrowed = hindsight._find_borrowed_history(context) %}
    {% set columns = hindsight._get_table_columns(context.relation, context.dialect)
        if not borrowed and not is_provisional and hindsight._get_relation_type(context.relation) == 'table' else [] %}
    {% set revision_key = hindsight._get_generated_names(context.settings).revision_key %}
    {% if previous_load and not is_provisional or hindsight._select_columns([revision_key], columns) %}
        {% do hindsight._raise_error(context,
            'its history, {}, is missing, and a load now would lose every earlier revision.'.format(
                context.tables.history),
            ('bring it back with `dbt run-operation hindsight.restore --args {}`. '
            ~ 'To start again from nothing, drop {} and {}.').format(
                hindsight._format_mapping({'model': context.name, 'from': '<backup>'}), context.relation,
                context.tables.load_log)) %}
    {% elif columns and (hindsight._is_filtered_run() or not should_full_refresh()) %}
        {% do hindsight._raise_error(
            context, 'the table {} exists and hindsight did not build it.'.format(context.relation),
            'if it holds history, rename it and load it through hindsight.changes_from(). '
            ~ 'Otherwise replace it with --full-refresh.') %}
    {% endif %}
    {{ return(borrowed or hindsight._create_empty_history(context)) }}
{% endmacro %}

{# The history behind a cloned view or the relation that dbt defers to. It is only ever read. #}
{% macro _find_borrowed_history(context) %}
    {# dbt 2 has it only in the graph. #}
    {% set deferred = model.get('defer_relation') if dbt_version.startswith('1.')
        else invocation_args_dict.defer and graph.nodes[model.unique_id].get('defer_relation') %}
    {% for relation in [
        hindsight._get_clone_source(context.relation),
        hindsight._get_node_relation(deferred) if deferred else none,
    ] if relation and relation | string != context.relation | string %}
        {% set history = hindsight._find_history(hindsight._create_context(context.node, relation, context.settings)) %}
        {% if history and not history.metadata.is_provisional %}
            {{ return(history) }}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}

{# The [name, type] pairs of the dimension's table, if it was built under this spec and has its columns. Else none. #}
{% macro _describe_current_table(context, spec, previous_load) %}
    {% set is_current = previous_load and hindsight._get_relation_type(context.relation) == 'table'
        and previous_load.state.get('configuration_hash') == hindsight._get_configuration_hash(context, spec) %}
    {% set pairs = hindsight._describe_table(context.relation) if is_current else [] %}
    {{ return(none if spec.output | rejectattr('folded_name', 'in', pairs | map('first') | map('lower') | list) | list
        else pairs) }}
{% endmacro %}

{#
    Writes the load log's row from a LoadResult. Facts read its state: `epoch` changes with every rebuild, and
    `changed_load` is the last load that changed a row.
#}
{% macro _log_dimension_load(context, spec, history, previous_load, load_number, result, table_columns) %}
    {% set previous, metadata = previous_load.state if previous_load else {}, history.metadata %}
    {% do hindsight._write_load_log(
        context, previous_load, load_number, 'provisional' if metadata.is_provisional else result.action, result.counts,
        {
            'marker_id': metadata.run, 'origin': metadata.origin, 'keying': metadata.keying,
            'configuration_hash': hindsight._get_configuration_hash(context, spec) if result.has_model_config else none,
            'epoch': context.run_id if result.is_rebuilt else previous.epoch,
            'changed_load': load_number if result.is_rebuilt or result.has_changes else previous.changed_load,
            'max_revisions_per_key': [
                result.counts.get('max_revision_number', 0), 0 if result.is_rebuilt else previous.max_revisions_per_key,
            ] | max,
            'is_tracked': spec.track | length > 0,
            'columns': table_columns,
            'backups': previous.get('backups', []),
        },
        lists_marked_loads=result.is_rebuilt and load_number > 1,
    ) %}
{% endmacro %}
