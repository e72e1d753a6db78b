{# `other_join_condition` prevents a dynamic filter, which sorts values and fails on an array or a row with a null. #}
{% macro trino__get_dialect(relation) %}
    {{ return({
        'is_tested': hindsight._get_trino_connector(relation) in ['iceberg', none],
        'stored_types': [
            ['\\b(var)?char\\(\\d+\\)', 'varchar'], ['^unknown$', 'varchar'], ['\\b(tiny|small)int\\b', 'integer'],
            ['\\b(time|timestamp)\\([0-5]\\)', '\\1(6)'],
        ],
        'unstorable_types': '\\btime(stamp)?\\(([7-9]|1\\d)\\)',
        'other_join_condition': 'coalesce({}, false)',
        'to_utc': "cast({} at time zone 'UTC' as timestamp(6))",
        'from_utc': "with_timezone({}, 'UTC')",
        'current_utc': "cast(current_timestamp(6) at time zone 'UTC' as timestamp(6))",
        'as_text': "case when {0} is not null then format('%s', {0}) end",
        'json_field': "json_extract_scalar({}, '$.{}')",
        'databases_sql': 'show catalogs',
    }) }}
{% endmacro %}

{# The connector of the running model's catalog. None for any other relation, which needs no warning. #}
{% macro _get_trino_connector(relation) %}
    {% if not (execute and relation and this and relation | string == this | string) %}
        {{ return(none) }}
    {% endif %}
    {% set query %}
        select connector_name
        from system.metadata.catalogs
        where catalog_name = {{ hindsight._quote_text(relation.database | lower) }}
    {% endset %}
    {{ return(hindsight._fetch_rows(query) | map('first') | first | default(none)) }}
{% endmacro %}

{# The adapter splits statements as if a backslash escaped a quote, so a backslash is written as its code point. #}
{% macro trino__quote_text(text) %}
    {% set literal = hindsight.default__quote_text(text) %}
    {{ return('U&' ~ literal | replace('\\', '\\005C') if '\\' in text else literal) }}
{% endmacro %}

{% macro trino__describe_table(relation) %}
    {{ return(hindsight._fetch_rows('describe ' ~ relation)) }}
{% endmacro %}

{# The adapter reports a query's types without their precision. #}
{% macro trino__describe_query(sql) %}
    {% set empty_query -%}
        (select * from (
            {{ sql }}
        ) limit 0)
    {%- endset %}
    {% set names = adapter.execute(empty_query, fetch=true)[1].column_names %}
    {% set indexes = range(names | length) | list %}
    {% set types_query %}
        select typeof(c{{ indexes | join('), typeof(c') }})
        from (values 1) as single_row
        left join {{ empty_query }} as described_rows (c{{ indexes | join(', c') }}) on false
    {% endset %}
    {{ return(zip(names | map('lower'), hindsight._fetch_rows(types_query)[0]) | list) }}
{% endmacro %}

{# The adapter's own listing also reads the metadata of every materialized view. #}
{% macro trino__list_tables(relation) %}
    {% set query %}
        select table_name
        from {{ adapter.quote(relation.database) }}.information_schema.tables
        where table_schema = {{ hindsight._quote_text(relation.schema | lower) }}
    {% endset %}
    {{ return(hindsight._fetch_rows(query) | map('first') | list) }}
{% endmacro %}

{% macro trino__get_replace_table_sql(context, relation, sql, cluster_by) -%}
    {%- set properties = context.node.config.get('properties') if relation == context.relation else none -%}
    create or replace table {{ relation }}
    {%- if properties %}
    with ({{ properties.items() | map('join', ' = ') | join(', ') }})
    {%- endif %} as
    {{ sql }}
{%- endmacro %}

{% macro trino__build_model_table(context, sql, columns) %}
    {% if hindsight._get_relation_type(context.relation) != 'table' %}
        {% do hindsight._drop_relation(context, context.relation) %}
    {% endif %}
    {% do hindsight._execute_model_ddl(context, trino__create_table_as(false, context.relation, sql, 'replace')) %}
    {% do adapter.cache_added(context.relation) %}
    {% do context.log.update(keeps_grants=true) %}
{% endmacro %}

{# Iceberg changes few types in place, so a new type means a rewrite. #}
{% macro trino__alter_columns(context, relation, alteration) %}
    {% if alteration.changed %}
        {% do hindsight._execute(
            context, hindsight.trino__get_replace_table_sql(context, relation, alteration.rewrite_sql, [])) %}
    {% else %}
        {% do hindsight.default__alter_columns(context, relation, alteration) %}
    {% endif %}
{% endmacro %}
