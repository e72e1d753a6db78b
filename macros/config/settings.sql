{# Settings are a model's arguments with their defaults. `meta.hindsight` has only those that differ from a default. #}

{% macro _get_default_settings(kind) %}
    {{ return({
        'dimension': {
            'key': [], 'effective_at': none, 'full_extracts': false, 'full_history': none, 'tiebreak': [],
            'on_conflict': none, 'deleted_at': none, 'is_deleted': none, 'hard_deletes': false,
            'on_delete': 'invalidate', 'max_delete_share': 0.5, 'track': none, 'overwrite': [], 'fixed': [],
            'add_previous': [], 'add_current': [], 'ignore_nulls': [], 'renamed_columns': {}, 'backdate_first': false,
            'unknown': {}, 'not_applicable': none, 'infer_from': {}, 'imported_key': none, 'changed_at': none,
            'end_dates': 'exclusive', 'open_end': '9999-12-31', 'column_names': {}, 'expected_change_every': none,
        },
        'fact': {
            'unique_key': [], 'append': false, 'tiebreak': [], 'is_deleted': none, 'replace_by': [], 'row_id': none,
            'changed_at': none, 'lookups': {},
        },
        'lookup': {
            'dimension': none, 'version': none, 'package': none, 'source': none, 'match': [], 'at': none,
            'latest': false, 'optional': false, 'returns': none, 'valid_from': none, 'valid_to': none,
            'end_dates': 'exclusive', 'ignore_case': false, 'unmatched': 'unknown',
        },
    }[kind]) }}
{% endmacro %}

{# A node's settings, or none if it is not a hindsight model. #}
{% macro _get_settings(node) %}
    {% set is_hindsight = node and (node.config.get('materialized') or '').startswith('hindsight_') %}
    {{ return(hindsight._add_default_settings((node.config.get('meta') or {}).get('hindsight')) if is_hindsight
        else none) }}
{% endmacro %}

{% macro _add_default_settings(stated) %}
    {% if not stated %}
        {{ return(none) }}
    {% endif %}
    {% set settings, lookups = dict(hindsight._get_default_settings(stated.kind), **stated), {} %}
    {% for name, fields in stated.get('lookups', {}).items() %}
        {% do lookups.update({name: dict(hindsight._get_default_settings('lookup'), **fields)}) %}
    {% endfor %}
    {% if lookups %}
        {% do settings.update(lookups=lookups) %}
    {% elif stated.get('open_end') == 'none' %}
        {% do settings.update(open_end=none) %}
    {% endif %}
    {{ return(settings) }}
{% endmacro %}

{# The inverse, for `meta`. dbt 2 drops a config value of none, so one that is not the default becomes text. #}
{% macro _remove_default_settings(kind, settings) %}
    {% set stated, defaults = {}, hindsight._get_default_settings(kind) %}
    {% for name, value in settings.items() if value != defaults[name] %}
        {% do stated.update({name: 'none' if value is none else value}) %}
    {% endfor %}
    {{ return(stated) }}
{% endmacro %}

{# {standard name: name in the table} of the columns that a dimension generates, in the table's order. #}
{% macro _get_generated_names(settings) %}
    {% set standard_names, names = ['revision_key'], {} %}
    {% for prefix in ['previous', 'current'] %}
        {% for name in settings['add_' ~ prefix] %}
            {% do standard_names.append(prefix ~ '_' ~ name) %}
        {% endfor %}
    {% endfor %}
    {% for name in standard_names + ['revision_number', 'valid_from', 'valid_to', 'is_current']
        + (['is_deleted'] if settings.on_delete == 'new_record' else [])
        + (['is_inferred'] if settings.infer_from else []) %}
        {% do names.update({name: settings.column_names.get(name, name)}) %}
    {% endfor %}
    {{ return(dict(names, changed_at=settings.changed_at) if settings.changed_at else names) }}
{% endmacro %}

{% macro _convert_to_list(value) %}
    {{ return([] if value is none else [value] if value is string else value | list) }}
{% endmacro %}
