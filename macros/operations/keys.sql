{# The `key` argument of explain and erase. #}

{# The texts of one key, given as a string, a list of strings or {column: string}, in the order of `columns`. #}
{% macro _parse_key(context, columns, stated) %}
    {% set names = columns | map(attribute='name') | list %}
    {% set values = [stated] if stated is string or stated is not iterable else [] if stated is mapping
        else stated | list %}
    {% for column in columns if stated is mapping and stated | length == columns | length %}
        {% for name, value in stated.items() if name | lower == column.folded_name %}
            {% do values.append(value) %}
        {% endfor %}
    {% endfor %}
    {% if values | length != columns | length or values | reject('string') | list %}
        {% do hindsight._raise_error(context,
            '`key` must give {} in quotes, since YAML reads 010 as 8, and it is {}.'.format(
                names | join(', '), stated | pprint),
            "write it as key: '...'." if columns | length == 1
            else "write it as key: ['{}'], with the values in place of the names.".format(names | join("', '"))) %}
    {% endif %}
    {{ return(values) }}
{% endmacro %}

{% macro _get_key_condition(context, columns, values) -%}
    {%- for column, value in zip(columns, values) -%}
        cast({{ column.quoted_name }}
            as {{ context.dialect.text }}) = {{ hindsight._quote_text(value) }}{{ ' and ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}

{% macro _raise_unknown_key(context, values, owner='history') %}
    {% do hindsight._raise_error(context, 'its {} has no key {}.'.format(owner, values | join(', ')),
        'give the key as the table prints it.') %}
{% endmacro %}
