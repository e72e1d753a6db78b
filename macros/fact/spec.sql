{#
    The FactSpec record: a fact's settings bound to its columns.

    stored        The table's columns before the load. Empty if it is built anew.
    columns       The delivered columns that it stores.
    delivered     Those and the `is_deleted` flag.
    output        What a load writes: `columns` and the generated ones.
    table         The table's columns after the load: `output` and those that stay without being selected.
    unique_key, tiebreak, replace_by    Lists of Columns.
    is_deleted, row_id, changed_at      A Column or none.
    lookups       Its Lookups.
    has_queue, has_tombstones           Whether it needs those side tables.
#}
{% macro _create_fact_spec(context, state, sql, selected) %}
    {% set settings, dialect, errors = context.settings, context.dialect, [] %}
    {% set stored = hindsight._create_columns(state.stored_pairs, dialect) %}
    {% set is_deleted = hindsight._select_typed_column(settings.is_deleted, selected, 'boolean', 'is_deleted',
        errors) %}
    {% set columns = hindsight._widen_columns(
        context, context.relation, stored, sql, hindsight._exclude_columns(selected, [is_deleted])) %}
    {% set lookups = hindsight._bind_lookups(context, settings.lookups, state.targets, columns, stored) %}
    {% set row_id = settings.row_id
        and hindsight._create_fact_column(context, settings.row_id, dialect.bigint, stored) %}
    {% set changed_at = settings.changed_at
        and hindsight._create_fact_column(context, settings.changed_at, dialect.timestamp, stored) %}
    {% set leading = [row_id] if row_id else [] %}
    {% set trailing = lookups | map(attribute='column') | list + ([changed_at] if changed_at else []) %}
    {% do hindsight._select_columns(settings.unique_key, columns, 'unique_key', errors) %}
    {% do hindsight._select_columns(settings.tiebreak, columns, 'tiebreak', errors) %}
    {% do hindsight._select_columns(settings.replace_by, columns, 'replace_by', errors) %}
    {% set all_columns = selected + leading + trailing %}
    {% if errors or hindsight._index_columns(all_columns) | length < all_columns | length %}
        {% do hindsight._raise_invalid_fact_columns(context, all_columns, leading + trailing, errors) %}
    {% endif %}

    {% set retained = [] %}
    {% if stored and hindsight._get_column_types(stored) != hindsight._get_column_types(leading + columns + trailing) %}
        {% set columns, retained = hindsight._apply_schema_change(context, state, stored, columns, leading
            + trailing, lookups) %}
    {% endif %}
    {% set output = leading + columns + trailing %}
    {% if config.get('contract').enforced %}
        {% set output = hindsight._validate_contract(
            context, output, [['(\n{}\n)'.format(sql), selected]] + ([[context.relation, stored]] if stored else [])) %}
        {% set columns = hindsight._exclude_columns(output, leading + trailing) %}
    {% endif %}
    {{ return({
        'stored': stored, 'columns': columns, 'delivered': columns + [is_deleted] | select | list, 'output': output,
        'table': output + retained, 'lookups': lookups, 'is_deleted': is_deleted, 'row_id': row_id,
        'changed_at': changed_at,
        'unique_key': hindsight._fold_unique_key(settings, columns, lookups)
            if lookups | selectattr('fields.ignore_case') | list
            else hindsight._select_columns(settings.unique_key, columns),
        'tiebreak': hindsight._select_columns(settings.tiebreak, columns),
        'replace_by': hindsight._select_columns(settings.replace_by, columns),
        'has_queue': 'held' in settings.side_tables, 'has_tombstones': 'deleted' in settings.side_tables,
    }) }}
{% endmacro %}

{% macro _raise_invalid_fact_columns(context, all_columns, generated, errors) %}
    {% set names = all_columns | map(attribute='folded_name') | list %}
    {% for column in generated if names.count(column.folded_name) > 1 %}
        {% do errors.append(
            '`{}` is generated, so nothing else may have that name. Take it out of the SELECT, or rename one.'
            .format(column.name)) %}
    {% endfor %}
    {% do hindsight._raise_validation_errors(context.name, errors) %}
{% endmacro %}

{# A key that is matched in any letter case is one key in any letter case. #}
{% macro _fold_unique_key(settings, columns, lookups) %}
    {% set folded, key = {}, [] %}
    {% for lookup in lookups if lookup.fields.ignore_case %}
        {% do folded.update(
            hindsight._index_columns(lookup.fact_columns | selectattr('type_category', 'eq', 'text') | list)) %}
    {% endfor %}
    {% for column in hindsight._select_columns(settings.unique_key, columns) %}
        {% set comparison = folded.get(column.folded_name, {}).get('comparison') %}
        {% do key.append(dict(column, comparison=comparison, partitioning=comparison) if comparison else column) %}
    {% endfor %}
    {{ return(key) }}
{% endmacro %}
