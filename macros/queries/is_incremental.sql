{% macro is_incremental() %}
    {% do hindsight._record_macro_call('is_incremental') if not execute %}
    {% if not execute or model.resource_type != 'model' or should_full_refresh() %}
        {{ return(false) }}
    {% endif %}
    {% set settings = hindsight._get_settings(model) %}
    {% if not settings %}
        {{ return(hindsight._is_plain_model_incremental()) }}
    {% endif %}
    {# The answer must still hold when the load starts, so the wait for other runs comes first. #}
    {% do hindsight._acquire_lock(this, is_compiling=true) if flags.WHICH in ['run', 'build', 'retry'] %}
    {% set context = hindsight._create_context(model, this, settings) %}
    {{ return(hindsight._has_fact_rows(context) if settings.kind == 'fact' else hindsight._has_watermark(context)) }}
{% endmacro %}

{# In this package's own models, Python ones included, a bare is_incremental() finds ours before dbt's. #}
{% macro _is_plain_model_incremental() %}
    {% if model.package_name == 'hindsight' %}
        {{ return(dbt.is_incremental()) }}
    {% endif %}
    {% do hindsight._raise_validation_errors(
        model.name, [
            "hindsight.is_incremental() is for dimensions and facts. Use dbt's is_incremental() in other models."]) %}
{% endmacro %}

{% macro _has_fact_rows(context) %}
    {% set load_log = context.tables.load_log %}
    {{ return(hindsight._get_relation_type(context.relation) == 'table' and hindsight._has_rows(
        context.relation,
        'not ' ~ hindsight._get_is_provisional_sql(load_log) if hindsight._get_relation_type(load_log) else 'true')) }}
{% endmacro %}

{# Whether history has a row, and a value in each tiebreak: a filter on a watermark of null would pass nothing. #}
{% macro _has_watermark(context) %}
    {% set settings = context.settings %}
    {% if not settings.effective_at or settings.hard_deletes or settings.full_history is true %}
        {% do hindsight._raise_error(context,
            '{}, so hindsight.is_incremental() would remove every key that it filters out.'.format(
                'with no `effective_at`, each run is a full sample' if not settings.effective_at
                else 'with `hard_deletes` or full_history=true, the SELECT must return every key'),
            'remove the filter, or give `effective_at` without those arguments.') %}
    {% endif %}
    {% set history = context.tables.history %}
    {% if not hindsight._get_relation_type(history) %}
        {{ return(false) }}
    {% endif %}
    {% set tiebreak = hindsight._select_columns(
        settings.tiebreak, hindsight._get_table_columns(history, context.dialect))
        if settings.tiebreak else [] %}
    {{ return(tiebreak | length == settings.tiebreak | length
        and hindsight._has_deliveries(history, tiebreak, context.dialect)) }}
{% endmacro %}
