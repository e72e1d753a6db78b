{% macro _get_node_relation(node) %}
    {{ return(api.Relation.create(
        database=node.database, schema=node.schema, identifier=node.get('alias') or node.identifier, type='table')) }}
{% endmacro %}

{# The node that a ref() or `this` stands for. A deferred relation is in another schema, so the name is enough. #}
{% macro _find_node_by_relation(relation) %}
    {% set named = graph.nodes.values() | selectattr('alias', 'eq', relation.identifier)
        | selectattr('resource_type', 'in', ['model', 'snapshot', 'seed']) | list %}
    {% set dependencies = model.depends_on.nodes | default([]) + [model.unique_id] %}
    {% set candidates = named | selectattr('unique_id', 'in', dependencies) | list or named %}
    {{ return((candidates | selectattr('schema', 'eq', relation.schema) | list or candidates or [none])[0]) }}
{% endmacro %}

{# The node that ref(package, name, version) gives among the parents of `child`, or in the whole project. #}
{% macro _find_node_by_name(name, child=none, package=none, version=none) %}
    {% set nodes = [] if child else graph.nodes.values() | selectattr('name', 'eq', name) | list %}
    {% for id in (child.depends_on.nodes if child else []) if id in graph.nodes %}
        {% do nodes.append(graph.nodes[id]) %}
    {% endfor %}
    {% set matches = [] %}
    {% for node in nodes if node.name == name and node.resource_type in ['model', 'snapshot', 'seed']
        and package in [none, node.package_name]
        and node.get('version') | string == (node.get('latest_version') if version is none else version) | string %}
        {% do matches.append(node) %}
    {% endfor %}
    {{ return((matches | selectattr('package_name', 'eq', project_name) | list or matches or [none])[0]) }}
{% endmacro %}

{# Whether the model calls a public hindsight macro, directly or through a macro of its own. #}
{% macro _calls_macro(node, name) %}
    {{ return('macro.hindsight.' ~ name in node.depends_on.macros
        or (node.config.get('meta') or {}).get('hindsight_calls_' ~ name, false)) }}
{% endmacro %}

{# dbt's depends_on lacks a call that another macro makes, so at parse time the call is noted in `meta`. #}
{% macro _record_macro_call(name) %}
    {% if not execute and model.resource_type == 'model' and 'macro.hindsight.' ~ name not in model.depends_on.macros %}
        {% do config(meta={'hindsight_calls_' ~ name: true}) %}
    {% endif %}
{% endmacro %}

{% macro _has_dimension_ancestor(node) %}
    {% set visited = node.depends_on.nodes | list %}
    {# Each pass adds the parents of one more node, so the number of nodes bounds the walk. #}
    {% for index in range(graph.nodes | length + graph.sources | length) %}
        {% if index >= visited | length %}
            {{ return(false) }}
        {% endif %}
        {% set ancestor = graph.nodes.get(visited[index]) %}
        {% if ancestor and ancestor.config.materialized == 'hindsight_dimension' %}
            {{ return(true) }}
        {% elif ancestor %}
            {% do visited.extend(ancestor.depends_on.get('nodes', []) | reject('in', visited) | list) %}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}
