from dbt_hindsight import read_folder


def model(dbt, session):
    # The scenario keeps each day's arrivals in a directory of their own. A real model reads "price_lists/*.xlsx".
    [(day,)] = dbt.ref("today").aggregate("coalesce(max(story_day), 1)").fetchall()
    return read_folder(
        f"demo/files/price_lists/day_[1-{day}]/*.xlsx",
        table="ProductList",
        columns={
            "product_number": "text",
            "product_name": "text",
            "list_price": "decimal(12,2)",
            "dealer_price": "decimal(12,2)",
            "reporting_date": "date",
        },
    )
