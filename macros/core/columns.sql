{#
    Column records from [name, type] pairs.

    name, quoted_name     The name, and the name as SQL.
    folded_name           The name in lower case. Names match in any letter case, as they do in unquoted SQL.
    data_type, cast_type  The type that a table gives the column, and that type as CAST takes it.
    type_category         integer, decimal, float, text, boolean, date, timestamp, zoned or other.
    comparison            The template of the form in which values are compared, grouped and sorted.
    partitioning          The same for PARTITION BY.
    join_condition        The template of a join's IS NOT DISTINCT FROM on it.
#}
{% macro _create_columns(pairs, dialect) %}
    {% set columns, types, quote = [], dialect.type_cache, adapter.dispatch('quote_identifier', 'hindsight') %}
    {% for pair in pairs %}
        {% if pair[1] not in types %}
            {% do types.update({pair[1]: hindsight._classify_type(pair[1], dialect)}) %}
        {% endif %}
        {% set is_internal = (pair[0] | lower).startswith('_hs_') %}
        {% do columns.append(dict(
            types[pair[1]], name=pair[0], folded_name=pair[0] | lower,
            quoted_name=pair[0] | lower if is_internal else quote(pair[0]),
        )) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}

{% macro _classify_type(described_type, dialect) %}
    {% set type = {'data_type': described_type, 'type_category': 'other', 'comparison': '{}'} %}
    {% for pattern, replacement in dialect.stored_types %}
        {% do type.update(data_type=modules.re.sub(pattern, replacement, type.data_type)) %}
    {% endfor %}
    {% do type.update(cast_type=type.data_type) %}
    {% for pattern, replacement in dialect.cast_types %}
        {% do type.update(cast_type=modules.re.sub(pattern, replacement, type.cast_type)) %}
    {% endfor %}
    {% for category, pattern in dialect.type_categories %}
        {% if modules.re.match(pattern, type.data_type | lower) %}
            {% do type.update(type_category=category) %}
            {% break %}
        {% endif %}
    {% endfor %}
    {% if type.type_category == 'other' and hindsight._matches_type(type, dialect.inexact_types) %}
        {% do type.update(comparison=dialect.inexact_comparison) %}
    {% endif %}
    {% set is_unpartitionable = dialect.unpartitionable_types
        and hindsight._matches_type(type, dialect.unpartitionable_types) %}
    {{ return(dict(
        type, partitioning=dialect.as_text if is_unpartitionable else type.comparison,
        join_condition=dialect.other_join_condition if type.type_category == 'other' else '{}',
    )) }}
{% endmacro %}

{# A column that hindsight names. Users can write it unquoted, if its name allows that. #}
{% macro _create_generated_column(name, data_type, dialect) %}
    {% set is_folded = dialect.folds_to_upper_case and modules.re.match('[A-Za-z_][A-Za-z0-9_]*$', name) %}
    {{ return(hindsight._create_columns([[name | upper if is_folded else name, data_type]], dialect)[0]) }}
{% endmacro %}

{% macro _get_table_columns(relation, dialect) %}
    {{ return(hindsight._create_columns(hindsight._describe_table(relation), dialect)) }}
{% endmacro %}

{% macro _get_query_columns(sql, dialect) %}
    {{ return(hindsight._create_columns(hindsight._describe_query(sql), dialect)) }}
{% endmacro %}

{# {name: type} #}
{% macro _get_column_types(columns) %}
    {{ return(dict(zip(columns | map(attribute='name'), columns | map(attribute='data_type')))) }}
{% endmacro %}

{# {folded name: Column} #}
{% macro _index_columns(columns) %}
    {{ return(dict(zip(columns | map(attribute='folded_name'), columns))) }}
{% endmacro %}

{% macro _exclude_columns(columns, excluded) %}
    {{ return(columns | rejectattr('folded_name', 'in', excluded | select | map(attribute='folded_name') | list)
        | list) }}
{% endmacro %}

{% macro _fold_name(name) %}
    {{ return(hindsight._fold_names([name])[0]) }}
{% endmacro %}

{% macro _fold_names(names) %}
    {{ return(names | map('lower') | map('trim', '"`') | list) }}
{% endmacro %}

{# The columns that an argument names. Each unknown name adds to `errors`. #}
{% macro _select_columns(names, columns, argument='', errors=none, expected='a column of the SELECT') %}
    {% set selected, by_name = [], hindsight._index_columns(columns) if names else {} %}
    {% for name in names %}
        {% set column = by_name.get(name | lower) or by_name.get(hindsight._fold_name(name)) %}
        {% if column %}
            {% do selected.append(column) %}
        {% elif errors is not none %}
            {% do errors.append(hindsight._describe_unknown_column(name, columns, argument, expected)) %}
        {% endif %}
    {% endfor %}
    {{ return(selected) }}
{% endmacro %}

{% macro _describe_unknown_column(name, columns, argument, expected) %}
    {{ return('`{}` names `{}`, which is not {}. {}'.format(
        argument, name, expected, hindsight._suggest_name(name, columns | map(attribute='name') | list))) }}
{% endmacro %}

{# The column that an optional argument names, or none. `kind` is 'time', 'boolean' or 'integer'. #}
{% macro _select_typed_column(name, columns, kind, argument, errors, expected='a column of the SELECT') %}
    {% for column in hindsight._select_columns([name] if name else [], columns, argument, errors, expected) %}
        {% if column.type_category not in (['date', 'timestamp', 'zoned'] if kind == 'time' else [kind]) %}
            {% do errors.append(hindsight._describe_wrong_type(column, kind, argument)) %}
        {% endif %}
        {{ return(column) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}

{% macro _describe_wrong_type(column, kind, argument) %}
    {% set description = {'time': 'a date or a timestamp', 'boolean': 'a boolean', 'integer': 'an integer'}[kind] %}
    {{ return('`{}` must be {}, and `{}` is {}. Cast it in the SELECT that gives it.'.format(
        argument, description, column.name, column.data_type)) }}
{% endmacro %}
