{# How query macros and tests read the relation that they are given. #}

{# The Context of the hindsight model behind `relation`. `kind` restricts it to dimensions or facts. #}
{% macro _get_subject(relation, macro_name, kind=none) %}
    {% set node, relation, settings = hindsight._resolve_relation(relation, kind) %}
    {% if not settings or kind and settings.kind != kind %}
        {% do hindsight._raise_validation_errors(
            model.name, ['hindsight.{} needs a ref() to a hindsight {}, and {} is not one.'
            .format(macro_name, kind or 'dimension or fact', node.name if node else relation)]) %}
    {% endif %}
    {{ return(hindsight._create_read_context(node, relation, settings)) }}
{% endmacro %}

{# The same, for a macro that reads side tables. A unit test has no fixture for those. #}
{% macro _get_stored_subject(relation, macro_name, kind=none) %}
    {% if model.resource_type == 'unit_test' %}
        {% do hindsight._raise_validation_errors(
            model.name, [('hindsight.{0} reads side tables, which a unit test cannot mock. '
            ~ 'Give it a SELECT under `overrides: ').format(macro_name) ~ '{macros: {hindsight.' ~ macro_name
                ~ ': ...}}`.']) %}
    {% endif %}
    {{ return(hindsight._get_subject(relation, macro_name, kind)) }}
{% endmacro %}

{# [node, stored relation, settings]. A test with a `where` config is handed a subquery in place of its model. #}
{% macro _resolve_relation(relation, expected_kind=none) %}
    {% if model.resource_type == 'unit_test' %}
        {{ return(hindsight._resolve_fixture(relation, expected_kind)) }}
    {% endif %}
    {% set node = graph.nodes.get(model.get('attached_node')) if relation is string
        else hindsight._find_node_by_relation(relation) %}
    {% if relation is string and node %}
        {% set relation = ref(node.package_name, node.name, version=node.get('version')) %}
    {% endif %}
    {{ return([node, relation, hindsight._get_settings(node)]) }}
{% endmacro %}

{# A relation as a subquery that takes an alias, even when --empty, --sample or a test's `where` has filtered it. #}
{% macro _get_rows_sql(relation) -%}
    (select * from {{ relation }})
{%- endmacro %}

{# What a query macro gives while dbt parses, or compiles a project that has not been built. #}
{% macro _get_placeholder_sql(relation) -%}
    select * from {{ relation }}
{%- endmacro %}

{% macro _is_compile_only() %}
    {{ return(flags.WHICH in ['compile', 'generate']) }}
{% endmacro %}

{# The Columns of any relation, or none while it has not been built. #}
{% macro _get_readable_columns(relation, dialect) %}
    {% if not execute %}
        {{ return(none) }}
    {% elif model.resource_type == 'unit_test' %}
        {{ return(hindsight._get_fixture_columns(relation, dialect)) }}
    {% elif relation is not string and relation.is_cte %}
        {% do hindsight._raise_validation_errors(
            model.name, ['{} is ephemeral, so its columns cannot be read. Materialize it as a view.'
            .format(relation.identifier | replace('__dbt__cte__', ''))]) %}
    {% elif relation is not string and hindsight._get_relation_type(hindsight._get_unfiltered_relation(relation)) %}
        {{ return(hindsight._get_table_columns(hindsight._get_unfiltered_relation(relation), dialect)) }}
    {% endif %}
    {# A source may be a file, or a table that the catalog does not list. #}
    {{ return(none if hindsight._is_compile_only()
        else hindsight._get_query_columns('select * from ' ~ relation, dialect)) }}
{% endmacro %}
