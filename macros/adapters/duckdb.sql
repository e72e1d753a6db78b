{# `single_row` is a VALUES list because a UNION ALL with a SELECT that has no table is written by one thread. #}
{% macro duckdb__get_dialect(relation) %}
    {# A profile that opens only local files has only DuckDB's own catalogs, so it needs no query. #}
    {% set is_plain = dbt_version.startswith('1.') and not modules.re.search(
        "(^|')\\w\\w+:|'type': '", (target.get('path') or '') ~ target.get('attach')) %}
    {{ return(dict({
        'is_tested': true,
        'text': 'VARCHAR',
        'bigint': 'BIGINT',
        'double': 'DOUBLE',
        'date': 'DATE',
        'boolean': 'BOOLEAN',
        'timestamp': 'TIMESTAMP',
        'decimal': 'DECIMAL({},{})',
        'stored_types': [['^ENUM\\(.*\\)$', 'VARCHAR'], ['^"NULL"$', 'INTEGER'], ['^TIMESTAMP_M?S$', 'TIMESTAMP']],
        'inexact_types': 'INTERVAL|^JSON$',
        'single_precision_types': '^FLOAT$',
        'nanosecond_types': '^TIMESTAMP_NS$',
        'unsigned_types': '^U',
        'integer_digits': {
            'tinyint': 3, 'smallint': 5, 'integer': 10, 'bigint': 19, 'hugeint': 39,
            'utinyint': 3, 'usmallint': 5, 'uinteger': 10, 'ubigint': 20, 'uhugeint': 39,
        },
        'has_temporary_tables': true,
        'has_cheap_statements': true,
        'can_swap_tables': true,
        'row_position': 'rowid',
        'can_pack_rows': true,
        'to_utc': 'make_timestamp(epoch_us({}))',
        'snapshot_to_utc': 'make_timestamp(epoch_us(cast({} as timestamptz)))',
        'current_utc': 'make_timestamp(epoch_us(current_timestamp))',
        'add_milliseconds': '({} + to_milliseconds({}))',
        'uncollated': 'cast(row({}) as struct(value varchar)).value',
        'single_row': '(values (1)) as single_row',
        'databases_sql': 'select database_name from duckdb_databases()',
    }, **({} if is_plain else hindsight._get_duckdb_variant(relation)))) }}
{% endmacro %}

{% macro duckdb__describe_table(relation) %}
    {{ return(hindsight._fetch_rows('describe select * from ' ~ relation)) }}
{% endmacro %}

{% macro duckdb__describe_query(sql) %}
    {{ return(hindsight._fetch_rows('describe select * from (\n' ~ sql ~ '\n)')) }}
{% endmacro %}

{% macro duckdb__get_view_definition(relation) %}
    {{ return(hindsight.default__get_view_definition(relation, 'system')) }}
{% endmacro %}

{% macro duckdb__get_common_nested_type(stored, delivered) %}
    {% if 'STRUCT(' not in stored.data_type or 'STRUCT(' not in delivered.data_type %}
        {{ return(none) }}
    {% endif %}
    {% set query %}
        select cast(null as {{ stored.data_type }}) union all select cast(null as {{ delivered.data_type }})
    {% endset %}
    {{ return(hindsight.duckdb__describe_query(query)[0][1]) }}
{% endmacro %}

{% macro duckdb__create_temporary_table(context, name, sql) %}
    {% if not context.dialect.has_temporary_tables %}
        {{ return(hindsight.default__create_temporary_table(context, name, sql)) }}
    {% endif %}
    {% do hindsight._execute(
        context, 'create or replace temporary table hindsight_{} as\n{}'.format(name, sql | trim)) %}
    {{ return('hindsight_' ~ name) }}
{% endmacro %}

{# They go with the connection, which dbt closes after each node. #}
{% macro duckdb__drop_temporary_tables(tables) %}
    {% do hindsight.default__drop_temporary_tables(tables) if not tables[0].startswith('hindsight_') %}
{% endmacro %}

{# A table with constraints cannot always be renamed, so one under a contract is built in place. #}
{% macro duckdb__build_model_table(context, sql, columns) %}
    {% if config.get('contract').enforced %}
        {% do hindsight._drop_relation(context, context.relation) %}
        {% do hindsight._execute_model_ddl(context, get_create_table_as_sql(false, context.relation, sql)) %}
        {% do adapter.cache_added(context.relation) %}
    {% else %}
        {% do hindsight.default__build_model_table(context, sql, columns) %}
    {% endif %}
{% endmacro %}

{# ALTER rejects a table that has indexes, so they are dropped first and created again. #}
{% macro duckdb__alter_columns(context, relation, alteration) %}
    {% if alteration.changed and context.dialect.catalog_type == 'ducklake' %}
        {{ return(hindsight._rewrite_columns(context, relation, alteration)) }}
    {% endif %}
    {% set query %}
        select index_name
        from duckdb_indexes()
        where database_name = {{ hindsight._quote_text(relation.database) }}
            and schema_name = {{ hindsight._quote_text(relation.schema) }}
            and table_name = {{ hindsight._quote_text(relation.identifier) }}
    {% endset %}
    {% set indexes = hindsight._fetch_rows(query) %}
    {% for index in indexes %}
        {% do hindsight._execute(context, 'drop index ' ~ relation.replace_path(identifier=index[0])) %}
    {% endfor %}
    {% if indexes %}
        {% do adapter.commit() %}
    {% endif %}
    {% do hindsight.default__alter_columns(context, relation, alteration) %}
    {% if indexes and context.is_model %}
        {% do create_indexes(relation) %}
    {% endif %}
{% endmacro %}

{# Before 1.5.2, the optimizer's rewrite of this filter can swap partition columns. Later ones fold the CASE away. #}
{% macro duckdb__is_first_row(rank) %}
    {{ return("case when version() in ('v1.5.0', 'v1.5.1') then coalesce({0}, 0) else {0} end = 1".format(rank)) }}
{% endmacro %}

{# For EXISTS, DuckDB 1.5 copies every outer row into memory, and skips no block of its table. #}
{% macro duckdb__get_semi_join_condition(source, source_terms, terms) -%}
    ({{ terms | join(' is not null and ') }} is not null and ({{ terms | join(', ') }}) in (
        select {{ source_terms | join(', ') }}
        from {{ source }} as other_rows
        where {{ source_terms | join(' is not null and ') }} is not null
    ))
{%- endmacro %}

{# An integer's bit in the 64-bit word with the index `id >> 6`. #}
{% macro _get_bit_sql(id) -%}
    1::ubigint << ({{ id }} & 63)::ubigint
{%- endmacro %}

{# Ids mostly come in runs, so 64 neighbouring values share one group, as its bits. #}
{% macro duckdb__get_distinct_count_sql(source, columns) -%}
    {%- set id = (columns | selectattr('data_type', 'in', ['INTEGER', 'BIGINT']) | list or [none])[-1] -%}
    select cast(coalesce(sum(bit_count(bits)), 0) as bigint)
    from (
        select bit_or({{ hindsight._get_bit_sql(id.quoted_name) if id else 1 }}) as bits
        from {{ source }}
        group by
            {%- for column in columns %}
            {{ column.comparison.format(column.quoted_name) }}{{ ' >> 6' if column == id }},
            {%- endfor %}
    )
{%- endmacro %}

{# Sets of dense ids are subtracted as bitmaps, in a quarter of a join's time. Sparse ids would take longer that way. #}
{% macro duckdb__plan_missing_values(source, other, columns) %}
    {% set query %}
        select (max({{ columns[0].quoted_name }}) >> 4) - (min({{ columns[0].quoted_name }}) >> 4) < count(*)
        from {{ source }}
    {% endset %}
    {% set is_dense = columns | map(attribute='data_type') | list in [['INTEGER'], ['BIGINT']]
        and hindsight._fetch_rows(query)[0][0] %}
    {{ return(hindsight._get_missing_ids_sql(source, other, columns[0]) if is_dense
        else hindsight.default__plan_missing_values(source, other, columns)) }}
{% endmacro %}

{% macro _get_missing_ids_sql(source, other, column) -%}
    {%- set id, bit = column.quoted_name, hindsight._get_bit_sql(column.quoted_name) -%}
    select cast(word_index * 64 + bit_index as {{ column.cast_type }}) as {{ id }}
    from (
        select word_index, bit_or(source_bit) & ~coalesce(bit_or(other_bit), 0) as bits
        from (
            select {{ id }} >> 6 as word_index, {{ bit }} as source_bit, null as other_bit
            from {{ source }}
            union all
            select {{ id }} >> 6, null, {{ bit }} from {{ other }}
        )
        group by word_index
        having bits <> 0
    ), range(64) as bit_indexes (bit_index)
    where (bits >> bit_index::ubigint) & 1 = 1
{%- endmacro %}

{# Stores the rows of `source` that differ only in `varying` once, and returns them all again, with `_hs_state_id`. #}
{% macro duckdb__pack_rows(context, source, constant, varying) %}
    {% set query %}
        select
            {%- for column in constant %}
            {{ ('{}' if column.comparison == '{}' else 'first({})').format(column.quoted_name) }}
                as {{ column.quoted_name }},
            {%- endfor %}
            list(struct_pack({{ varying | map(attribute='quoted_name') | join(', ') }})) as _hs_occurrences
        from {{ source }} as unpacked
        group by
            {%- for column in constant %}
            {{ column.comparison.format('unpacked.' ~ column.quoted_name) }},
            {%- endfor %}
    {% endset %}
    {% set packed = hindsight.duckdb__create_temporary_table(context, 'packed', query) %}
    {% set unpacked -%}
        (
            select {{ constant | map(attribute='quoted_name') | join(', ') }}, _hs_state_id,
                {%- for column in varying %}
                _hs_occurrence.{{ column.quoted_name }},
                {%- endfor %}
            from (
                select *, unnest(_hs_occurrences) as _hs_occurrence
                from (select *, row_number() over () as _hs_state_id from {{ packed }})
            )
        )
    {%- endset %}
    {{ return(unpacked) }}
{% endmacro %}

{# The planner takes packed rows for few, and would hold them all in memory to join them. coalesce() keeps a filter. #}
{% macro duckdb__get_packed_rows_filter_sql(terms, other) -%}
    coalesce(row({{ terms | join(', ') }}) in (select row({{ terms | join(', ') }}) from {{ other }}), false)
{%- endmacro %}

{# The position in a temporary table numbers many rows without a sort. #}
{% macro duckdb__get_numbered_rows_sql(source, order_by, row_count) -%}
    {%- if row_count and row_count > 20000 and source.startswith('hindsight_') -%}
    select *, rowid - (select min(rowid) from {{ source }}) + 1 as _hs_row_number from {{ source }}
    {%- else -%}
    {{ hindsight.default__get_numbered_rows_sql(source, order_by, row_count) }}
    {%- endif -%}
{%- endmacro %}
