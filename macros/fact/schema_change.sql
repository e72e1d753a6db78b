{# on_schema_change: [the SELECT's columns that are stored, the stored columns that stay without being selected]. #}
{% macro _apply_schema_change(context, state, stored, columns, generated, lookups) %}
    {% set mode = config.get('on_schema_change') or 'ignore' %}
    {% set mode = 'append_new_columns' if mode == 'ignore' and config.get('contract').enforced else mode %}
    {% set added = hindsight._exclude_columns(columns, stored) %}
    {% set unselected = hindsight._exclude_columns(stored, columns + generated) %}
    {% set removed = hindsight._exclude_columns(
        unselected, hindsight._get_retired_columns(context, state, unselected)) %}
    {% set by_name, widened = hindsight._index_columns(stored), [] %}
    {% for column in columns if by_name.get(column.folded_name, column).data_type != column.data_type %}
        {% do widened.append(column) %}
    {% endfor %}
    {% if mode == 'fail' and (added or removed or widened) or mode == 'ignore' and removed %}
        {% set differences = [] %}
        {% for word, changed in [['new', added], ['missing', removed], ['of a wider type', widened]] if changed %}
            {% do differences.append(['{}: {}'.format(word, changed | map(attribute='name') | join(', '))]) %}
        {% endfor %}
        {% do hindsight._raise_error(context,
            "the SELECT's columns differ from the table's, and on_schema_change is '{}':".format(mode),
            "set on_schema_change to 'append_new_columns' or 'sync_all_columns', or rebuild with --full-refresh.",
            differences) %}
    {% endif %}
    {% set columns_to_store = hindsight._exclude_columns(columns, added) if mode == 'ignore' else columns %}
    {% set settings = context.settings %}
    {% set lacking = hindsight._exclude_columns(
        lookups | map(attribute='inputs') | sum(start=[])
            + hindsight._select_columns(settings.unique_key + settings.replace_by, columns),
        stored,
    ) + hindsight._exclude_columns(hindsight._select_columns(settings.tiebreak, columns), columns_to_store) %}
    {% if lacking %}
        {% do hindsight._raise_error(context,
            'the stored table lacks {}, so its rows cannot be looked up or upserted.'.format(
                lacking | map(attribute='name') | unique | join(', ')),
            'rebuild it with --full-refresh, or add and fill those columns first.') %}
    {% endif %}
    {{ return([columns_to_store, [] if mode == 'sync_all_columns' else removed]) }}
{% endmacro %}

{# The unselected columns that hindsight generated and can drop. Raises an error for those that it cannot. #}
{% macro _get_retired_columns(context, state, unselected) %}
    {% set previous_load = state.previous_load %}
    {% set previous = previous_load and previous_load.settings or {'lookups': {}} %}
    {% for column in hindsight._select_columns([previous.row_id] | select | list, unselected) %}
        {% do hindsight._raise_error(context,
            '`row_id` was `{}`, and without that name its stored ids would be lost.'.format(column.name),
            ('put `row_id` back. To rename or drop the column, alter {} first, or rebuild with --full-refresh.')
                .format(context.relation)) %}
    {% endfor %}
    {% set flags = hindsight._select_columns([context.settings.is_deleted] | select | list, unselected) %}
    {% for column in flags if hindsight._has_rows(context.relation, column.quoted_name) %}
        {% do hindsight._raise_error(context,
            '`is_deleted` names `{}`, and the stored table has rows in which it is true.'.format(column.name),
            'rebuild it with --full-refresh, or delete those rows first.') %}
    {% endfor %}
    {% set names = previous.lookups | list + [previous.changed_at] | select | list
        + (previous_load.state.get('retired_columns', []) if previous_load else []) %}
    {% set retired = flags + hindsight._select_columns(names, unselected) %}
    {% for column in unselected if column.folded_name.startswith('_hs_') %}
        {% do retired.append(column) %}
    {% endfor %}
    {{ return(retired) }}
{% endmacro %}
