{# The ChangeSet of any number of full extracts, in any order against those in history. #}
{% macro _diff_extracts(context, history, schema, delivered, times) %}
    {% set is_packed = context.dialect.can_pack_rows and times.is_stacked %}
    {% if is_packed %}
        {# Stacked extracts repeat most of their rows with only another time. #}
        {% set varying = hindsight._exclude_columns([schema.effective_at], schema.tiebreak) + schema.tiebreak
            + [schema.at] %}
        {% set constant = hindsight._exclude_columns(schema.delivered, varying)
            + hindsight._create_columns([['_hs_kind', context.dialect.text]], context.dialect) + schema.compared[-1:] %}
        {% set staged = adapter.dispatch('pack_rows', 'hindsight')(context, delivered, constant, varying) %}
    {% else %}
        {% set staged = hindsight._create_temporary_table(
            context, 'staged', 'select * from {} as delivered_rows'.format(delivered)) %}
    {% endif %}
    {% set counts = hindsight._validate_staged_rows(context, schema, staged) %}
    {% if counts.has_duplicates %}
        {% set staged = hindsight._cache_rows(context, 'deduplicated',
            'select * from {} as deduplicated_rows'.format(hindsight._deduplicate_extracts(schema, staged))) %}
    {% elif not history.source and not times.is_stacked %}
        {# The first extract has nothing to differ from. #}
        {% set calendar = hindsight._create_temporary_table(
            context, 'calendar', hindsight._get_calendar_sql(context, history, schema, staged)) %}
        {% set dates = hindsight._count_rows(calendar, {'date_count': 'true', 'later_count': '_hs_position > 1'}) %}
        {% if not dates.later_count %}
            {{ return(hindsight._create_change_set(
                staged, schema.delivered, counts, extract_dates=calendar if dates.date_count else none,
                extract_times=[none, times.first_at], is_in_order=true, is_one_row_per_key=true,
            )) }}
        {% endif %}
    {% endif %}
    {{ return(hindsight._compare_extracts(context, history, schema, staged, is_packed and not counts.has_duplicates)) }}
{% endmacro %}

{# One row per key and time: identical rows count once, and the highest tiebreak wins. #}
{% macro _deduplicate_extracts(schema, source) -%}
    ({{ hindsight._get_first_rows_sql(
        source, hindsight._partition_by(schema.key + [schema.at]),
        hindsight._order_descending(hindsight._get_terms(schema.tiebreak + [schema.at])),
        hindsight._list_columns(schema.delivered) ~ ', _hs_kind, _hs_at, _hs_deleted_at',
    ) }})
{%- endmacro %}

{# `extracts` has one row per key and time, and `_hs_state_id` if it is packed. #}
{% macro _compare_extracts(context, history, schema, extracts, is_packed=false) %}
    {% set calendar = hindsight._create_temporary_table(
        context, 'calendar', hindsight._get_calendar_sql(context, history, schema, extracts)) %}
    {% set changes = hindsight._create_temporary_table(
        context, 'changes', hindsight._get_extract_changes_sql(context, history, schema, extracts, calendar,
            is_packed)) %}
    {% set new_dates = '(select * from {} where not is_stored)'.format(calendar) %}
    {% set counts = hindsight._count_rows(
        changes,
        dict(hindsight._get_change_conditions(),
            removed_count='_hs_is_removed', dropped_count='_hs_is_dropped', corrected_count='_hs_is_correction'),
        {'new_date_count': 'select count(*) from {} as new_dates'.format(new_dates)},
    ) %}
    {% if counts.dropped_count and hindsight._calls_macro(context.node, 'is_incremental') %}
        {% set complete_extracts = hindsight._exclude_partial_extracts(context, schema, extracts, changes) %}
        {% if complete_extracts %}
            {{ return(hindsight._compare_extracts(context, history, schema, complete_extracts, is_packed)) }}
        {% endif %}
    {% endif %}
    {% if counts.removed_count %}
        {% do hindsight._validate_extract_deletes(context, schema, extracts, calendar, changes) %}
    {% endif %}
    {% if counts.dropped_count and not hindsight._is_listed_in_var(context, 'hindsight_allow_deletes') %}
        {% do hindsight._reject_rows(context, changes, schema.key + [dict(schema.at, name='extract')],
            'an extract was delivered again without {} of its keys:'.format(counts.dropped_count),
            ('deliver each extract whole. If those keys were missing on that date, run once with '
            ~ '--vars {}.').format(hindsight._format_mapping({'hindsight_allow_deletes': '[' ~ context.name ~ ']'})),
                '_hs_is_dropped') %}
    {% endif %}
    {% if counts.corrected_count and context.settings.on_conflict != 'replace' %}
        {% do hindsight._validate_conflicts(
            context, schema, hindsight._get_extract_conflicts_sql(context, history, schema, changes)) %}
    {% endif %}
    {{ return(hindsight._create_change_set(
        changes, schema.columns, counts, extract_dates=new_dates if counts.new_date_count else none,
        extract_times=hindsight._fetch_last_extract_times(context, new_dates) if context.settings.expected_change_every
            else none,
    )) }}
{% endmacro %}

{# Every extract of the delivered scopes, stored or delivered, beside its neighbours. `_hs_group` numbers them all. #}
{% macro _get_calendar_sql(context, history, schema, extracts) -%}
    {%- set columns = hindsight._list_columns(schema.scope + [schema.at]) -%}
    {%- set in_time = hindsight._partition_by(schema.scope) ~ ' order by _hs_at' -%}
    with delivered_dates as (
        {%- if schema.effective_at %}
        select distinct {{ columns }} from {{ extracts }} as extract_rows
        {%- else %}
        select {{ hindsight._get_run_time_sql(context) }} as _hs_at
        {%- endif %}
    ),

    all_dates as (
        select {{ columns }}, 1 as delivered_count, 0 as stored_count from delivered_dates
        {%- if history.source %}
        union all
        select {{ columns }}, 0, 1
        from ({{ hindsight._get_extracts_sql(context, history, schema.scope) }}) as stored_dates
        {%- if schema.scope %}
        where {{ hindsight._exists_in('delivered_dates', schema.scope, 'stored_dates') }}
        {%- endif %}
        {%- endif %}
    ),

    date_rows as (
        select {{ columns }}, max(delivered_count) = 1 as is_delivered, max(stored_count) = 1 as is_stored
        from all_dates
        group by {{ columns }}
    )

    select *,
        lag(is_delivered, 1, false) over ({{ in_time }}) as follows_delivered,
        lag(not is_stored, 1, false) over ({{ in_time }}) as follows_new,
        row_number() over ({{ in_time }}) as _hs_position,
        row_number() over (order by {{ hindsight._get_terms([schema.at] + schema.scope) | join(', ') }}) as _hs_group,
        lag(_hs_at) over ({{ in_time }}) as previous_at,
        lead(_hs_at) over ({{ in_time }}) as next_at
    from date_rows
{%- endmacro %}

{% macro _fetch_last_extract_times(context, new_dates) %}
    {% set query %}
        select {{ context.dialect.timestamp_text.format('previous_at') }},
            {{ context.dialect.timestamp_text.format('_hs_at') }}
        from {{ new_dates }} as new_dates
        where next_at is null
        order by _hs_group desc
        limit 1
    {% endset %}
    {% set rows = hindsight._fetch_rows(query) %}
    {{ return(rows[0] | list if rows else none) }}
{% endmacro %}

{#
    An arrival filter returns the last rows of a stored extract again. This gives `extracts` without those whose only
    difference from history is that they lack keys, or none if there are none.
#}
{% macro _exclude_partial_extracts(context, schema, extracts, changes) %}
    {% set columns = schema.scope + [schema.at] %}
    {% set partial_dates -%}
        (
            select {{ hindsight._list_columns(columns) }}
            from {{ changes }}
            group by {{ hindsight._list_columns(columns) }}
            having count(case when _hs_is_dropped then 1 end) > 0 and count(case when _hs_is_restated then 1 end) = 0
        )
    {%- endset %}
    {% set complete_extracts -%}
        (select * from {{ extracts }} as extract_rows
            where {{ hindsight._is_missing_from(partial_dates, columns, 'extract_rows') }})
    {%- endset %}
    {{ return(complete_extracts if hindsight._has_rows(partial_dates) else none) }}
{% endmacro %}

{# The keys that were live before an extract are those that it removes and those that it keeps. #}
{% macro _validate_extract_deletes(context, schema, extracts, calendar, changes) %}
    {% set columns = schema.scope + [schema.at] %}
    {% set listed = hindsight._list_columns(columns) %}
    {% set counts_query %}
        select calendar_rows._hs_group, removed_count, coalesce(delivered_count, 0) - added_count + removed_count
            as live_count,
            {% if schema.effective_at -%}
            'the extract of ' || {{ context.dialect.timestamp_text.format('calendar_rows._hs_at') }}
            {%- else %}'the sample'{% endif %} as label,
            {{ 'false' if schema.effective_at else 'delivered_count is null' }} as is_empty
        from {{ calendar }} as calendar_rows
        join (
            select {{ listed }}, count(case when _hs_is_removed then 1 end) as removed_count,
                count(case when _hs_is_added then 1 end) as added_count
            from {{ changes }}
            group by {{ listed }}
        ) as turnover_rows on {{ hindsight._are_equal(columns, 'turnover_rows', 'calendar_rows') }}
        left join (
            select {{ listed }}, count(case when coalesce(_hs_deleted_at > _hs_at, true) then 1 end) as delivered_count
            from {{ extracts }} as extract_rows
            group by {{ listed }}
        ) as extract_sizes on {{ hindsight._are_equal(columns, 'extract_sizes', 'calendar_rows') }}
    {% endset %}
    {% set removed -%}
        (
            select change_rows.*, calendar_rows._hs_group
            from {{ changes }} as change_rows
            join {{ calendar }} as calendar_rows on {{ hindsight._are_equal(columns, 'calendar_rows', 'change_rows') }}
            where _hs_is_removed
        )
    {%- endset %}
    {% do hindsight._validate_delete_share(context, schema.key, counts_query, removed) %}
{% endmacro %}

{#
    The corrections among `changes`, as _validate_conflicts reads them. One is redelivered if a row with its values was
    the key's state on that date after some earlier load.
#}
{% macro _get_extract_conflicts_sql(context, history, schema, changes) -%}
    {%- set corrections = '(select * from {} where _hs_is_correction and not _hs_outranks_stored)'.format(changes) -%}
    {%- set by_correction = hindsight._partition_by(schema.key, ['_hs_extract_at']) -%}
    (
        select {{ hindsight._list_columns(schema.key + schema.tiebreak) }},
            {%- for column in hindsight._exclude_columns([schema.effective_at] | select | list, schema.tiebreak) %}
            _hs_extract_at as {{ column.quoted_name }},
            {%- endfor %}
            'conflict' as _hs_action,
            _hs_is_equal and coalesce(_hs_overruled_load > greatest(_hs_load, _hs_extract_load),
                true) as _hs_is_redelivered
        from (
            select *, min(_hs_load) over (
                {{ by_correction }} order by _hs_at desc, _hs_load desc, _hs_seq desc
                rows between unbounded preceding and 1 preceding
            ) as _hs_overruled_load
            from (
                select {{ hindsight._list_columns(schema.key + schema.tiebreak, 'correction_rows') }},
                    correction_rows._hs_at as _hs_extract_at, stored_dates._hs_load as _hs_extract_load,
                    stored_rows._hs_at, stored_rows._hs_load, stored_rows._hs_seq,
                    stored_rows._hs_kind = 'row'
                        and not {{ hindsight._are_distinct(schema.compared, 'stored_rows', 'correction_rows') }}
                        as _hs_is_equal
                from {{ corrections }} as correction_rows
                join ({{ hindsight._get_extracts_sql(context, history, schema.scope) }}) as stored_dates
                    on {{ hindsight._are_equal(schema.scope + [schema.at], 'stored_dates', 'correction_rows') }}
                join ({{ hindsight._get_history_rows_sql(context, history, schema, schema.delivered) }}) as stored_rows
                    on {{ hindsight._are_equal(schema.key, 'stored_rows', 'correction_rows') }}
                        and stored_rows._hs_at <= correction_rows._hs_at
                where not stored_rows._hs_is_retracted
            ) as earlier_rows
        ) as earlier_states
    )
{%- endmacro %}
