seeds:
  - name: hr_moves
    description: Example 1's source, with a row for each time an employee moved. The rows are in no order.
    columns:
      - {name: employee_id, description: The employee's key.}
      - {name: born_on, description: Date of birth.}
      - {name: location, description: Where the employee moved to.}
      - {name: moved_on, description: The first day at that location.}
      - &arrives_on_day
        name: arrives_on_day
        description: The day of the scenario on which the source delivers this row.

  - name: erp_products
    description: Example 2's product feed. Product 789 arrives a day after its sales, and one cost of 456 two days late.
    config:
      column_types: {cost: "decimal(12,2)"}
    columns:
      - {name: product_id, description: The product's key.}
      - {name: product_name, description: The product's name.}
      - {name: cost, description: The cost of one unit.}
      - {name: effective_on, description: The day on which these values took effect.}
      - *arrives_on_day

  - name: erp_sales
    description: Example 2's sales. One names product 790, which the product feed never delivers.
    columns:
      - {name: sale_id, description: The sale's key.}
      - {name: product_id, description: The product sold.}
      - {name: sold_on, description: The day of the sale.}
      - {name: quantity, description: Units sold.}
      - *arrives_on_day

  - name: crm_edits
    description: >
      The edits made in example 3's CRM. The warehouse never sees this list, only the state that it leaves each
      day, which is `stg_salespeople`.
    columns:
      - {name: salesperson_id, description: The salesperson's key.}
      - {name: salesperson_name, description: The name after the edit.}
      - {name: region, description: The region after the edit.}
      - {name: modified_at, description: When the edit was made.}
      - *arrives_on_day

  - name: crm_sales
    description: Example 3's sales. They name a salesperson and no region.
    columns:
      - {name: sale_id, description: The sale's key.}
      - {name: salesperson_id, description: Who made the sale.}
      - {name: created_at, description: When the sale was made.}
      - {name: amount, description: The value of the sale.}
      - *arrives_on_day

  - name: customer_signups
    description: Example 5's customers. The last to sign up has the same name as an earlier one.
    columns:
      - {name: customer_id, description: The customer's id.}
      - {name: first_name, description: The customer's first name.}
      - {name: last_name, description: The customer's last name.}
      - *arrives_on_day

  - name: months
    description: A plain dimension of example 5.
    columns:
      - {name: month_id, description: "The month's id, from 1 to 12."}
      - {name: month_name, description: The month's name in English.}

  - name: spend_types
    description: A plain dimension of example 5.
    columns:
      - {name: spend_type_id, description: The spend type's id.}
      - {name: spend_type_name, description: What the money went on.}

  - name: shop_categories
    description: Example 6's category feed. The rename of Audio in March arrives on day 2, after that month's orders.
    columns:
      - {name: category_id, description: The category's key.}
      - {name: category_name, description: The category's name.}
      - {name: effective_on, description: The day on which the name took effect.}
      - *arrives_on_day

  - name: shop_products
    description: Example 6's product feed. The move of the headphones in February arrives on day 3.
    columns:
      - {name: product_id, description: The product's key.}
      - {name: product_name, description: The product's name.}
      - {name: category_id, description: The product's category.}
      - {name: effective_on, description: The day on which these values took effect.}
      - *arrives_on_day

  - name: shop_orders
    description: Example 6's orders. They name a product and no category.
    columns:
      - {name: order_id, description: The order's key.}
      - {name: product_id, description: The product ordered.}
      - {name: ordered_on, description: The day of the order.}
      - {name: amount, description: The value of the order.}
      - *arrives_on_day
