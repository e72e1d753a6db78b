{# How far a fact has read a lookup's dimension once this run ends. `previous` is its watermark before that. #}
{% macro _create_watermark(lookup, previous) %}
    {% set target = lookup.target %}
    {% set definition = [dict(lookup.fields, unmatched=none), hindsight._get_column_types(lookup.inputs)] %}
    {{ return({
        'dimension': target.name,
        'path': hindsight._get_relation_path(target.relation),
        'definition': local_md5(tojson(definition, sort_keys=true)),
        'epoch': target.state.epoch if target.load else none,
        'load': target.load.load_number if target.load else none,
        'origin': target.state.get('origin', previous.get('origin')),
        'keying': target.state.get('keying', previous.get('keying')),
    }) }}
{% endmacro %}

{# Whether a target has changed nothing since a watermark. #}
{% macro _is_target_unchanged(target, watermark) %}
    {{ return(target.load is not none and watermark.epoch == target.state.epoch
        and watermark.path == hindsight._get_relation_path(target.relation)
            and target.state.changed_load <= watermark.load) }}
{% endmacro %}

{% macro _get_relation_path(relation) %}
    {{ return({'database': relation.database, 'schema': relation.schema, 'identifier': relation.identifier}) }}
{% endmacro %}
