{#
    The Context record: what every step knows about the model that it works on.

    name, node, relation  The model. `node` is none for a relation that is not in the project.
    settings              Its hindsight settings, or none.
    tables                Its side relations.
    dialect               The Dialect of its engine.
    run_id, started_at    An id for this run of the model, and its start as UTC text.
    is_model              Whether dbt is running the model, so that its config is available.
    log                   The execution log, which is the only mutable record: the statements and temporary tables so
                          far, and what has happened to the transaction and to the model's table.
#}
{% macro _create_context(node, relation, settings, is_model=false) %}
    {% set relation = hindsight._get_unfiltered_relation(relation) %}
    {% set dialect, tables = hindsight._get_dialect(relation), {} %}
    {% for name, suffix in hindsight._get_side_table_suffixes().items() %}
        {% do tables.update({name: hindsight._get_side_table(relation, suffix, dialect)}) %}
    {% endfor %}
    {% set now = hindsight._format_time(modules.datetime.datetime.now(modules.pytz.utc)) %}
    {{ return({
        'name': node.name if node else relation.identifier,
        'node': node,
        'relation': relation,
        'settings': settings,
        'tables': tables,
        'dialect': dialect,
        'run_id': local_md5([invocation_id, relation, now] | join),
        'started_at': now,
        'is_model': is_model,
        'log': {
            'statements': [], 'temporary_tables': [], 'is_in_transaction': false,
            'has_intermediate_table': false, 'is_built': false, 'keeps_grants': false,
        },
    }) }}
{% endmacro %}

{% macro _get_side_table_suffixes() %}
    {{ return({
        'history': 'history', 'load_log': 'loads', 'repair_log': 'repairs', 'queue': 'held', 'tombstones': 'deleted',
        'intermediate': 'draft',
    }) }}
{% endmacro %}

{# A Context for reading. A view that `dbt clone` made has no side tables, so it stands for the table behind it. #}
{% macro _create_read_context(node, relation, settings) %}
    {% set relation = hindsight._get_unfiltered_relation(relation) %}
    {% set is_view = settings and hindsight._get_relation_type(relation) == 'view' %}
    {{ return(hindsight._create_context(node, is_view and hindsight._get_clone_source(relation)
        or relation, settings)) }}
{% endmacro %}

{# Whether --empty or --sample filters the inputs of this run. #}
{% macro _is_filtered_run() %}
    {% set is_sampled = (invocation_args_dict.get('sample', none) is not none) if dbt_version.startswith('1.')
        else hindsight._has_sample_option() %}
    {{ return(flags.EMPTY is true or is_sampled) }}
{% endmacro %}

{# dbt 2 reports --sample only as part of the command line. #}
{% macro _has_sample_option() %}
    {{ return((modules.re.search(' --(with-)?sampled?[ =]', invocation_args_dict.invocation_command ~ ' ') is not none)
        or env_var('DBT_SAMPLE', '') ~ env_var('DBT_ENGINE_SAMPLE', '') != '') }}
{% endmacro %}

{% macro _is_dry_run() %}
    {{ return(var('hindsight_dry_run', false) | string | lower not in ['false', 'none', 'no', '0', '']) }}
{% endmacro %}

{# Whether a var that lists model names, such as hindsight_allow_deletes, has this model. #}
{% macro _is_listed_in_var(context, name) %}
    {% set value = var(name, []) %}
    {{ return(context.name in ([value] if value is string else value if value is iterable else [])) }}
{% endmacro %}

{% macro _log_debug(context, message) %}
    {% do log('hindsight: {}: {}'.format(context.name, message)) %}
{% endmacro %}
