{#
    The StoredState record of a fact.

    previous_load, watermarks   The load log's last row or none, and its watermarks by lookup name.
    targets                     {lookup name: LookupTarget}
    exists                      Whether the table exists, and not from --empty or --sample.
    is_update                   Whether this run builds on it.
    stored_pairs                If so, its columns as [name, type] pairs.
#}
{% macro _read_fact_state(context) %}
    {% set lookups = context.settings.lookups %}
    {% set previous_load, targets = hindsight._read_lookup_targets(
        context, lookups, hindsight._resolve_lookup_relations(lookups)) %}
    {% do hindsight._validate_load_log(context, previous_load) %}
    {% set exists = hindsight._get_relation_type(context.relation) == 'table'
        and not (previous_load and previous_load.action == 'provisional') %}
    {% set is_update = exists and not should_full_refresh() %}
    {{ return({
        'previous_load': previous_load, 'watermarks': previous_load.state.get('watermarks', {}) if previous_load
            else {},
        'targets': targets, 'exists': exists, 'is_update': is_update,
        'stored_pairs': hindsight._describe_table(context.relation) if is_update else [],
    }) }}
{% endmacro %}

{#
    Identifies all that a run's checks depend on besides rows, given the [name, type] pairs of the SELECT and the table.
#}
{% macro _get_fact_configuration_hash(context, selected_pairs, stored_pairs) %}
    {{ return(local_md5(tojson([
        context.settings, selected_pairs, stored_pairs, config.get('on_schema_change'),
        config.get('contract').enforced and model.columns,
    ], sort_keys=true))) }}
{% endmacro %}

{# Whether nothing has changed since the last run: not the model, not a dimension, and no row has arrived. #}
{% macro _is_idle(context, state, staged) %}
    {% set previous_load = state.previous_load %}
    {% if not (previous_load and previous_load.is_trusted) or 'held' in context.settings.side_tables
        or previous_load.state.get('configuration_hash')
            != hindsight._get_fact_configuration_hash(context, staged.pairs, state.stored_pairs) %}
        {{ return(false) }}
    {% endif %}
    {% for name, target in state.targets.items()
        if not hindsight._is_target_unchanged(target, state.watermarks[name]) %}
        {{ return(false) }}
    {% endfor %}
    {{ return(not hindsight._has_rows(staged.table)) }}
{% endmacro %}
