{# A unit test runs only the SELECT. #}
{% macro fact() %}
    {% if model.resource_type == 'model' %}
        {% do hindsight._validate_config('fact') if execute else hindsight._configure_fact(varargs, kwargs) %}
    {% endif %}
    {{ return('') }}
{% endmacro %}

{% macro _get_fact_arguments() %}
    {{ return({
        'unique_key': ['columns', 'what rows are upserted on'],
        'append': ['flag', 'whether rows are added with no unique key'],
        'tiebreak': ['columns', 'what ranks the versions of a row'],
        'is_deleted': ['name', 'the boolean column that says that a row was deleted'],
        'replace_by': ['columns', 'what a delivery is complete for'],
        'row_id': ['name', 'the name of a generated id'],
        'changed_at': ['name', 'the name of a generated timestamp'],
        'lookups': ['mapping', "{new column: {'dimension': ..., 'match': ...}}"],
    }) }}
{% endmacro %}

{% macro _get_lookup_arguments() %}
    {{ return({
        'dimension': ['name', 'the name of a model, snapshot, seed or source table, with no ref() around it'],
        'version': ['version', "the dimension's model version"],
        'package': ['name', "the dimension's package or project"],
        'source': ['name', 'the source that has the dimension'],
        'match': ['match', 'the columns to match on, or {fact column: dimension column}'],
        'at': ['name', "the fact's date or timestamp"],
        'latest': ['flag', "whether to take the key's last revision"],
        'optional': ['flag', 'whether a null gives the not-applicable member'],
        'returns': ['name', "the dimension's id column"],
        'valid_from': ['name', 'where the ranges of a type 2 table start'],
        'valid_to': ['name', 'where the ranges of a type 2 table end'],
        'end_dates': [['exclusive', 'inclusive'], 'whether such a range covers the day it ends on'],
        'ignore_case': ['flag', 'whether text matches in any letter case'],
        'unmatched': [['unknown', 'hold', 'fail'], 'what happens to a new row with no match'],
    }) }}
{% endmacro %}

{% macro _configure_fact(positional, named) %}
    {% set errors, definitions = [], hindsight._get_fact_arguments() %}
    {% set arguments = hindsight._collect_arguments(definitions, 'unique_key', positional, named, errors) %}
    {% for name in ['tiebreak', 'is_deleted'] if arguments.get('append') and name not in named %}
        {% do arguments.pop(name, none) %}
    {% endfor %}
    {% set settings = hindsight._validate_arguments(arguments, definitions, hindsight._get_default_settings('fact'),
        errors) %}
    {% set lookups = hindsight._validate_lookups(
        settings.lookups, hindsight._get_project_defaults(['ignore_case', 'unmatched'], []), errors) %}
    {% set has_queue = 'hold' in lookups.values() | map(attribute='unmatched') %}
    {% do hindsight._check_rules(errors, [
        [
            not settings.unique_key and not settings['append'],
            'Give `unique_key`, the columns that rows are upserted on, or append=true.',
        ],
        [settings.unique_key and settings['append'], '`unique_key` and `append` contradict each other. Keep one.'],
        [
            settings['append'] and settings.tiebreak,
            '`tiebreak` ranks the versions of a row, so it needs `unique_key` in place of `append`.',
        ],
        [
            settings['append'] and settings.is_deleted,
            '`is_deleted` names the row to delete by its key, so it needs `unique_key` in place of `append`.',
        ],
        [
            settings['append'] and has_queue,
            "unmatched='hold' needs `unique_key` in place of `append`, so that a queued row loads once.",
        ],
    ]) %}
    {% do hindsight._raise_validation_errors(model.name, errors) %}

    {% set stated_lookups = {} %}
    {% for name, fields in lookups.items() %}
        {% do stated_lookups.update({name: hindsight._remove_default_settings('lookup', fields)}) %}
    {% endfor %}
    {% set side_tables = ['load_log', 'repair_log'] + (['queue'] if has_queue else [])
        + (['tombstones'] if settings.is_deleted and settings.tiebreak else []) %}
    {% do hindsight._configure_model(
        'fact', hindsight._remove_default_settings('fact', dict(settings, lookups=stated_lookups)),
        side_tables, hindsight._summarize_fact(settings, lookups)) %}
{% endmacro %}

{# dbt docs shows `meta` on one line of about 120 characters, so the summary leaves out the lookups' names. #}
{% macro _summarize_fact(settings, lookups) -%}
    Fact, {{ 'appended' if settings['append'] else 'upserted on ' ~ settings.unique_key | join(', ') }}
    {{- ', replaced by ' ~ settings.replace_by | join(', ') if settings.replace_by }}
    {%- for fields in lookups.values() -%}
        {{ '; looks up' if loop.first else ',' }} {{ fields.dimension }}{{ ' at ' ~ fields.at if fields.at }}
    {%- endfor -%}
{%- endmacro %}

{# Lookups with their defaults, and `match` as a dictionary. Each dimension becomes a dependency. #}
{% macro _validate_lookups(lookups, project_defaults, errors) %}
    {% set validated = {} %}
    {% for name, stated in lookups.items() %}
        {% set prefix = 'Lookup `{}`: '.format(name) %}
        {% set fields = hindsight._validate_arguments(
            dict(project_defaults, **stated) if stated is mapping else {},
            hindsight._get_lookup_arguments(), hindsight._get_default_settings('lookup'), errors, prefix) %}
        {% do hindsight._check_rules(errors, [
            [
                stated is not mapping or stated.get('dimension') is none,
                "`dimension` is required, as in {'dimension': 'dim_product', 'match': 'product_id'}.",
            ],
            [not fields.match, '`match` is required. Name the columns to match on.'],
            [fields.at and fields.latest, '`at` and `latest` contradict each other. Keep one.'],
            [(fields.valid_from is none) != (fields.valid_to is none),
                '`valid_from` and `valid_to` go together. Give both.'],
            [
                fields.source and (fields.package or fields.version is not none),
                '`source` names a source, and `package` and `version` name a model. Keep one.',
            ],
        ], prefix) %}
        {% if fields.dimension %}
            {% do hindsight._resolve_lookup_relation(fields) %}
        {% endif %}
        {% do validated.update({name: dict(fields, match=hindsight._normalize_match(fields.match))}) %}
    {% endfor %}
    {{ return(validated) }}
{% endmacro %}

{% macro _resolve_lookup_relation(fields) %}
    {% if fields.source %}
        {{ return(source(fields.source, fields.dimension)) }}
    {% endif %}
    {% set version = {} if fields.version is none else {'version': fields.version} %}
    {{ return(ref(fields.package, fields.dimension, **version) if fields.package
        else ref(fields.dimension, **version)) }}
{% endmacro %}
