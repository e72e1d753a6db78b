snapshots:
  - name: salespeople_snapshot
    relation: ref('stg_salespeople')
    config:
      unique_key: salesperson_id
      strategy: timestamp
      updated_at: modified_at
      tags: [hindsight_history]
    description: >
      An ordinary dbt snapshot, which samples the source on every build and keeps a row for each edit that it sees.
      It has the tag that dimensions get, so `dbt build --select +tag:hindsight_history` runs all that keeps history.
    columns:
      - {name: salesperson_id, description: The salesperson's key in the CRM.}
      - {name: salesperson_name, description: The name when sampled.}
      - {name: region, description: The region when sampled.}
      - {name: modified_at, description: When the CRM row was last edited.}
      - {name: dbt_scd_id, description: dbt's id for this row.}
      - {name: dbt_updated_at, description: A copy of `modified_at`.}
      - {name: dbt_valid_from, description: When these values took effect.}
      - {name: dbt_valid_to, description: When the next values took effect. Null while there are none.}
