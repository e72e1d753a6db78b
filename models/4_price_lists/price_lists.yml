models:
  - name: price_lists
    description: >
      A Python model with every row of every workbook that has arrived. `read_folder` reads the named table, so the
      title above it and the note below it stay out. `scripts/make_price_lists.py` writes the workbooks.
    data_tests:
      - hindsight.no_conflicting_ties: {arguments: {key: product_number, effective_at: reporting_date}}
    columns: &columns
      - {name: product_number, description: The retailer's key for the product.}
      - {name: product_name, description: The product's name in that list.}
      - {name: list_price, description: The price to the public.}
      - {name: dealer_price, description: The price to dealers.}
      - {name: reporting_date, description: The day on which the list was published.}
      - {name: source_file, description: The workbook that the row came from.}

  - name: product_prices
    description: "{{ doc('example_4') }}"
    columns: *columns
