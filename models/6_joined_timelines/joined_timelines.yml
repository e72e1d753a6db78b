models:
  - name: dim_category
    description: The parent timeline, an SCD2 dimension with a revision for each name of a category.
    columns:
      - &revision_key {name: revision_key, description: "{{ doc('hindsight', 'hindsight_revision_key') }}"}
      - {name: category_id, description: The category's natural key.}
      - &category_name {name: category_name, description: The category's name during the revision.}
      - &revision_number {name: revision_number, description: "{{ doc('hindsight', 'hindsight_revision_number') }}"}
      - &valid_from {name: valid_from, description: "{{ doc('hindsight', 'hindsight_valid_from') }}"}
      - &valid_to {name: valid_to, description: "{{ doc('hindsight', 'hindsight_valid_to') }}"}
      - &is_current {name: is_current, description: "{{ doc('hindsight', 'hindsight_is_current') }}"}

  - name: product_versions
    description: The child timeline, an SCD2 dimension of the products' own columns. It has a category's id, not its name.
    columns:
      - *revision_key
      - &product_id {name: product_id, description: The product's natural key.}
      - &product_name {name: product_name, description: The product's name during the revision.}
      - &category_id {name: category_id, description: The product's category during the revision.}
      - *revision_number
      - *valid_from
      - *valid_to
      - *is_current

  - name: dim_catalog_product
    description: "{{ doc('example_6') }}"
    data_tests: [hindsight.valid_timeline, hindsight.matches_history]
    columns:
      - *revision_key
      - *product_id
      - *product_name
      - *category_id
      - *category_name
      - *revision_number
      - *valid_from
      - *valid_to
      - *is_current

  - name: stg_orders
    description: The orders that have arrived so far.
    columns:
      - &order_id {name: order_id, description: The order's key in the source.}
      - *product_id
      - &ordered_on {name: ordered_on, description: The day of the order.}
      - &amount {name: amount, description: The value of the order.}
      - &arrived_on_day {name: arrived_on_day, description: The day of the scenario on which the order arrived.}

  - name: fct_orders
    description: >
      A row per order, with the revision of [dim_catalog_product](#!/model/model.hindsight.dim_catalog_product) that was
      valid on its day. Late-arriving rows of either timeline repair the key, and set `changed_at`.
    data_tests: [hindsight.keys_are_right]
    columns:
      - *order_id
      - *product_id
      - *ordered_on
      - *amount
      - *arrived_on_day
      - {name: product_key, description: "{{ doc('hindsight', 'hindsight_lookup_key') }}"}
      - {name: changed_at, description: "{{ doc('hindsight', 'hindsight_changed_at') }}"}
