{% macro _list_columns(columns, alias=none) %}
    {% set prefix = alias ~ '.' if alias else '' %}
    {{ return(prefix ~ columns | map(attribute='quoted_name') | join(', ' ~ prefix)) }}
{% endmacro %}

{# The columns as a list of expressions, in their `comparison` or their `partitioning` form. #}
{% macro _get_terms(columns, alias=none, form='comparison') %}
    {% set terms = [] %}
    {% for column in columns %}
        {% do terms.append(column[form].format(alias ~ '.' ~ column.quoted_name if alias else column.quoted_name)) %}
    {% endfor %}
    {{ return(terms) }}
{% endmacro %}

{% macro _partition_by(columns, other_terms=[]) -%}
    {%- set terms = hindsight._get_terms(columns, form='partitioning') + other_terms -%}
    {{ 'partition by ' if terms }}{{ terms | join(', ') }}
{%- endmacro %}

{# An ORDER BY list: highest first, null last. #}
{% macro _order_descending(terms) -%}
    {{ terms | join(' desc nulls last, ') }} desc nulls last
{%- endmacro %}

{% macro _compare_columns(columns, left, operator, right, conjunction) -%}
    {%- for column in columns -%}
        {{ column.comparison.format(left ~ '.' ~ column.quoted_name) }} {{ operator }} {{
            column.comparison.format(right ~ '.' ~ column.quoted_name) }}{{ conjunction if not loop.last }}
    {%- endfor -%}
{%- endmacro %}

{# A join condition on columns that are never null. #}
{% macro _are_equal(columns, left, right) %}
    {{ return(hindsight._compare_columns(columns, left, '=', right, ' and ') or 'true') }}
{% endmacro %}

{# A join condition under which null equals null. #}
{% macro _are_identical(columns, left, right) -%}
    {%- for column in columns -%}
        {%- set condition = hindsight._compare_columns([column], left, 'is not distinct from', right, '') -%}
        {{ column.join_condition.format(condition) }}{{ '\n            and ' if not loop.last }}
    {%- else %}true{% endfor -%}
{%- endmacro %}

{% macro _are_distinct(columns, left, right) -%}
    ({{ hindsight._compare_columns(columns, left, 'is distinct from', right, '\n            or ') or 'false' }})
{%- endmacro %}

{% macro _differ_from_previous_row(columns, window) -%}
    (
        {%- for term in hindsight._get_terms(columns) %}
        {{ 'or ' if not loop.first }}{{ term }} is distinct from lag({{ term }}) over ({{ window }})
        {%- else %}false{% endfor %}
    )
{%- endmacro %}

{% macro _has_null(columns, alias=none) -%}
    ({{ hindsight._get_terms(columns, alias) | join(' is null or ') }} is null)
{%- endmacro %}

{# A share from 0 to 1 as a decimal. BigQuery would read the bare literal as a double. #}
{% macro _get_share_sql(share, dialect) %}
    {{ return(hindsight._get_literal('%.9f' | format(share), dialect.decimal.format(10, 9))) }}
{% endmacro %}

{# Whether `source` has a row with the values that `alias` has in `columns`. #}
{% macro _exists_in(source, columns, alias) %}
    {{ return(adapter.dispatch('get_semi_join_condition', 'hindsight')(
        source, hindsight._get_terms(columns, 'other_rows'), hindsight._get_terms(columns, alias))) }}
{% endmacro %}

{# The negation of _exists_in, in the form for which an engine plans an anti join. #}
{% macro _is_missing_from(source, columns, alias) -%}
    not exists (select 1 from {{ source }} as other_rows where {{ hindsight._are_equal(columns, 'other_rows', alias) }})
{%- endmacro %}

{# The first row of each partition of `source`, with `_hs_row_rank` unless `selected` leaves that out. #}
{% macro _get_first_rows_sql(source, partition_by, order_by, selected='*') -%}
    select {{ selected }}
    from (
        select *, row_number() over ({{ partition_by }} order by {{ order_by }}) as _hs_row_rank
        from {{ source }} as unranked_source
    ) as ranked_source
    where {{ hindsight._is_first_row('_hs_row_rank') }}
{%- endmacro %}

{# A query of the values of `columns` that rows with different `compared` values share. #}
{% macro _get_ties_sql(source, columns, compared) -%}
    select {{ hindsight._list_columns(columns) }}
    from (
        select distinct
            {%- for column in columns + hindsight._exclude_columns(compared, columns) %}
            {{ column.comparison.format(column.quoted_name) }} as {{ column.quoted_name }}{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ source }} as candidate_rows
    ) as variant_rows
    group by {{ hindsight._list_columns(columns) }}
    having count(*) > 1
{%- endmacro %}

{# Whether `left` ranks above `right`: by the first column in which they differ, highest first and null last. #}
{% macro _outranks(columns, left, right) -%}
    case
        {%- for column in columns %}
        when {{ hindsight._are_distinct([column], left, right) }}
            then coalesce({{ hindsight._compare_columns([column], left, '>', right, '') }},
                {{ right }}.{{ column.quoted_name }} is null)
        {%- else %} when false then true
        {%- endfor %}
        else false
    end
{%- endmacro %}
