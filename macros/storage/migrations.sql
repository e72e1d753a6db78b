{#
    From storage format 1 to 2. Each step is safe to repeat. Format 1 metadata has no `source`, which makes the next
    load reinterpret history and so add the `replaced` markers, in the same statement as its own rows.
#}

{% macro _migrate_load_state(state) %}
    {% set new_names = {
        'marker': 'marker_id', 'layout': 'configuration_hash', 'changed': 'changed_load',
        'depth': 'max_revisions_per_key', 'marks': 'watermarks', 'old_keys': 'retired_columns',
    } %}
    {% set migrated = {'format': 1} %}
    {% for name, value in state.items() %}
        {% do migrated.update({new_names.get(name, name): value}) %}
    {% endfor %}
    {{ return(migrated) }}
{% endmacro %}

{% macro _migrate_load_log(context) %}
    {% set stored, counts = hindsight._get_table_columns(context.tables.load_log, context.dialect), [] %}
    {% for name in hindsight._get_count_names(context.settings.kind) %}
        {% do counts.append(hindsight._create_generated_column(name, context.dialect.bigint, context.dialect)) %}
    {% endfor %}
    {% do hindsight._alter_columns(
        context, context.tables.load_log, stored, stored + hindsight._exclude_columns(counts, stored)) %}
{% endmacro %}

{% macro _drop_obsolete_tables(context) %}
    {% do hindsight._drop_relation(
        context, hindsight._get_side_table(context.relation, 'fingerprints', context.dialect)) %}
{% endmacro %}

{# The source settings that history's rows were stored under. Format 1 has them only in the load log. #}
{% macro _get_stored_source_settings(context, history, previous_load) %}
    {% set source = history.metadata.source
        or hindsight._get_source_settings(previous_load and previous_load.settings or context.settings) %}
    {{ return(hindsight._rename_source_settings(source, history.metadata.renames)) }}
{% endmacro %}
