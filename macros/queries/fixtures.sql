{#
    In a unit test each input is a CTE of fixture rows, and `graph` is empty. The input's columns and settings come from
    the relation that it stands for, which dbt also needs in order to type the fixture.
#}

{# The unit test's node for an input. dbt gives no other access to it than through the resolver behind ref(). #}
{% macro _find_fixture_node(relation) %}
    {% set name = (relation if relation is string else relation.identifier) | replace('__dbt__cte__', '') %}
    {% set nodes = builtins.ref.manifest.nodes if builtins.ref.manifest is defined else {} %}
    {% for id in model.depends_on.nodes if id in nodes
        and name in [nodes[id].alias, nodes[id].name, id.split('.')[-1]] %}
        {{ return(nodes[id]) }}
    {% endfor %}
    {{ return({'name': name, 'alias': name, 'database': model.database, 'schema': model.schema}) }}
{% endmacro %}

{% macro _get_mocked_relation(node) %}
    {% set relations = [] %}
    {% for location in [node, node.defer_relation] if location %}
        {% do relations.append(api.Relation.create(
            database=location.database, schema=location.schema, identifier=location.alias, type='table')) %}
        {% if hindsight._get_relation_type(relations[-1]) %}
            {{ return(relations[-1]) }}
        {% endif %}
    {% endfor %}
    {{ return(relations[0]) }}
{% endmacro %}

{#
    As _resolve_relation. An input that was never built is taken to be of `expected_kind`, with the project's defaults.
#}
{% macro _resolve_fixture(relation, expected_kind) %}
    {% set stored = hindsight._get_mocked_relation(hindsight._find_fixture_node(relation)) %}
    {% set previous_load = hindsight._read_previous_load(
        hindsight._create_read_context(none, stored, {'kind': none})) %}
    {% if previous_load and previous_load.settings %}
        {{ return([none, stored, previous_load.settings]) }}
    {% elif expected_kind %}
        {% set defaults = hindsight._get_project_defaults(['column_names', 'end_dates', 'open_end', 'on_delete'], []) %}
        {{ return([none, stored, hindsight._add_default_settings(
            dict(defaults, kind=expected_kind, side_tables={}))]) }}
    {% endif %}
    {# A snapshot's config is out of reach, so it is known by its default column names. #}
    {% set names = hindsight._describe_table(stored) | map('first') | map('lower') | list
        if hindsight._get_relation_type(stored) else [] %}
    {% set snapshot = {
        'name': stored.identifier, 'resource_type': 'snapshot', 'config': {'unique_key': [], 'updated_at': true}} %}
    {{ return([snapshot if 'dbt_scd_id' in names else none, stored, none]) }}
{% endmacro %}

{% macro _get_fixture_columns(relation, dialect) %}
    {% set node = hindsight._find_fixture_node(relation) %}
    {% set stored = hindsight._get_mocked_relation(node) %}
    {# A fixture in `format: sql` is its own description. #}
    {% if node.raw_code and 'get_fixture_sql' not in node.raw_code %}
        {{ return(hindsight._get_query_columns(node.raw_code, dialect)) }}
    {% endif %}
    {{ return(hindsight._get_table_columns(stored, dialect) if hindsight._get_relation_type(stored) else none) }}
{% endmacro %}
