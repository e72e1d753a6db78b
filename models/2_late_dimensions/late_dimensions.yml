models:
  - name: stg_products
    description: The rows that the product feed has delivered so far.
    columns:
      - &product_id {name: product_id, description: The product's key in the source.}
      - &product_name {name: product_name, description: The product's name.}
      - &cost {name: cost, description: The cost of one unit.}
      - {name: effective_on, description: The day on which these values took effect.}

  - name: stg_sales
    description: The sales that have arrived so far.
    columns:
      - &sale_id {name: sale_id, description: The sale's key in the source.}
      - *product_id
      - &sold_on {name: sold_on, description: The day of the sale.}
      - &quantity {name: quantity, description: Units sold.}
      - &arrived_on_day
        name: arrived_on_day
        description: The day of the scenario on which the sale arrived. Incremental loads filter on this, not on `sold_on`.

  - name: dim_product
    description: >
      A type 1 dimension. With `track=[]` each product has one revision, which shows its latest name, so a lookup
      needs no time.
    data_tests: [hindsight.matches_history]
    columns:
      - &revision_key {name: revision_key, description: "{{ doc('hindsight', 'hindsight_revision_key') }}"}
      - *product_id
      - *product_name
      - &revision_number {name: revision_number, description: "{{ doc('hindsight', 'hindsight_revision_number') }}"}
      - &valid_from {name: valid_from, description: "{{ doc('hindsight', 'hindsight_valid_from') }}"}
      - &valid_to {name: valid_to, description: "{{ doc('hindsight', 'hindsight_valid_to') }}"}
      - &is_current {name: is_current, description: "{{ doc('hindsight', 'hindsight_is_current') }}"}

  - name: dim_product_cost
    description: >
      A type 2 dimension with a revision for each cost of a product. The late cost of day 3 takes a new
      `revision_key` and its position in the timeline. The other revisions keep their keys.
    data_tests: [hindsight.valid_timeline, hindsight.matches_history]
    columns: [*revision_key, *product_id, *cost, *revision_number, *valid_from, *valid_to, *is_current]

  - name: fct_sales
    description: "{{ doc('example_2') }}"
    data_tests:
      - hindsight.keys_are_right
      - hindsight.unknown_share: {arguments: {at_most: 0.3}}
    columns:
      - *sale_id
      - *product_id
      - *sold_on
      - *quantity
      - *arrived_on_day
      - &product_key {name: product_key, description: "{{ doc('hindsight', 'hindsight_lookup_key') }}"}
      - &cost_key {name: cost_key, description: "The revision of `dim_product_cost` that was valid on `sold_on`, or -1."}

  - name: fct_sales_matched
    description: >
      The second remedy, queue and retry. With `'unmatched': 'hold'` a sale of an unknown product waits in
      [a queue](#!/model/model.hindsight.sales_held), and every run tries it again. Sales 8 and 9 enter the table on
      day 2. Until a sale does, totals lack it.
    data_tests: [hindsight.keys_are_right]
    columns:
      - *sale_id
      - *product_id
      - *sold_on
      - *quantity
      - *arrived_on_day
      - {name: product_key, description: The product's row in `dim_product`.}

  - name: sales_held
    description: The sales that `fct_sales_matched` keeps in its queue. Sale 10 stays, since product 790 never arrives.
    columns: [*sale_id, *product_id, *sold_on, *quantity]

  - name: fct_sales_plain
    description: >
      An ordinary incremental model that looks each key up once, when the sale loads. By day 3 four of its keys are
      wrong. [fct_sales_reprocessed](#!/model/model.hindsight.fct_sales_reprocessed) corrects them.
    columns:
      - *sale_id
      - *product_id
      - *sold_on
      - *quantity
      - *arrived_on_day
      - {name: cost_key, description: "The revision that matched on the day the sale loaded, or -1. It is never repaired."}

  - name: fct_sales_reprocessed
    description: >
      The third remedy, a reprocessing model. `hindsight.reprocess` looks up every key of `fct_sales_plain` again and
      leaves that table as it is. The keys equal those of `fct_sales`, at the cost of reading every row on every run.
    columns: [*sale_id, *product_id, *sold_on, *quantity, *arrived_on_day, *cost_key]

  - name: dim_product_inferred
    description: "{{ doc('example_2_inferred') }}"
    data_tests: [hindsight.matches_history]
    columns:
      - *revision_key
      - *product_id
      - *product_name
      - *revision_number
      - *valid_from
      - *valid_to
      - *is_current
      - {name: is_inferred, description: "{{ doc('hindsight', 'hindsight_is_inferred') }}"}

  - name: fct_sales_inferred
    description: >
      The sales, looked up in [dim_product_inferred](#!/model/model.hindsight.dim_product_inferred). Every sale gets its
      final key when it loads: none has -1, and none is repaired.
    data_tests:
      - hindsight.keys_are_right
      - hindsight.unknown_share: {arguments: {at_most: 0}}
    columns: [*sale_id, *product_id, *sold_on, *quantity, *arrived_on_day, *product_key]

  - name: fct_daily_sales
    description: >
      A fact with a row per day and product. Its `unique_key` names `product_id`, not `product_key`, so the unknown
      products 789 and 790 stay two rows on 2012-05-07 although both have key -1. On day 2 only 789's row is repaired.
    data_tests: [hindsight.keys_are_right]
    columns:
      - {name: sold_on, description: The day of the sales.}
      - *product_id
      - *quantity
      - *product_key

  - name: sales_repaired
    description: What each load of `fct_sales` re-keyed. It is empty on day 1.
    columns:
      - {name: load_number, description: The load of `fct_sales` that made the repair.}
      - {name: loaded_at, description: "When that load ran, in UTC."}
      - &lookup {name: lookup, description: The key column of `fct_sales`.}
      - {name: old_key, description: The key that the sales had.}
      - {name: new_key, description: The key that they were given.}
      - &row_count {name: row_count, description: The number of sales.}

  - name: sales_unresolved
    description: The values in `fct_sales` that still match no revision, and why.
    columns:
      - *lookup
      - {name: value, description: "The value that was looked up, as text."}
      - {name: reason, description: "Why it has no match. Here that is always `no_such_key`."}
      - {name: is_held, description: Whether the sales are in a queue. `fct_sales` has none.}
      - *row_count
