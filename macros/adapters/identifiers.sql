{% macro default__quote_identifier(name) %}
    {{ return(adapter.quote(name | replace('"', '""'))) }}
{% endmacro %}

{# A relation without the filter that --empty and --sample wrap around a ref(). #}
{% macro _get_unfiltered_relation(relation) %}
    {% set is_filtered = dbt_version.startswith('1.') and (relation.limit is not none or relation.event_time_filter) %}
    {{ return(hindsight._copy_relation(relation) if is_filtered else relation.incorporate(type='table')) }}
{% endmacro %}

{% macro _copy_relation(relation) %}
    {% set quoting, inclusion = relation.quote_policy, relation.include_policy %}
    {{ return(
        api.Relation.create(
            database=relation.database, schema=relation.schema, identifier=relation.identifier, type='table'
        )
        .quote(database=quoting.database, schema=quoting.schema, identifier=quoting.identifier)
        .include(database=inclusion.database, schema=inclusion.schema, identifier=inclusion.identifier)
    ) }}
{% endmacro %}

{% macro _get_side_table(relation, suffix, dialect) %}
    {% set name = relation.identifier ~ '__' ~ suffix %}
    {# A character takes at most four bytes. #}
    {% if name | length * 4 > dialect.max_name_bytes %}
        {% set name = hindsight._shorten_name(relation.identifier, suffix, dialect.max_name_bytes) %}
    {% endif %}
    {{ return(relation.replace_path(identifier=name)) }}
{% endmacro %}

{# A name past `max_bytes` is cut and given a hash of the identifier, so that long names stay distinct. #}
{% macro _shorten_name(identifier, suffix, max_bytes) %}
    {% set name = identifier ~ '__' ~ suffix %}
    {% if hindsight._count_bytes(name) <= max_bytes %}
        {{ return(name) }}
    {% endif %}
    {% set tail = '_' ~ local_md5(identifier)[:8] ~ '__' ~ suffix %}
    {% for length in range(max_bytes, 0, -1) if hindsight._count_bytes(name[:length] ~ tail) <= max_bytes %}
        {{ return(name[:length] ~ tail) }}
    {% endfor %}
{% endmacro %}

{% macro _count_bytes(text) %}
    {{ return(modules.re.sub('%..', '_', text | urlencode) | length) }}
{% endmacro %}
