{# A unit test runs only the SELECT. #}
{% macro dimension() %}
    {% if model.resource_type == 'model' %}
        {% do hindsight._validate_config('dimension') if execute else hindsight._configure_dimension(varargs, kwargs) %}
    {% endif %}
    {{ return('') }}
{% endmacro %}

{% macro _get_dimension_arguments() %}
    {{ return({
        'key': ['columns', 'the business key'],
        'effective_at': ['name', "the column that says when a row's values took effect"],
        'full_extracts': [
            'flag_or_columns', 'whether each effective time lists every key, or the columns it does so for'],
        'full_history': [
            [true, false, 'per_key'], 'whether a stored row that the SELECT no longer returns is retracted'],
        'tiebreak': ['columns', 'what ranks rows with the same key and time'],
        'on_conflict': [['replace', 'new_revision', 'fail'], 'what other values for a stored key and time mean'],
        'deleted_at': ['name', 'the column that says when a key was deleted'],
        'is_deleted': ['name', 'the boolean column that says that a key was deleted'],
        'hard_deletes': ['flag', 'whether a key that the SELECT lacks is deleted'],
        'on_delete': [['invalidate', 'new_record', 'ignore'], 'what a delete does to the dimension'],
        'max_delete_share': ['share', 'the share of live keys that one load may delete by leaving them out'],
        'track': ['columns', 'the columns whose changes open a revision'],
        'overwrite': ['columns', "the columns that show the key's latest value"],
        'fixed': ['columns', "the columns that show the key's earliest value"],
        'add_previous': ['columns', 'the columns that get a previous_ column'],
        'add_current': ['columns', 'the columns that get a current_ column'],
        'ignore_nulls': ['columns', 'the columns where null means unchanged'],
        'renamed_columns': ['mapping', '{old name: new name, or none for a dropped column}'],
        'backdate_first': ['flag', "whether a key's first revision starts in 1900"],
        'unknown': ['mapping', "the unknown member's values, by column"],
        'not_applicable': ['mapping', "the not-applicable member's values, by column"],
        'infer_from': ['mapping', '{model name: the columns that have keys}'],
        'imported_key': ['name', 'the column with existing surrogate keys'],
        'changed_at': ['name', 'the name of a generated timestamp'],
        'end_dates': [['exclusive', 'inclusive'], 'whether a revision covers the day it ends on'],
        'open_end': ['text', 'the valid_to of a current revision'],
        'column_names': ['mapping', 'the new names of generated columns'],
        'expected_change_every': ['text', 'how often the source changes, such as 1 hour'],
    }) }}
{% endmacro %}

{% macro _configure_dimension(positional, named) %}
    {% set errors, definitions = [], hindsight._get_dimension_arguments() %}
    {% set arguments = hindsight._collect_arguments(definitions, 'key', positional, named, errors) %}
    {% set settings = hindsight._validate_arguments(
        arguments, definitions, hindsight._get_default_settings('dimension'), errors) %}
    {% do hindsight._validate_column_roles(settings, errors) %}
    {% do hindsight._validate_dimension_mappings(settings, errors) %}
    {% do hindsight._validate_dimension_rules(settings, errors) %}
    {% do hindsight._raise_validation_errors(model.name, errors) %}

    {% set infer_from, renamed_columns = {}, {} %}
    {% for name, columns in settings.infer_from.items() %}
        {% do ref(name) %}
        {% do infer_from.update({name: hindsight._convert_to_list(columns)}) %}
    {% endfor %}
    {% for old, new in settings.renamed_columns.items() %}
        {# A dropped column is '', because dbt 2 drops a config value of none. #}
        {% do renamed_columns.update({old: new or ''}) %}
    {% endfor %}
    {% set settings = dict(
        settings, infer_from=infer_from, renamed_columns=renamed_columns,
        open_end=settings.open_end and hindsight._parse_time(settings.open_end) | replace(' 00:00:00.000000', ''),
    ) %}
    {% do hindsight._configure_model('dimension', hindsight._remove_default_settings('dimension', settings),
        ['history', 'load_log'], hindsight._summarize_dimension(settings)) %}
    {% do config(tags=['hindsight_history']) %}
{% endmacro %}

{% macro _summarize_dimension(settings) -%}
    SCD{{ 1 if settings.track == [] else 2 }} dimension on {{ settings.key | join(', ') }}, {{
        'sampled at each run' if not settings.effective_at
        else 'from full extracts dated by ' ~ settings.effective_at if settings.full_extracts
        else 'from changes dated by ' ~ settings.effective_at
    }}
    {%- for verb, names in [
        ['tracks', settings.track], ['overwrites', settings.overwrite],
        ['infers members from', settings.infer_from | list],
    ] if names -%}
        ; {{ verb }} {{ names | join(', ') }}
    {%- endfor -%}
{%- endmacro %}

{% macro _validate_column_roles(settings, errors) %}
    {% set roles = {} %}
    {% for role in [
        'key', 'effective_at', 'deleted_at', 'is_deleted', 'imported_key', 'tiebreak', 'track', 'overwrite', 'fixed',
    ] %}
        {% for name in hindsight._convert_to_list(settings[role]) %}
            {% set first_role = roles.setdefault(name | lower, role) %}
            {% if first_role != role and (role != 'tiebreak' or first_role in ['key', 'imported_key']) %}
                {% do errors.append(('`{}` is in both `{}` and `{}`. A column has one role: take it out of one, '
                    ~ 'or select it twice under two names.').format(name, first_role, role)) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% for name in (settings.full_extracts if settings.full_extracts is not boolean else [])
        if roles.get(name | lower) != 'key' %}
        {% do errors.append('`full_extracts` names `{}`, which is not part of `key`. Add it to `key`.'.format(name)) %}
    {% endfor %}
{% endmacro %}

{% macro _validate_dimension_mappings(settings, errors) %}
    {% set generated = hindsight._get_generated_names(
        dict(settings, column_names={}, on_delete='new_record', infer_from=true, changed_at=none)) %}
    {% for old, new in settings.column_names.items() if old not in generated or new is not string or not new %}
        {% do errors.append('`column_names` cannot rename `{}` to {}. It renames generated columns. {}'.format(
            old, new | pprint, hindsight._suggest_name(old, generated | list))) %}
    {% endfor %}
    {% for old, new in settings.renamed_columns.items()
        if old is not string or (new is not none and (new is not string or new | lower in ['', old | lower])) %}
        {% do errors.append('`renamed_columns` cannot rename `{}` to {}. Give another name, or none if it was dropped.'
            .format(old, new | pprint)) %}
    {% endfor %}
    {% for name, columns in settings.infer_from.items() if name is not string
        or hindsight._get_expected_type('columns', columns)
        or hindsight._convert_to_list(columns) | length != settings.key | length %}
        {% do errors.append(("`infer_from` must give a model's name, with no ref() around it, and one column of that "
            ~ "model for each column of `key`, as in {'stg_sales': 'product_id'}.")) %}
    {% endfor %}
{% endmacro %}

{% macro _validate_dimension_rules(settings, errors) %}
    {% set is_feed = settings.effective_at and not settings.full_extracts %}
    {% for is_used, argument, reason in [
        [settings.full_history, '`full_history`', 'An extract delivered again already replaces its date.'],
        [settings.hard_deletes, '`hard_deletes`', 'Samples and extracts already delete missing keys.'],
        [settings.imported_key, '`imported_key`', 'Import the table through hindsight.changes_from() first.'],
        [settings.on_conflict == 'new_revision', "on_conflict='new_revision'", 'An extract holds for its own date.'],
    ] if is_used and not is_feed %}
        {% do errors.append('{} needs `effective_at` without `full_extracts`. {}'.format(argument, reason)) %}
    {% endfor %}
    {% do hindsight._check_rules(errors, [
        [not settings.key, "`key` is required. Name the business key, such as key='product_id'."],
        [
            settings.full_extracts and not settings.effective_at,
            "`full_extracts` needs `effective_at`, the column with each extract's date. "
            ~ 'With neither, each run is a full extract.',
        ],
        [
            settings.deleted_at and settings.is_deleted,
            '`deleted_at` and `is_deleted` both say that a key was deleted. Keep one.',
        ],
        [
            settings.hard_deletes and settings.full_history is true,
            '`hard_deletes` ends a missing key, and `full_history` retracts it. '
            ~ "Keep one, or use full_history='per_key'.",
        ],
        [
            settings.end_dates == 'inclusive' and not settings.effective_at,
            "end_dates='inclusive' needs dates, and samples have timestamps. Give a date column as `effective_at`.",
        ],
        [
            settings.open_end is not none and not hindsight._parse_time(settings.open_end),
            "`open_end` must be a date such as '9999-12-31', or none.",
        ],
        [
            settings.expected_change_every is not none
                and not hindsight._parse_duration(settings.expected_change_every),
            "`expected_change_every` must be a number and a unit, such as '1 hour', '30 minutes' or '2 days'.",
        ],
    ]) %}
{% endmacro %}
