macros:
  - name: test_valid_timeline
    description: "{{ doc('hindsight_valid_timeline') }}"
    arguments:
      - name: model
        type: relation
        description: The table. dbt passes it.
      - name: key
        type: optional[list[column]]
        description: The column or columns of the natural key. A snapshot or a dimension supplies its own.
      - name: valid_from
        type: optional[column]
        description: "The column where a range starts. By default, that of the snapshot or dimension, or else `valid_from`."
      - name: valid_to
        type: optional[column]
        description: "The column where a range ends. By default, that of the snapshot or dimension, or else `valid_to`."
      - name: is_current
        type: optional[column]
        description: "The column that flags the current row with true, Y, yes or 1. By default a dimension's own; elsewhere a range that has not ended is current."
      - name: end_dates
        type: optional[string]
        description: "`'inclusive'` if `valid_to` is a range's last day. By default it is exclusive."
      - name: open_end
        type: optional[string]
        description: The date from which a `valid_to` marks an open range. Null and the year 9999 do so by default.

  - name: test_matches_history
    description: "{{ doc('hindsight_matches_history') }}"
    arguments:
      - name: model
        type: relation
        description: A hindsight dimension. dbt passes it.

  - name: test_no_conflicting_ties
    description: "{{ doc('hindsight_no_conflicting_ties') }}"
    arguments:
      - name: model
        type: relation
        description: "A hindsight dimension, or any table. dbt passes it."
      - name: key
        type: optional[list[column]]
        description: The column or columns of the natural key. Any table but a dimension needs it.
      - name: effective_at
        type: optional[column]
        description: "With `key`, the column that says when a row took effect."
      - name: tiebreak
        type: optional[list[column]]
        description: "With `key`, the column or columns that rank rows of one key and time."

  - name: test_keys_are_right
    description: "{{ doc('hindsight_keys_are_right') }}"
    arguments:
      - name: model
        type: relation
        description: A hindsight fact. dbt passes it.

  - name: test_unknown_share
    description: "{{ doc('hindsight_unknown_share') }}"
    arguments:
      - name: model
        type: relation
        description: "A hindsight fact, or any table. dbt passes it."
      - name: at_most
        type: float
        description: "The highest share that passes, from 0 to 1."
      - name: column_name
        type: optional[column]
        description: The key column. dbt passes it when the test is on a column.
