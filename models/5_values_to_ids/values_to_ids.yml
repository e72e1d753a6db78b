models:
  - name: spend_file
    description: A Python model that reads the typed file from `demo/files/spend`, with a declared type for each column.
    columns:
      - &first_name {name: first_name, description: "The customer's first name, as typed."}
      - &last_name {name: last_name, description: "The customer's last name, as typed."}
      - &month {name: month, description: "The month's name, as typed."}
      - &spend_type {name: spend_type, description: "What the money went on, as typed."}
      - &amount {name: average_amount_spent, description: The average amount spent.}
      - {name: source_file, description: The file that the row came from.}

  - name: customers
    description: A plain dimension of the customers who have signed up so far. It keeps no history.
    columns:
      - {name: customer_id, description: The customer's id.}
      - {name: first_name, description: The customer's first name.}
      - {name: last_name, description: The customer's last name.}
      - {name: full_name, description: Both names. Two customers may share them.}

  - name: fct_spend
    description: >
      A row per line of the file, with its values and their ids. The columns of `unique_key` are matched with
      `ignore_case`, so a line retyped in another letter case updates its row and adds none.
    data_tests: [hindsight.keys_are_right]
    columns:
      - {name: spend_id, description: "{{ doc('hindsight', 'hindsight_row_id') }}", data_tests: [unique]}
      - *first_name
      - *last_name
      - *month
      - *spend_type
      - *amount
      - &customer_id {name: customer_id, description: "The id in `customers`, or -1 if no customer has the name or several do."}
      - &spend_type_id {name: spend_type_id, description: "The id in `spend_types`, or -1."}
      - &month_id {name: month_id, description: "The id in `months`, or -1."}

  - name: spend
    description: "{{ doc('example_5') }}"
    columns:
      - {name: spend_id, description: "{{ doc('hindsight', 'hindsight_row_id') }}"}
      - *customer_id
      - *spend_type_id
      - *month_id
      - *amount
