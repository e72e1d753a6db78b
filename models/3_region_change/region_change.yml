models:
  - name: stg_salespeople
    description: The CRM as the warehouse sees it, with one row per salesperson and no past.
    columns:
      - &salesperson_id {name: salesperson_id, description: The salesperson's key in the CRM.}
      - {name: salesperson_name, description: The present name.}
      - {name: region, description: The present region.}
      - {name: modified_at, description: When the row was last edited.}

  - name: dim_salesperson
    description: >
      A dimension over a dbt snapshot. The snapshot adds a row for any edit; with `track=['region']` only a move opens
      a revision, and the name is overwritten in all of them. A row's modified time says nothing of when its region
      began, so `backdate_first` lets the first revision cover all earlier sales.
    data_tests: [hindsight.valid_timeline, hindsight.matches_history]
    columns:
      - {name: revision_key, description: "{{ doc('hindsight', 'hindsight_revision_key') }}"}
      - *salesperson_id
      - {name: salesperson_name, description: The latest name.}
      - {name: region, description: The region during the revision.}
      - {name: revision_number, description: "{{ doc('hindsight', 'hindsight_revision_number') }}"}
      - {name: valid_from, description: "{{ doc('hindsight', 'hindsight_valid_from') }}"}
      - {name: valid_to, description: "{{ doc('hindsight', 'hindsight_valid_to') }}"}
      - {name: is_current, description: "{{ doc('hindsight', 'hindsight_is_current') }}"}

  - name: fct_crm_sales
    description: >
      A row per sale. Sale 9 was made at the very moment of the move and goes to the West Coast, since a revision
      includes its start and excludes its end.
    data_tests: [hindsight.keys_are_right]
    columns:
      - {name: sale_id, description: The sale's key in the CRM.}
      - *salesperson_id
      - {name: created_at, description: When the sale was made.}
      - {name: amount, description: The value of the sale.}
      - {name: salesperson_key, description: "{{ doc('hindsight', 'hindsight_lookup_key') }}"}

  - name: sales_by_region
    description: "{{ doc('example_3') }}"
    columns:
      - {name: region, description: The salesperson's region at the time of the sale.}
      - &sales_quarter {name: sales_quarter, description: "The quarter of the sales, such as `2023 Q1`."}
      - &amount {name: amount, description: The total value of the sales.}

  - name: sales_by_region_naive
    description: The wrong report. It joins sales to the present region, so its past changes whenever someone moves.
    columns:
      - {name: region, description: The salesperson's region today.}
      - *sales_quarter
      - *amount

  - name: sales_by_region_chart
    description: A Python model that draws both reports to `target/sales_by_region.png`, and keeps a row for each bar.
    columns:
      - {name: report, description: "`naive` or `right`."}
      - *sales_quarter
      - {name: region, description: The region that this report credits.}
      - *amount

exposures:
  - name: regional_sales_report
    label: Regional sales report
    type: dashboard
    owner: {name: Sales analytics}
    depends_on:
      - ref('fct_crm_sales')
      - ref('dim_salesperson')
      - ref('sales_by_region')
      - ref('sales_by_region_chart')
    description: >
      Sales by region and quarter. In Power BI or another BI tool, relate `fct_crm_sales.salesperson_key` to
      `dim_salesperson.revision_key`, many to one, and slice by `region`. Do not relate them on `salesperson_id`, which
      repeats for each revision, or filter on `is_current`, which drops the sales made before a move.
