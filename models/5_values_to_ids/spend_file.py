from dbt_hindsight import read_folder


def model(dbt, session):
    # The scenario has the file as it was first typed, and as it was saved again on day 2.
    [(day,)] = dbt.ref("today").aggregate("coalesce(max(story_day), 1)").fetchall()
    return read_folder(
        f"demo/files/spend/day_{min(day, 2)}.csv",
        columns={
            "first_name": "text",
            "last_name": "text",
            "month": "text",
            "spend_type": "text",
            "average_amount_spent": "decimal(12,2)",
        },
    )
