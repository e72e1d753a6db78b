analyses:
  - name: naive_versus_right
    description: >
      Example 3's two reports side by side, with the amount that the naive one misplaces. Run it with
      `dbt show --select naive_versus_right --limit 10`.
    columns:
      - {name: sales_quarter, description: "The quarter of the sales, such as `2023 Q1`."}
      - {name: region, description: The region credited.}
      - {name: right_amount, description: Sales by the region at the time of the sale.}
      - {name: naive_amount, description: Sales by today's region.}
      - {name: naive_error, description: The naive amount less the right one.}
