{#
    The dimension as a function of history: the revisions of the keys that meet `key_condition`, in which the row's
    alias is `keyed_rows`. Steps that history's metadata rules out are left out.
#}
{% macro _get_revisions_sql(context, spec, history, key_condition, max_load=none, is_one_row_per_key=false) -%}
    {%- set has_deletes = history.metadata.has_deletes -%}
    {%- set has_inferred_members = history.metadata.has_inferred_members or context.settings.infer_from -%}
    with history_rows as (
        select *
        from ({{ hindsight._get_history_rows_sql(context, history, spec, spec.columns, max_load) }}) as keyed_rows
        where {{ key_condition }}
    ),

    {% if is_one_row_per_key and not has_deletes -%}
    {{ hindsight._get_first_revisions_cte(context, spec) }}
    {%- else -%}
    {%- set has_gaps = has_deletes and context.settings.on_delete != 'ignore' -%}
    {{ hindsight._get_states_ctes(context, spec, history.metadata, has_gaps) }},

    {{ hindsight._get_shown_values_ctes(spec, has_gaps) }},

    {{ hindsight._get_ranges_ctes(spec, has_gaps) }}
    {%- endif %}
    {%- if has_inferred_members %}{{ hindsight._get_inferred_revisions_sql(context, spec, history, key_condition,
        max_load) }}
    {%- else %}

    select {{ hindsight._get_revision_columns(context, spec) }}
    from revision_rows
    {%- endif %}
{%- endmacro %}

{# The dimension's columns, from a row of `revision_rows`. #}
{% macro _get_revision_columns(context, spec, revision_key='_hs_revision_key') -%}
    {%- set dialect, generated = context.dialect, spec.generated -%}
    {%- set end = dialect.add_days.format('_hs_end_at', -1) if context.settings.end_dates == 'inclusive'
        else '_hs_end_at' -%}
    {{ revision_key }} as {{ generated.revision_key.quoted_name }},
        {{ hindsight._list_columns(spec.key + spec.attributes) }},
        {%- for column in spec.previous + spec.current %}
        _hs_added_{{ loop.index }} as {{ column.quoted_name }},
        {%- endfor %}
        cast(_hs_revision_number as {{ dialect.bigint }}) as {{ generated.revision_number.quoted_name }},
        cast({% if spec.is_backdated -%}
            case when _hs_revision_number = 1 then least(_hs_at, {{ hindsight._get_min_valid_from_sql(dialect) }})
                else _hs_at end
        {%- else %}_hs_at{% endif %} as {{ generated.valid_from.cast_type }}) as {{ generated.valid_from.quoted_name }},
        cast(coalesce({{ end }}, {{ hindsight._get_literal(context.settings.open_end, dialect.timestamp) }})
            as {{ generated.valid_to.cast_type }}) as {{ generated.valid_to.quoted_name }},
        _hs_end_at is null as {{ generated.is_current.quoted_name }}
        {%- for name, value in [
            ['is_deleted', '_hs_is_delete'], ['is_inferred', 'false'],
            ['changed_at', hindsight._get_literal(context.started_at, dialect.timestamp)],
        ] if name in generated %},
        {{ value }} as {{ generated[name].quoted_name }}
        {%- endfor %}
{%- endmacro %}

{# `revision_rows` where each key has one live row, which needs no sort. #}
{% macro _get_first_revisions_cte(context, spec) -%}
    revision_rows as (
        select *, {{ 'coalesce(_hs_imported_key, _hs_seq)' if spec.imported_key else '_hs_seq' }} as _hs_revision_key,
            1 as _hs_revision_number, cast(null as {{ context.dialect.timestamp }}) as _hs_end_at,
                false as _hs_is_delete
            {{- ', _hs_imported_key is not null as _hs_is_imported' if spec.imported_key }}
            {%- for column in spec.add_previous + spec.add_current %},
            {{ 'cast(null as {})'.format(column.cast_type) if loop.index <= spec.previous | length
                else column.quoted_name }}
                as _hs_added_{{ loop.index }}
            {%- endfor %}
        from history_rows
    )
{%- endmacro %}

{# `shown_rows`: the live states with the values that a revision starting there would show, and whether one does. #}
{% macro _get_shown_values_ctes(spec, has_gaps) -%}
    {%- set by_key = hindsight._partition_by(spec.key) -%}
    {%- set in_time, latest_first = by_key ~ ' order by _hs_at', by_key ~ ' order by _hs_at desc' -%}
    {%- if has_gaps -%}
    bounded_states as (
        select *,
            lag(_hs_is_delete, 1, true) over ({{ in_time }}) as _hs_follows_gap,
            case when lead(_hs_is_delete) over ({{ in_time }}) then lead(_hs_at) over ({{ in_time }}) end as _hs_gap_at,
            lead(_hs_revision_key) over ({{ in_time }}) as _hs_gap_revision_key
        from state_rows
    ),

    {% endif -%}
    {{ 'compared_rows' if spec.add_previous else 'shown_rows' }} as (
        select {{ hindsight._list_columns(spec.key + spec.track) }},
            {%- for column in spec.overwrite + spec.fixed %}
            first_value({{ column.quoted_name }}) over ({{ in_time if column in spec.fixed else latest_first }})
                as {{ column.quoted_name }},
            {%- endfor %}
            {%- for column in spec.add_current %}
            first_value({{ column.quoted_name }}) over ({{ latest_first }})
                as _hs_added_{{ spec.previous | length + loop.index }},
            {%- endfor %}
            {%- for column in spec.add_previous %}
            lag({{ column.quoted_name }}) over ({{ in_time }}) as _hs_before_{{ loop.index }},
            case when lag(_hs_at) over ({{ in_time }}) is null
                or {{ hindsight._differ_from_previous_row([column], in_time) }}
                then _hs_at end as _hs_changed_at_{{ loop.index }},
            {%- endfor %}
            _hs_at, _hs_revision_key,{{ ' _hs_gap_at, _hs_gap_revision_key,' if has_gaps }}
            {%- if spec.imported_key %}
            _hs_is_imported,
            _hs_is_imported or
            {%- endif %}
            {{ '_hs_follows_gap' if has_gaps else 'lag(_hs_at) over ({}) is null'.format(in_time) }}
                or {{ hindsight._differ_from_previous_row(spec.track, in_time) }} as _hs_opens_revision
        from {{ 'bounded_states' if has_gaps else 'state_rows' }}
        where not _hs_is_delete
    )
    {{- hindsight._get_previous_values_ctes(spec, by_key) if spec.add_previous }}
{%- endmacro %}

{# `shown_rows` from `compared_rows`: a previous value precedes the island of equal values that the row shows. #}
{% macro _get_previous_values_ctes(spec, by_key) -%}
    ,

    island_rows as (
        select *
            {%- for column in spec.add_previous %},
            max(_hs_changed_at_{{ loop.index }})
                over ({{ by_key }}{{ ' order by _hs_at rows unbounded preceding' if column in spec.track }})
                as _hs_island_{{ loop.index }}
            {%- endfor %}
        from compared_rows
    ),

    shown_rows as (
        select *
            {%- for column in spec.add_previous %},
            {% if column in spec.fixed %}cast(null as {{ column.cast_type }}){% else -%}
            first_value(_hs_before_{{ loop.index }})
                over ({{ by_key }}, _hs_island_{{ loop.index }}
                    order by _hs_changed_at_{{ loop.index }} desc nulls last)
            {%- endif %} as _hs_added_{{ loop.index }}
            {%- endfor %}
        from island_rows
    )
{%- endmacro %}

{# `revision_rows`: a row per revision with its end. A delete is a boundary that carries the values that it ended. #}
{% macro _get_ranges_ctes(spec, has_gaps) -%}
    {%- set in_time = hindsight._partition_by(spec.key) ~ ' order by _hs_at' -%}
    boundary_rows as (
        select {{ hindsight._list_columns(spec.key + spec.attributes) }},{{ ' _hs_is_imported,' if spec.imported_key }}
            {%- for column in spec.previous + spec.current %} _hs_added_{{ loop.index }},{% endfor %}
        {%- if has_gaps %}
            _hs_step = 1 as _hs_is_delete,
            case when _hs_step = 0 then _hs_at else _hs_gap_at end as _hs_at,
            case when _hs_step = 0 then _hs_revision_key else _hs_gap_revision_key end as _hs_revision_key
        from shown_rows
        cross join {{ hindsight._get_values_sql('_hs_step', [0, 1]) }} as step_rows
        where case when _hs_step = 0 then _hs_opens_revision else _hs_gap_at is not null end
        {%- else %}
            false as _hs_is_delete, _hs_at, _hs_revision_key
        from shown_rows
        where _hs_opens_revision
        {%- endif %}
    ),

    range_rows as (
        select *, lead(_hs_at) over ({{ in_time }}) as _hs_end_at,
            count(case when {{ 'true' if spec.generated.is_deleted else 'not _hs_is_delete' }} then 1 end)
                over ({{ in_time }} rows unbounded preceding) as _hs_revision_number
        from boundary_rows
    ),

    revision_rows as (
        select * from range_rows{{ ' where not _hs_is_delete' if not spec.generated.is_deleted }}
    )
{%- endmacro %}

{# The final SELECT where keys were inferred: a key's first revision takes over the inferred member's revision key. #}
{% macro _get_inferred_revisions_sql(context, spec, history, key_condition, max_load) -%}
    {%- set key = hindsight._list_columns(spec.key) -%}
    ,

    inferred_keys as (
        select {{ key }}, min(_hs_seq) as _hs_inferred_key
        from ({{ hindsight._get_inferred_keys_sql(context, history, spec.key, max_load) }}) as keyed_rows
        where {{ key_condition }}
        group by {{ key }}
    )

    select {{ hindsight._get_revision_columns(context, spec, 'coalesce(_hs_taken_key, _hs_revision_key)') }}
    from (
        select revision_rows.*,
            case when _hs_revision_number = 1{{ ' and not _hs_is_imported' if spec.imported_key }}
                then _hs_inferred_key end
                as _hs_taken_key
        from revision_rows
        left join inferred_keys on {{ hindsight._are_equal(spec.key, 'inferred_keys', 'revision_rows') }}
    ) as keyed_revisions
    {%- if spec.generated.is_inferred %}
    union all
    select {{ hindsight._get_member_columns(
        context, spec, spec.special_members[-1], {'revision_key': '_hs_inferred_key', 'is_inferred': 'true'},
        has_key=true) }}
    from inferred_keys
    where {{ hindsight._is_missing_from(hindsight._get_live_rows_sql(spec, 'history_rows'), spec.key,
        'inferred_keys') }}
    {%- endif %}
{%- endmacro %}
