{# `replace_by`: a delivery is complete for each value of those columns that it holds. Such a value is a partition. #}

{% macro _is_undelivered(spec, staged, alias) -%}
    {{ hindsight._exists_in(staged, spec.replace_by, alias) }}
        and {{ hindsight._is_missing_from(staged, spec.unique_key, alias) }}
{%- endmacro %}

{# The branch of a FactChanges query that deletes the stored rows which a delivered partition lacks. #}
{% macro _get_undelivered_rows_sql(context, spec, staged) %}
    union all
    select {{ hindsight._list_columns(spec.columns) }}, true as _hs_is_deleted,
        {{ hindsight._get_arrivals().stored }} as _hs_arrival, 1 as _hs_row_count, true as _hs_is_stored
    from {{ hindsight._get_stored_rows_sql(context, spec) }} as fact_rows
    where {{ hindsight._is_undelivered(spec, staged, 'fact_rows') }}
{%- endmacro %}

{# The changes of an `append` fact: for each partition whose rows differ, one row that deletes it, and its new rows. #}
{% macro _get_replaced_partitions_sql(context, spec, staged) -%}
    {%- set partition, columns = hindsight._list_columns(spec.replace_by), hindsight._list_columns(spec.columns) -%}
    {%- set values = hindsight._name_terms(hindsight._get_terms(spec.columns), spec.columns) -%}
    with row_counts as (
        select {{ partition }}, sum(_hs_is_delivered) as _hs_delivered_count,
            sum(1 - _hs_is_delivered) as _hs_stored_count
        from (
            select {{ values }}, 1 as _hs_is_delivered from {{ staged }} as staged_rows
            union all
            select {{ values }}, 0
            from {{ hindsight._get_stored_rows_sql(context, spec) }} as fact_rows
            where {{ hindsight._exists_in(staged, spec.replace_by, 'fact_rows') }}
        ) as all_rows
        group by {{ columns }}
    ),

    changed_partitions as (
        select {{ partition }}, sum(_hs_stored_count) as _hs_row_count
        from row_counts
        group by {{ partition }}
        having count(case when _hs_delivered_count <> _hs_stored_count then 1 end) > 0
    )

    select {{ columns }}, false as _hs_is_deleted, {{ hindsight._get_arrivals().delivered }} as _hs_arrival,
        1 as _hs_row_count, false as _hs_is_stored
    from {{ staged }} as staged_rows
    where {{ hindsight._exists_in('changed_partitions', spec.replace_by, 'staged_rows') }}
    union all
    select {{ hindsight._cast_columns(spec.replace_by, spec.columns, context.dialect) }}, true,
        {{ hindsight._get_arrivals().stored }}, _hs_row_count, true
    from changed_partitions
    where _hs_row_count > 0
{%- endmacro %}

{#
    The source and the condition of a MERGE in which only a partition's delete matches stored rows. The new rows get a
    null join key: with a filter in the condition, an engine may compare each of them with every row of the partition.
#}
{% macro _match_deleted_partitions(spec, rows) %}
    {% set source %}
        (
            select *
                {%- for term in hindsight._get_terms(spec.replace_by) %},
                case when _hs_is_deleted then {{ term }} end as _hs_partition_{{ loop.index }}
                {%- endfor %}
            from {{ rows }} as written_rows
        )
    {% endset %}
    {% set conditions = [] %}
    {% for term in hindsight._get_terms(spec.replace_by, 'DBT_INTERNAL_DEST') %}
        {% do conditions.append(term ~ ' = DBT_INTERNAL_SOURCE._hs_partition_' ~ loop.index) %}
    {% endfor %}
    {{ return([source, conditions | join(' and ')]) }}
{% endmacro %}
