{#
    The DimensionSpec record: a HistorySchema, and what the settings make of each attribute.

    track, overwrite, fixed, add_previous, add_current, ignore_nulls   Lists of attributes.
    previous, current   The columns that add_previous and add_current generate.
    generated           {standard name: Column} of every generated column.
    special_members     {revision key: {column name: value}}
    output              The dimension's columns.
    is_backdated        Whether a key's first revision starts at min_valid_from.
#}
{% macro _create_dimension_spec(context, schema, errors) %}
    {% set settings, lists = context.settings, {} %}
    {% for name in ['track', 'overwrite', 'fixed', 'add_previous', 'add_current', 'ignore_nulls'] %}
        {% do lists.update(
            {name: hindsight._select_columns(settings[name], schema.attributes, name, errors, 'an attribute')
            if settings[name] else []}) %}
    {% endfor %}
    {% if settings.track is none %}
        {% do lists.update(track=hindsight._exclude_columns(schema.attributes, lists.overwrite + lists.fixed)) %}
    {% endif %}
    {% do lists.update(overwrite=hindsight._exclude_columns(schema.attributes, lists.track + lists.fixed)) %}
    {% set special_members = {-1: {}} %}
    {% if errors or settings.unknown or settings.not_applicable is not none or settings.end_dates == 'inclusive' %}
        {% set special_members = hindsight._validate_table_arguments(context, schema, errors) %}
    {% endif %}

    {% set generated = hindsight._create_generated_columns(context, schema, lists) %}
    {% set added = generated.values() | list %}
    {% set output = added[:1] + schema.key + schema.attributes + added[1:] %}
    {% do hindsight._raise_duplicate_column(context, output)
        if hindsight._index_columns(output) | length < output | length %}
    {% set first_current = 1 + lists.add_previous | length %}
    {{ return(dict(
        dict(schema, **lists),
        generated=generated, output=output, special_members=special_members,
        previous=added[1:first_current], current=added[first_current:first_current + lists.add_current | length],
        is_backdated=settings.backdate_first or settings.infer_from | length > 0,
    )) }}
{% endmacro %}

{# Reports `errors` and those of `end_dates`, `unknown` and `not_applicable`. Returns the special members. #}
{% macro _validate_table_arguments(context, schema, errors) %}
    {% set settings, special_members = context.settings, {} %}
    {% if settings.end_dates == 'inclusive' and schema.effective_at and not schema.has_dates %}
        {% do errors.append(("end_dates='inclusive' needs dates, and `{}` has held timestamps. "
            ~ "Cast it to a date in a new dimension, or use end_dates='exclusive'.").format(
                schema.effective_at.name)) %}
    {% endif %}
    {% for revision_key, name in [[-1, 'unknown'], [-2, 'not_applicable']] if settings[name] is not none %}
        {% do special_members.update({
            revision_key: hindsight._bind_member_values(settings[name], schema.key + schema.attributes, name, errors),
        }) %}
    {% endfor %}
    {% if errors and schema.is_stored %}
        {% do errors.append('These are checked against the last load. If the model has changed since, run it first.') %}
    {% endif %}
    {% do hindsight._raise_validation_errors(context.name, errors) %}
    {{ return(special_members) }}
{% endmacro %}

{% macro _raise_duplicate_column(context, columns) %}
    {% set names = columns | map(attribute='folded_name') | list %}
    {% for name in names if names.count(name) > 1 %}
        {% do hindsight._raise_error(context, 'the dimension would have two columns named `{}`.'.format(name),
            'rename it in the SELECT, or rename the generated one with `column_names`.') %}
    {% endfor %}
{% endmacro %}

{# The DimensionSpec of a history as its last load left it. #}
{% macro _create_stored_spec(context, history) %}
    {% set errors = [] %}
    {% set schema = hindsight._create_history_schema(context, history.columns, history.metadata, errors) %}
    {{ return(hindsight._create_dimension_spec(context, dict(schema, is_stored=true), errors)) }}
{% endmacro %}

{% macro _create_generated_columns(context, schema, lists) %}
    {% set dialect, columns = context.dialect, {} %}
    {% set time_type = dialect.date if schema.has_dates else dialect.timestamp %}
    {% set types = {
        'revision_key': dialect.bigint, 'revision_number': dialect.bigint, 'valid_from': time_type,
        'valid_to': time_type,
        'changed_at': dialect.timestamp,
    } %}
    {% for prefix in ['previous', 'current'] %}
        {% for name, column in zip(context.settings['add_' ~ prefix], lists['add_' ~ prefix]) %}
            {% do types.update({prefix ~ '_' ~ name: column.data_type}) %}
        {% endfor %}
    {% endfor %}
    {% for standard_name, name in hindsight._get_generated_names(context.settings).items() %}
        {% do columns.update({
            standard_name: hindsight._create_generated_column(name, types.get(standard_name, dialect.boolean), dialect),
        }) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}

{# A special member's values by the names of `columns`. #}
{% macro _bind_member_values(stated, columns, argument, errors) %}
    {% set values = {} %}
    {% for name, value in stated.items() %}
        {% for column in hindsight._select_columns([name], columns, argument, errors, 'a key or an attribute') %}
            {% set max_length = hindsight._get_max_length(column) %}
            {% if max_length and value is not none and value | string | length > max_length %}
                {% do errors.append(
                    'The `{}` value {} does not fit `{}`, which is {}. Cast it to a longer type in the SELECT.'
                    .format(argument, value | pprint, name, column.data_type)) %}
            {% endif %}
            {% do values.update({column.name: value}) %}
        {% endfor %}
    {% endfor %}
    {{ return(values) }}
{% endmacro %}

{# Identifies everything that the dimension's rows depend on besides history. When it changes, the table is rebuilt. #}
{% macro _get_configuration_hash(context, spec) %}
    {% set settings = dict(
        context.settings, side_tables=none, max_delete_share=none, expected_change_every=none, on_conflict=none,
        renamed_columns=none, full_history=none, hard_deletes=none,
    ) %}
    {{ return(local_md5(tojson([
        settings, hindsight._get_column_types(spec.output).items() | list,
        (context.node.config.get('contract') or {}).get('enforced', false),
    ], sort_keys=true))) }}
{% endmacro %}
