{# At parse time: makes the model a dimension or a fact. `stated` has the settings that differ from their defaults. #}
{% macro _configure_model(kind, stated, side_tables, summary) %}
    {% set names, suffixes, dialect = {}, hindsight._get_side_table_suffixes(), hindsight._get_dialect() %}
    {% for table in side_tables %}
        {% do names.update({suffixes[table]: hindsight._get_side_table(this, suffixes[table], dialect).identifier}) %}
    {% endfor %}
    {% do config(
        materialized='hindsight_' ~ kind,
        meta={'hindsight_summary': summary, 'hindsight': dict(dict({'kind': kind}, **stated), side_tables=names)},
    ) %}
{% endmacro %}

{# The named arguments of a call, after the project's defaults. One positional argument is `first_name`. #}
{% macro _collect_arguments(definitions, first_name, positional, named, errors) %}
    {% set arguments = dict(hindsight._get_project_defaults(definitions | list, errors), **named) %}
    {% if positional | length > 1 %}
        {% do errors.append("Give the arguments by name, such as tiebreak='loaded_at'.") %}
    {% endif %}
    {{ return(dict(arguments, **{first_name: positional[0]}) if positional else arguments) }}
{% endmacro %}

{# At compile time, when every source of config has been merged. #}
{% macro _validate_config(kind) %}
    {% set ignored = [
        'unique_key', 'incremental_strategy', 'merge_update_columns', 'merge_exclude_columns', 'batch_size', 'begin',
    ] + (['incremental_predicates', 'predicates'] if kind == 'dimension' else []) %}
    {% set invalid = model.config.items() | selectattr(0, 'in', ignored) | selectattr(1) | map('first') | list %}
    {% if invalid or model.config.materialized != 'hindsight_' ~ kind
        or kind == 'dimension' and model.config.get('on_schema_change') == 'fail' %}
        {% do hindsight._raise_invalid_config(kind, invalid) %}
    {% endif %}
{% endmacro %}

{% macro _raise_invalid_config(kind, names) %}
    {% set errors = [] %}
    {% for name in names %}
        {% do errors.append(('The config `{0}` has no effect on a hindsight {1}. '
            ~ 'Remove it: the arguments of hindsight.{1}() say how rows load.').format(name, kind)) %}
    {% endfor %}
    {% if model.config.materialized != 'hindsight_' ~ kind %}
        {% do errors.append("config(materialized='{}') overrides hindsight.{}(). Remove `materialized`.".format(
            model.config.materialized, kind)) %}
    {% endif %}
    {% if kind == 'dimension' and model.config.get('on_schema_change') == 'fail' %}
        {% do errors.append("on_schema_change='fail' has no effect on a hindsight dimension. "
            ~ 'Remove it; an enforced contract pins the columns.') %}
    {% endif %}
    {% do hindsight._raise_validation_errors(model.name, errors) %}
{% endmacro %}
