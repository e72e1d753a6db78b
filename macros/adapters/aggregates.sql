{# A query of the number of distinct values of `columns` in `source`. #}
{% macro _get_distinct_count_sql(source, columns) %}
    {{ return(adapter.dispatch('get_distinct_count_sql', 'hindsight')(source, columns)) }}
{% endmacro %}

{% macro default__get_distinct_count_sql(source, columns) -%}
    select count(*)
    from (
        select distinct
            {%- for column in columns %}
            {{ column.comparison.format(column.quoted_name) }} as _hs_value_{{ loop.index }}{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ source }} as counted_rows
    ) as distinct_values
{%- endmacro %}

{#
    A query of the distinct values of `columns` that `source` has and `other` lacks. No value may be null. An adapter
    may read `source` to choose the query.
#}
{% macro _plan_missing_values(source, other, columns) %}
    {{ return(adapter.dispatch('plan_missing_values', 'hindsight')(source, other, columns)) }}
{% endmacro %}

{% macro default__plan_missing_values(source, other, columns) -%}
    select distinct {{ hindsight._list_columns(columns) }}
    from {{ source }} as probed_rows
    where {{ hindsight._is_missing_from(other, columns, 'probed_rows') }}
{%- endmacro %}

{# Whether a row of `source`, as `other_rows`, has `source_terms` equal to `terms`. It is never null. #}
{% macro default__get_semi_join_condition(source, source_terms, terms) -%}
    exists (select 1 from {{ source }} as other_rows
        where {{ zip(source_terms, terms) | map('join', ' = ') | join(' and ') }})
{%- endmacro %}

{#
    The rows of `source` with `_hs_row_number`, from 1 and without gaps. `order_by` tells the rows apart. The numbers
    must be the same each time the query runs, and need follow that order only while `row_count` is small or none.
#}
{% macro _get_numbered_rows_sql(source, order_by, row_count=none) %}
    {{ return(adapter.dispatch('get_numbered_rows_sql', 'hindsight')(source, order_by, row_count)) }}
{% endmacro %}

{% macro default__get_numbered_rows_sql(source, order_by, row_count) -%}
    select *, row_number() over (order by {{ order_by | join(', ') }}) as _hs_row_number
    from {{ source }} as unnumbered_rows
{%- endmacro %}

{# The filter that keeps each partition's first row. `rank` is a column of row_number(). #}
{% macro _is_first_row(rank) %}
    {{ return(adapter.dispatch('is_first_row', 'hindsight')(rank)) }}
{% endmacro %}

{% macro default__is_first_row(rank) %}
    {{ return(rank ~ ' = 1') }}
{% endmacro %}

{# Only a dialect with `can_pack_rows` calls these, but dbt resolves every dispatch while it parses. #}
{% macro default__pack_rows(context, source, constant, varying) %}
{% endmacro %}

{% macro default__get_packed_rows_filter_sql(terms, other) %}
{% endmacro %}
