{# Helpers for the adapters of warehouses that have no transactional DDL, and that replace a table in one statement. #}

{# A string literal for an engine in which a backslash starts an escape. #}
{% macro _quote_text_with_backslashes(text) %}
    {{ return("'" ~ text | replace('\\', '\\\\') | replace("'", "\\'") | replace('\n', '\\n') | replace('\r', '\\r')
        ~ "'") }}
{% endmacro %}

{# Sends `ddl`, the adapter's CREATE OR REPLACE of the model's table. #}
{% macro _replace_model_table(context, ddl) %}
    {% if hindsight._get_relation_type(context.relation) != 'table' %}
        {% do hindsight._drop_relation(context, context.relation) %}
    {% endif %}
    {% do hindsight._execute_model_ddl(context, ddl) %}
    {% do hindsight._add_to_cache(context.relation) %}
{% endmacro %}

{# Applies an alteration by replacing the table. #}
{% macro _rewrite_columns(context, relation, alteration) %}
    {% do hindsight._execute(context, adapter.dispatch('get_replace_table_sql', 'hindsight')(
        context, relation, alteration.rewrite_sql, alteration.cluster_by)) %}
{% endmacro %}
