{#
    The ExtractTimes record, from one query: where a load's extracts lie against each other and against history.

    first_at       The earliest delivered time as text, or none if no row has one.
    previous_at    The time of the last stored extract as text, or none.
    is_stacked     The load has several times.
    is_after_rows  It has one time, after every stored row and extract.
    is_after_deletes, is_last_extract    That time is after every stored `deleted_at`; it is that of the last extract.
#}
{% macro _fetch_extract_times(context, history, schema, delivered) %}
    {% set to_text, run_time = context.dialect.timestamp_text, none if schema.effective_at
        else hindsight._get_run_time_sql(context) %}
    {% set query %}
        select {{ to_text.format('first_at') }} as first_at, first_at < last_at as is_stacked
            {%- if history.source %},
            {{ to_text.format('latest_extracted_at') }} as previous_at,
            first_at = last_at and coalesce(first_at > latest_at, true) as is_after_rows,
            coalesce(first_at > latest_deleted_at, true) as is_after_deletes,
            first_at = last_at and first_at = latest_extracted_at and first_at = latest_at as is_last_extract
            {%- endif %}
        from (
            {%- if run_time %}
            select {{ run_time }} as first_at, {{ run_time }} as last_at
            {%- else %}
            select min(_hs_at) as first_at, max(_hs_at) as last_at from {{ delivered }} as delivered_rows
            {%- endif %}
        ) as delivered_times
        {%- if history.source %}
        cross join ({{ hindsight._get_latest_times_sql(history) }}) as stored_times
        {%- endif %}
    {% endset %}
    {% set names = ['first_at', 'is_stacked', 'previous_at', 'is_after_rows', 'is_after_deletes', 'is_last_extract'] %}
    {% set times = dict(zip(names, hindsight._fetch_rows(query)[0] | list + [none] * 4)) %}
    {% if run_time and history.source
        and not (times.is_after_rows or times.is_last_extract or var('hindsight_now', none)) %}
        {% do hindsight._raise_error(context,
            'history has rows dated after this sample, {} UTC, so the sample would not be current.'.format(
                times.first_at),
            'check the clock and the time zone of those rows, and run again once that time has passed. '
            ~ 'To date a sample yourself, set the var `hindsight_now`.') %}
    {% endif %}
    {{ return(times) }}
{% endmacro %}

{#
    The ChangeSet of one extract that nothing in history follows: its differences from `latest_rows`, which has the
    key, the compared columns and `_hs_deleted_at` of each key's latest row. None if it replaces the last extract.
#}
{% macro _diff_latest_extract(context, schema, delivered, latest_rows, times) %}
    {% set at = hindsight._get_literal(times.first_at, context.dialect.timestamp) %}
    {% set staged = hindsight._create_temporary_table(
        context, 'staged', hindsight._get_extract_differences_sql(schema, delivered, latest_rows, at)) %}
    {% set new_rows = "(select * from {} where _hs_kind = 'row')".format(staged) %}
    {% set old_rows = "(select * from {} where _hs_kind = 'gone')".format(staged) %}
    {% set tombstones = '(select * from {} as old_rows where not {})'.format(
        old_rows, hindsight._exists_in(new_rows, schema.key, 'old_rows')) %}
    {# A known key with a new row and no old one was also delivered with its stored values. #}
    {% set ties -%}
        (
            select * from {{ new_rows }} as new_rows
            where {{ hindsight._is_missing_from(old_rows, schema.key, 'new_rows') }}
                and {{ hindsight._exists_in(latest_rows, schema.key, 'new_rows') }}
        )
    {%- endset %}
    {% set counts = hindsight._validate_staged_rows(context, schema, new_rows, {'other_time_count': '_hs_at <> ' ~ at},
        {
        'tie_count': 'select count(*) from {} as tied_rows'.format(ties),
        'tombstone_count': 'select count(*) from {} as tombstone_rows'.format(tombstones),
    }) %}
    {% if counts.other_time_count %}
        {% do hindsight._raise_error(context, 'the extract changed its date while it was being read.',
            'run the model again.') %}
    {% elif counts.tie_count %}
        {% do hindsight._reject_ties(context, schema, ties) %}
    {% elif times.is_last_extract %}
        {{ return(none if counts.row_count or counts.tombstone_count else hindsight._create_change_set()) }}
    {% elif counts.tombstone_count or counts.delete_count %}
        {% do hindsight._validate_latest_extract_deletes(context, schema, new_rows, old_rows, latest_rows, times,
            counts) %}
    {% endif %}
    {% set columns = hindsight._list_columns(schema.delivered) %}
    {% set changes -%}
        (
            select {{ columns }}, _hs_kind, _hs_at, _hs_deleted_at
            from {{ hindsight._deduplicate_extracts(schema, new_rows) if counts.has_duplicates else new_rows }}
                as new_rows
            {%- if counts.tombstone_count %}
            union all
            select {{ columns }}, _hs_kind, _hs_at, _hs_at from {{ tombstones }} as tombstone_rows
            {%- endif %}
        )
    {%- endset %}
    {{ return(hindsight._create_change_set(
        changes, schema.delivered,
        dict(counts, row_count=counts.key_count + counts.tombstone_count, delete_count=counts.delete_count
            + counts.tombstone_count),
        extract_dates='(select {} as _hs_at)'.format(at), extract_times=[times.previous_at, times.first_at],
        is_in_order=times.is_after_deletes, is_one_row_per_key=true,
    )) }}
{% endmacro %}

{# The delivered rows that differ from their key's latest row, and as 'gone', each latest row that was not delivered. #}
{% macro _get_extract_differences_sql(schema, delivered, latest_rows, at) -%}
    select
        {%- for column in schema.delivered %}
        {{ ('coalesce(delivered_rows.{0}, latest_rows.{0})' if column in schema.key else 'delivered_rows.{0}').format(
            column.quoted_name) }}
            as {{ column.quoted_name }},
        {%- endfor %}
        coalesce(delivered_rows._hs_kind, 'gone') as _hs_kind,
        case when delivered_rows._hs_kind is null then {{ at }} else delivered_rows._hs_at end as _hs_at,
        coalesce(delivered_rows._hs_deleted_at, latest_rows._hs_deleted_at) as _hs_deleted_at
    from {{ delivered }} as delivered_rows
    full join {{ latest_rows }} as latest_rows
        on {{ hindsight._are_equal(schema.key, 'latest_rows', 'delivered_rows') }}
            and {{ hindsight._are_identical(schema.compared, 'latest_rows', 'delivered_rows') }}
    where delivered_rows._hs_kind is null or latest_rows.{{ schema.key[0].quoted_name }} is null
        {{- ' or delivered_rows._hs_at is distinct from ' ~ at if schema.effective_at }}
{%- endmacro %}

{# Each key's latest row, unless that is a tombstone. Only the keys and times are sorted. #}
{% macro _get_latest_history_rows_sql(context, history, schema) -%}
    {%- set rows = '(select * from ({}) as history_rows where not _hs_is_retracted)'.format(
        hindsight._get_history_rows_sql(context, history, schema, schema.delivered)) -%}
    (
        select *
        from {{ rows }} as history_rows
        where _hs_kind = 'row' and _hs_seq in ({{ hindsight._get_first_rows_sql(
            rows, hindsight._partition_by(schema.key), '_hs_at desc, ' ~ hindsight._get_precedence(schema),
            '_hs_seq') }})
    )
{%- endmacro %}

{% macro _validate_latest_extract_deletes(context, schema, new_rows, old_rows, latest_rows, times, counts) %}
    {% set is_live = 'coalesce(_hs_deleted_at > {}, true)'.format(
        hindsight._get_literal(times.first_at, context.dialect.timestamp)) %}
    {% set removed -%}
        (
            select *, 0 as _hs_group
            from {{ old_rows }} as old_rows
            where {{ is_live }}
                and {{ hindsight._is_missing_from('(select * from {} as new_rows where {})'.format(new_rows, is_live),
                    schema.key, 'old_rows') }}
        )
    {%- endset %}
    {% set counts_query %}
        select 0 as _hs_group, removed_count, live_count,
            {{ hindsight._quote_text('the extract of ' ~ times.first_at if schema.effective_at else 'the sample') }}
                as label,
            {{ 'false' if schema.effective_at or counts.row_count else 'removed_count >= live_count' }} as is_empty
        from (select count(*) as removed_count from {{ removed }} as removed_rows) as removed_counts
        cross join (select count(*) as live_count from {{ latest_rows }} as latest_rows where {{ is_live }})
            as live_counts
    {% endset %}
    {% do hindsight._validate_delete_share(context, schema.key, counts_query, removed) %}
{% endmacro %}
