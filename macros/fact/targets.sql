{#
    The LookupTarget record: what a lookup reads.

    name, node, relation, tables   As in its Context.
    settings   A hindsight dimension's, from its own load log: a deferred one may have other settings than its node.
    load       That dimension's last load, if it can be trusted. Otherwise none.
    state      The state of its last load, trusted or not. Empty for any other table.
#}
{% macro _create_lookup_target(context, previous_load) %}
    {% set is_dimension = previous_load and (previous_load.settings or {}).get('kind') == 'dimension' %}
    {{ return({
        'name': context.name, 'node': context.node, 'relation': context.relation, 'tables': context.tables,
        'settings': previous_load.settings if is_dimension else context.settings,
        'load': previous_load if is_dimension and previous_load.is_trusted else none,
        'state': previous_load.state if is_dimension else {},
    }) }}
{% endmacro %}

{# A LookupTarget for rows that no catalog lists. With `max_revisions_per_key` none, its timelines are counted. #}
{% macro _create_query_target(name, node, relation, settings, columns, max_revisions_per_key) %}
    {{ return({
        'name': name, 'node': node, 'relation': relation, 'tables': {}, 'settings': settings,
        'load': {'load_number': 0},
        'state': {'columns': hindsight._get_column_types(columns).items() | list,
            'max_revisions_per_key': max_revisions_per_key},
    }) }}
{% endmacro %}

{# [the fact's PreviousLoad, {lookup name: LookupTarget}], from one query. `relations` has each lookup's relation. #}
{% macro _read_lookup_targets(context, lookups, relations, reads_own_load=true) %}
    {% set contexts, logged = [], [] %}
    {% for name, fields in lookups.items() %}
        {% set node = hindsight._find_lookup_node(context.node, fields) %}
        {% do hindsight._raise_ephemeral_dimension(context, node)
            if node and node.config.get('materialized') == 'ephemeral' %}
        {% set settings = hindsight._get_settings(node) %}
        {% set target = hindsight._create_read_context(node, relations[name], settings) %}
        {# A source, or a model of another project, is a hindsight dimension if it has a dimension's load log. #}
        {% set may_have_log = settings.kind == 'dimension' if settings else fields.source or fields.package %}
        {% set relation_type = hindsight._get_relation_type(target.relation) %}
        {# A source may be a file, which only its own relation can name. #}
        {% do contexts.append(dict(target, relation=relations[name]) if fields.source and not relation_type
            else target) %}
        {% do logged.append(target if may_have_log and relation_type == 'table' else none) %}
    {% endfor %}
    {% set loads, targets = hindsight._read_previous_loads(logged + [context if reads_own_load else none]), {} %}
    {% for name in lookups %}
        {% do targets.update({name: hindsight._create_lookup_target(contexts[loop.index0], loads[loop.index0])}) %}
    {% endfor %}
    {{ return([loads[-1], targets]) }}
{% endmacro %}

{% macro _raise_ephemeral_dimension(context, node) %}
    {% do hindsight._raise_error(
        context, 'the dimension {} is ephemeral, and a lookup needs a relation.'.format(node.name),
        'materialize it as a view or a table.') %}
{% endmacro %}

{% macro _find_lookup_node(child, fields) %}
    {{ return(hindsight._find_source_node(fields) if fields.source
        else hindsight._find_node_by_name(fields.dimension, child, fields.package, fields.version)) }}
{% endmacro %}

{% macro _find_source_node(fields) %}
    {{ return((graph.sources.values() | selectattr('source_name', 'eq', fields.source)
        | selectattr('name', 'eq', fields.dimension) | list or [none])[0]) }}
{% endmacro %}

{# {lookup name: relation}, for lookups whose dimensions the current node depends on. #}
{% macro _resolve_lookup_relations(lookups) %}
    {% set relations = {} %}
    {% for name, fields in lookups.items() %}
        {% do relations.update({name: hindsight._resolve_lookup_relation(fields)}) %}
    {% endfor %}
    {{ return(relations) }}
{% endmacro %}

{# The LookupTargets of a stored fact. One that is deferred, or defers its dimension, reads what it last read. #}
{% macro _read_stored_targets(context, previous_load) %}
    {% set relations, watermarks = {}, previous_load.state.get('watermarks', {}) if previous_load else {} %}
    {% set is_local = hindsight._get_node_relation(context.node) | string == context.relation | string %}
    {% for name, fields in context.settings.lookups.items() %}
        {% set relation = hindsight._get_node_relation(hindsight._find_lookup_node(context.node, fields)) %}
        {% set watermark = watermarks.get(name, {}) %}
        {% set is_moved = watermark.dimension == fields.dimension
            and not (is_local and hindsight._get_relation_type(relation)) %}
        {% do relations.update({name: relation.replace_path(**watermark.path) if is_moved else relation}) %}
    {% endfor %}
    {{ return(hindsight._read_lookup_targets(context, context.settings.lookups, relations, false)[1]) }}
{% endmacro %}

{# A target's Columns, or none if it has not been built. A hindsight dimension's load log has them. #}
{% macro _get_target_columns(target, dialect) %}
    {% if target.load and target.state.get('columns') %}
        {{ return(hindsight._create_columns(target.state['columns'], dialect)) }}
    {% elif hindsight._get_relation_type(target.relation) %}
        {{ return(hindsight._get_table_columns(target.relation, dialect)) }}
    {% endif %}
    {{ return(hindsight._get_query_columns('select * from ' ~ target.relation, dialect) if target.relation.external
        else none) }}
{% endmacro %}

{# [fact node, lookup name, fields] for each lookup of the dimension `node`. #}
{% macro _find_lookups_of(node) %}
    {% set lookups = [] %}
    {% for fact in graph.nodes.values() if fact.config.get('materialized') == 'hindsight_fact'
        and node.unique_id in fact.depends_on.nodes %}
        {% for name, fields in hindsight._get_settings(fact).lookups.items()
            if (hindsight._find_lookup_node(fact, fields) or {}).get('unique_id') == node.unique_id %}
            {% do lookups.append([fact, name, fields]) %}
        {% endfor %}
    {% endfor %}
    {{ return(lookups) }}
{% endmacro %}
