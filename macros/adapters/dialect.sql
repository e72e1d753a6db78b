{#
    The Dialect record: what differs between engines and needs no statement. `{}` stands for an expression.

    is_tested               The test suite passes on this engine. Models warn if not.
    text ... decimal        Type names, spelled as describe_table gives them.
    type_categories         [category, pattern] pairs for lower-case type names. Other types are 'other'.
    stored_types            [pattern, replacement] pairs from a query's type to the type that a table gives it.
    cast_types              [pattern, replacement] pairs from a stored type to the type that CAST accepts.
    unstorable_types        A pattern for the types that a table would round, or that CAST rejects.
    inexact_types           A pattern for the 'other' types whose equality is missing or inexact.
    inexact_comparison      The form in which those are compared.
    other_join_condition    The form of a join's IS NOT DISTINCT FROM for the 'other' types.
    unpartitionable_types   A pattern for the types that PARTITION BY takes only as text.
    single_precision_types, nanosecond_types, unsigned_types    Patterns for those types.
    integer_digits          The decimal digits of each integer type.
    max_precision           The most digits of a decimal.
    max_name_bytes          The longest table name.
    reserved_names          Lower-case names that a model's columns cannot have.
    folds_to_upper_case     An unquoted identifier means its upper-case form.
    has_temporary_tables    A temporary table is private to the connection, and keeps a query's types.
    has_cheap_statements    Storing a small intermediate result costs less than computing it twice.
    needs_literal_bounds    A scan skips blocks only for a literal, not for the values of a join or a subquery.
    can_swap_tables         A table can be renamed over another atomically, without breaking the views on it.
    has_multi_action_merge  One MERGE may both update and delete.
    row_position            A pseudocolumn with each row's position, which has no gaps in a new table. Optional.
    can_pack_rows           The adapter has pack_rows and get_packed_rows_filter_sql.
    to_utc, from_utc        Between a time with a zone and a plain timestamp in UTC.
    snapshot_to_utc         From a plain timestamp that a dbt snapshot took from the clock.
    current_utc             The current time as a plain timestamp in UTC.
    add_days, add_milliseconds, start_of_week    Timestamp arithmetic. Weeks start on Monday.
    timestamp_text          A timestamp as ISO text with its microseconds.
    as_text                 A value of any type, for printing.
    has_nanoseconds         Whether a time has digits below the microsecond.
    uncollated              Text that compares exactly, whatever its collation.
    fold_text               Text in lower case, without outer spaces, tabs and no-break spaces.
    json_field              A field of the JSON in a text column.
    single_row              A relation with one row, to select constants from.
    databases_sql           A query of the databases that the connection reaches.
    type_cache              The types that _create_columns has classified. dbt 2 compiles a pattern at every match.
#}
{% macro _get_dialect(relation=none) %}
    {{ return(dict({
        'is_tested': false,
        'text': 'varchar',
        'bigint': 'bigint',
        'double': 'double',
        'date': 'date',
        'boolean': 'boolean',
        'timestamp': 'timestamp(6)',
        'decimal': 'decimal({},{})',
        'type_categories': [
            ['integer', '(u?(tiny|small|big|huge)int|u?integer)$'],
            ['decimal', '(decimal|numeric)(\\(.*\\))?$'],
            ['float', '(real|float|double|double precision)$'],
            ['text', '(text|varchar|character varying|character|bpchar)(\\(\\d+\\))?$'],
            ['boolean', 'boolean$'],
            ['date', 'date$'],
            ['timestamp', 'timestamp(_ns|\\(\\d+\\))?( without time zone)?$'],
            ['zoned', 'timestamp(\\(\\d+\\))? with time zone$'],
        ],
        'stored_types': [],
        'cast_types': [],
        'unstorable_types': none,
        'inexact_types': none,
        'inexact_comparison': 'cast({} as varchar)',
        'other_join_condition': '{}',
        'unpartitionable_types': none,
        'single_precision_types': '^real$',
        'nanosecond_types': none,
        'unsigned_types': none,
        'integer_digits': {'tinyint': 3, 'smallint': 5, 'integer': 10, 'bigint': 19},
        'max_precision': 38,
        'max_name_bytes': 255,
        'reserved_names': [],
        'folds_to_upper_case': false,
        'has_temporary_tables': false,
        'has_cheap_statements': false,
        'needs_literal_bounds': false,
        'can_swap_tables': false,
        'has_multi_action_merge': true,
        'row_position': none,
        'can_pack_rows': false,
        'to_utc': "timezone('UTC', {})",
        'from_utc': "timezone('UTC', {})",
        'snapshot_to_utc': '{}',
        'current_utc': "timezone('UTC', current_timestamp)",
        'add_days': "({} + ({}) * interval '1' day)",
        'add_milliseconds': "({} + ({}) * interval '0.001' second)",
        'start_of_week': "date_trunc('week', {})",
        'timestamp_text': 'cast({} as varchar)',
        'as_text': 'cast({} as varchar)',
        'has_nanoseconds': '{0} <> cast({0} as timestamp(6))',
        'uncollated': '{}',
        'fold_text': "lower(trim(both ' \t\u00a0' from {}))",
        'json_field': "(cast({} as json) ->> '{}')",
        'single_row': '(select 1 as _hs_one) as single_row',
        'databases_sql': 'select current_database()',
        'type_cache': {},
    }, **adapter.dispatch('get_dialect', 'hindsight')(relation))) }}
{% endmacro %}

{% macro default__get_dialect(relation) %}
    {{ return({'text': dbt.type_string(), 'timestamp': dbt.type_timestamp()}) }}
{% endmacro %}
