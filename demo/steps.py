"""What the demo shows of each example."""

from dataclasses import dataclass

DAYS = (1, 2, 3)


@dataclass(frozen=True)
class DemoStep:
    """A query, and the days on which to show its result, each with a caption."""

    query: str
    captions: tuple[tuple[int, str], ...]


@dataclass(frozen=True)
class Example:
    title: str
    steps: list[DemoStep]


def create_step(query: str, captions: dict[int, str]) -> DemoStep:
    return DemoStep(query, tuple(captions.items()))


EXAMPLES = [
    Example(
        "1. Several changes of one key in one load",
        [
            create_step(
                "select * exclude (born_on) from employee_locations order by employee_id, start_date",
                {
                    1: "The first load has three moves of employee 100, in no order.",
                    2: "The same model loads two more moves of employee 200.",
                },
            )
        ],
    ),
    Example(
        "2. Late-arriving dimensions",
        [
            create_step(
                """
                select sale_id, sales.product_id, sales.product_key, product_name,
                    if(sale_id in (select sale_id from sales_held), 'held', 'loaded') as with_a_queue
                from fct_sales as sales join dim_product on product_key = revision_key
                where sold_on = '2012-05-07' order by sale_id
                """,
                {
                    1: "Three sales name products that have not arrived. They get key -1, or wait in a queue.",
                    2: "Product 789 arrives, and its sales get their key.",
                },
            ),
            create_step(
                """
                select sale_id, sales.product_id, sales.product_key, product_name, is_inferred
                from fct_sales_inferred as sales join dim_product_inferred on product_key = revision_key
                where sold_on = '2012-05-07' order by sale_id
                """,
                {
                    1: "With inferred members, each missing product gets a placeholder with its own key.",
                    2: "Product 789 takes its placeholder's key over, so no sale is rewritten.",
                },
            ),
            create_step(
                """
                select revision_key, cost, valid_from, valid_to,
                    string_agg(sale_id::text, ', ' order by sale_id) as sale_ids
                from dim_product_cost as costs left join fct_sales on cost_key = revision_key
                where costs.product_id = 456 group by all order by valid_from
                """,
                {
                    2: "Product 456 has three costs, with sales against each.",
                    3: "A cost effective 2012-02-14 arrives late. Only the sales in its range move.",
                },
            ),
            create_step(
                """
                select sale_id, plain.cost_key as plain_key, reprocessed.cost_key as reprocessed_key,
                    repaired.cost_key as repaired_key
                from fct_sales_plain as plain
                join fct_sales_reprocessed as reprocessed using (sale_id)
                join fct_sales as repaired using (sale_id)
                where plain.cost_key <> repaired.cost_key order by sale_id
                """,
                {3: "A plain incremental fact now has wrong keys. Reprocessing it agrees with repair in place."},
            ),
            create_step(
                "select * exclude (loaded_at) from sales_repaired order by all",
                {3: "What each load repaired."},
            ),
            create_step(
                "select * exclude (is_held) from sales_unresolved order by all", {3: "What is still unresolved."}
            ),
        ],
    ),
    Example(
        "3. A salesperson changes region",
        [
            create_step(
                """
                select sales_quarter as quarter,
                    sum(amount) filter (report = 'right' and region = 'East Coast') as east,
                    sum(amount) filter (report = 'right' and region = 'West Coast') as west,
                    sum(amount) filter (report = 'naive' and region = 'East Coast') as naive_east,
                    sum(amount) filter (report = 'naive' and region = 'West Coast') as naive_west
                from sales_by_region_chart group by all order by all
                """,
                {
                    1: "Ines Okafor sells on the East Coast, and both reports agree.",
                    2: "She moves in October. The naive report moves her earlier sales too.",
                },
            )
        ],
    ),
    Example(
        "4. Yearly price lists, latest row wins",
        [
            create_step(
                "select * exclude (dealer_price) from product_prices order by product_number",
                {
                    1: "The directory has the workbooks of 2021 and 2023.",
                    2: "The 2024 workbook arrives. The floor pump is not in it, and is kept.",
                    3: "The 2022 workbook arrives late, and changes nothing that a newer one says.",
                },
            )
        ],
    ),
    Example(
        "5. A file of values becomes a fact of ids",
        [
            create_step(
                """
                select spend_id, first_name || ' ' || last_name as name, month, customer_id, spend_type_id, month_id,
                    average_amount_spent as amount
                from fct_spend order by spend_id
                """,
                {
                    1: "Values match in any letter case. Priya Raman is not yet a customer.",
                    2: "She signs up. The file is retyped and gains one line, and so does the fact.",
                    3: "A second Jonas Weber signs up. The name is ambiguous, and the amount is not doubled.",
                },
            )
        ],
    ),
    Example(
        "6. A joined timeline",
        [
            create_step(
                """
                select revision_key, product_name, category_name, valid_from, valid_to,
                    string_agg(order_id::text, ', ' order by order_id) as order_ids
                from dim_catalog_product left join fct_orders on product_key = revision_key
                where revision_key > 0 group by all order by product_name, valid_from
                """,
                {
                    1: "Two products are joined to their category, and have orders up to April.",
                    2: "The category's rename in March arrives late. It splits both products, and the orders follow.",
                    3: "The headphones' move in February arrives late. Their Hi-Fi revision is retracted.",
                },
            )
        ],
    ),
]
