macros:
  - name: is_incremental
    description: "{{ doc('hindsight_is_incremental') }}"

  - name: current
    description: "{{ doc('hindsight_current') }}"
    arguments:
      - name: relation
        type: relation
        description: A `ref()` to a hindsight dimension.

  - name: as_of
    description: "{{ doc('hindsight_as_of') }}"
    arguments:
      - name: relation
        type: relation
        description: A `ref()` to a hindsight dimension.
      - name: at
        type: string
        description: "An ISO date or time, or a SQL expression that gives one. A time with no zone is UTC."
      - name: known_at
        type: optional[string]
        description: "A time in the same form, after which loads are left out. By default all loads count."

  - name: expand_periods
    description: "{{ doc('hindsight_expand_periods') }}"
    arguments:
      - name: dim
        type: relation
        description: A `ref()` to a hindsight dimension.
      - name: every
        type: string
        description: "`'day'`, `'week'`, `'month'`, `'quarter'` or `'year'`. Weeks start on Monday."
      - name: start
        type: string
        description: "A day in the first period: an ISO date, or a SQL expression that gives one."
      - name: end
        type: string
        description: "A day in the last period, in the same form. The range has at most 100,000 days."

  - name: get_changes
    description: "{{ doc('hindsight_get_changes') }}"
    arguments:
      - name: dim
        type: relation
        description: A `ref()` to a hindsight dimension.
      - name: since_load
        type: optional[int]
        description: "A `load_number` of `hindsight.loads`. The result covers the loads after it; by default, only the last load."

  - name: history
    description: "{{ doc('hindsight_history') }}"
    arguments:
      - name: relation
        type: relation
        description: "A `ref()` to a hindsight dimension, or `this` inside one."

  - name: loads
    description: "{{ doc('hindsight_loads') }}"
    arguments:
      - name: relation
        type: relation
        description: A `ref()` to a hindsight dimension or fact.

  - name: unresolved
    description: "{{ doc('hindsight_unresolved') }}"
    arguments:
      - name: relation
        type: relation
        description: A `ref()` to a hindsight fact.

  - name: held
    description: "{{ doc('hindsight_held') }}"
    arguments:
      - name: relation
        type: relation
        description: A `ref()` to a hindsight fact.

  - name: repairs
    description: "{{ doc('hindsight_repairs') }}"
    arguments:
      - name: relation
        type: relation
        description: A `ref()` to a hindsight fact.

  - name: latest
    description: "{{ doc('hindsight_latest') }}"
    arguments:
      - name: relation
        type: relation
        description: A `ref()` or `source()` to any table or view.
      - name: key
        type: list[column]
        description: The column or columns to return one row for.
      - name: order_by
        type: list[column]
        description: "The column or columns that rank a key's rows. Give names, with no `desc`."

  - name: with_unknown
    description: "{{ doc('hindsight_with_unknown') }}"
    arguments:
      - name: relation
        type: relation
        description: A `ref()` or `source()` to any table or view.
      - name: id
        type: column
        description: "The id column. One that is not a number is returned as text, with `'-1'` for the unknown member."
      - name: values
        type: dict[column, any]
        description: The unknown member's values by column. The others are null.
      - name: not_applicable
        type: optional[dict[column, any]]
        description: "Values in the same form for a second row with id -2, which an `optional` lookup returns. `{}` adds it with nulls."

  - name: reprocess
    description: "{{ doc('hindsight_reprocess') }}"
    arguments:
      - name: relation
        type: relation
        description: The fact table. It must have the columns that the lookups match on.
      - name: lookups
        type: dict[column, dict[string, any]]
        description: "The same as `lookups` in `hindsight.fact`, without the field `unmatched`."

  - name: changes_from
    description: "{{ doc('hindsight_changes_from') }}"
    arguments:
      - name: relation
        type: relation
        description: "A snapshot, a hindsight dimension or another SCD2 table."
      - &key
        name: key
        type: optional[list[column]]
        description: The column or columns of the natural key. A snapshot or a dimension supplies its own.
      - &valid_from
        name: valid_from
        type: optional[column]
        description: "The column where a range starts. By default, that of the snapshot or dimension, or else `valid_from`."
      - &valid_to
        name: valid_to
        type: optional[column]
        description: "The column where a range ends. By default, that of the snapshot or dimension, or else `valid_to`."
      - &end_dates
        name: end_dates
        type: optional[string]
        description: "`'inclusive'` if `valid_to` is a range's last day. By default it is exclusive."
      - &open_end
        name: open_end
        type: optional[string]
        description: The date from which a `valid_to` marks an open range. Null and the year 9999 do so by default.

  - name: join_timelines
    description: "{{ doc('hindsight_join_timelines') }}"
    arguments:
      - name: relation
        type: relation
        description: "The base: a hindsight dimension, a snapshot or another SCD2 table. The arguments after `joins` describe it."
      - name: joins
        type: list[dict[string, any]]
        description: A dictionary of the fields above for each joined relation, in join order.
      - *key
      - *valid_from
      - *valid_to
      - *end_dates
      - *open_end
