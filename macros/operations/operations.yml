macros:
  - name: status
    description: "{{ doc('hindsight_status') }}"
    arguments:
      - name: model
        type: optional[string]
        description: "The name of a dimension or a fact. By default, all of them."
      - &version
        name: version
        type: optional[any]
        description: "One version of a versioned model. By default, all of its versions."

  - name: explain
    description: "{{ doc('hindsight_explain') }}"
    arguments:
      - name: model
        type: string
        description: The name of a dimension or a fact.
      - name: key
        type: any
        description: "A dimension's natural key or a fact's `unique_key`, in quotes, since YAML reads 010 as 8. For a composite key, a list or a dictionary of values."
      - *version

  - name: backup
    description: "{{ doc('hindsight_backup') }}"
    arguments:
      - name: model
        type: optional[string]
        description: "The name of a dimension. By default, all of them."
      - name: to
        type: string
        description: "A schema, as `backups` or `database.backups`, or on DuckDB a directory with a slash in it, as `./backups`."
      - name: confirm
        type: bool
        description: "`true` to overwrite a backup that has loads which this history lacks. No other backup needs it."
      - *version

  - name: restore
    description: "{{ doc('hindsight_restore') }}"
    arguments:
      - name: model
        type: string
        description: The name of a dimension.
      - name: confirm
        type: bool
        description: "`true` to apply the operation. Otherwise it only prints what it would do."
      - *version

  - name: rollback
    description: "{{ doc('hindsight_rollback') }}"
    arguments:
      - name: model
        type: string
        description: The name of a dimension.
      - name: to_load
        type: int
        description: "The last load to keep, as `hindsight.loads` numbers them. 0 undoes them all."
      - name: confirm
        type: bool
        description: "`true` to apply the operation. Otherwise it only prints what it would do."
      - *version

  - name: rekey
    description: "{{ doc('hindsight_rekey') }}"
    arguments:
      - name: model
        type: string
        description: "The name of a dimension, or of a fact whose dimension has been rekeyed."
      - name: mapping
        type: string
        description: "The name of a model or seed that pairs every old key with one new key, in columns such as `old_product_id` and `new_sku`."
      - name: confirm
        type: bool
        description: "`true` to apply the operation. Otherwise it only prints what it would do."
      - *version

  - name: erase
    description: "{{ doc('hindsight_erase') }}"
    arguments:
      - name: model
        type: string
        description: The name of a dimension.
      - name: key
        type: any
        description: "The natural key in quotes, since YAML reads 010 as 8. For a composite key, a list or a dictionary of values."
      - name: columns
        type: optional[list[column]]
        description: "The attributes to erase. By default, all of them. One that a lookup matches on is an error."
      - name: confirm
        type: bool
        description: "`true` to apply the operation. Otherwise it only prints what it would do."
      - *version
