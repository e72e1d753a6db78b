{#
    Holds a model to its enforced contract before anything is written, and returns `columns` with the declared types.
    dbt lets numeric(12,4) pass for numeric(10,2), so each [source, columns] is also searched for values that would be
    rounded or cut.
#}
{% macro _validate_contract(context, columns, sources) %}
    {% do get_assert_columns_equivalent('select ' ~ hindsight._cast_columns([], columns, context.dialect)) %}
    {% set declared = hindsight._index_columns(
        hindsight._get_query_columns(get_empty_schema_sql(model.columns), context.dialect)) %}
    {% for source, source_columns in sources %}
        {% for column in source_columns if declared.get(column.folded_name, column).data_type != column.data_type %}
            {% set target = declared[column.folded_name] %}
            {% set lossy_values = hindsight._fetch_lossy_values(context, source, column, target) %}
            {% if lossy_values %}
                {% do hindsight._raise_error(context,
                    'the contract declares `{}` as {}, which would round or cut these values:'.format(
                        column.name, target.data_type),
                    'widen its data_type, or round the values in the SELECT.', lossy_values) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% set typed = [] %}
    {% for column in columns %}
        {% do typed.append(
            dict(declared.get(column.folded_name, column), name=column.name, quoted_name=column.quoted_name)) %}
    {% endfor %}
    {{ return(typed) }}
{% endmacro %}
