"""The manual's code samples, and the source tables that they read."""

import re
import shlex

import yaml

from harness.project import ROOT
from harness.scenarios import FEB, JAN, MAR, OPEN

JAN_1_MS, FEB_1_MS = 1_704_067_200_000, 1_706_745_600_000
SOURCES = {
    "products": (
        "product_id integer, name varchar, cost integer, category_id integer, updated_at timestamp, "
        "loaded_at timestamp",
        [(456, "Bolt", 5, 1, JAN, MAR), (456, "Bolt", 6, 1, FEB, MAR)],
    ),
    "categories": ("category_id integer, name varchar, updated_at timestamp", [(1, "Hardware", JAN)]),
    "sales": (
        "sale_id integer, product_id integer, sold_at timestamp, amount integer, loaded_at timestamp",
        [(1, 456, FEB, 9, MAR)],
    ),
    "order_lines": (
        "line_id integer, order_id integer, product_id integer, sold_on date, amount integer, is_cancelled boolean, "
        "loaded_at timestamp",
        [
            (1, 1, 456, "2024-01-20", 10, False, JAN),
            (2, 2, 456, FEB, 20, False, FEB),
            (3, 2, 456, FEB, 30, False, FEB),
            (4, 3, 456, MAR, 40, False, MAR),
        ],
    ),
    "customers": (
        "customer_id integer, region varchar, email varchar, first_channel varchar, updated_at timestamp, "
        "deleted_at timestamp",
        [(1, "East", "a@example.com", "web", JAN, None)],
    ),
    "account_events": (
        "account_id integer, plan varchar, seats integer, committed_at timestamp, log_position integer, "
        "operation varchar",
        [(1, "free", 1, JAN, 1, "insert"), (1, None, 2, FEB, 2, "update"), (1, None, None, MAR, 3, "delete")],
    ),
    "store_extracts": ("store_id integer, manager varchar, extracted_on date", [(1, "Ann", JAN)]),
    "territory_history": (
        "person_id integer, territory varchar, starts_on date, ends_on date",
        [(1, "North", JAN, None)],
    ),
    "legacy_suppliers": (
        "supplier_key integer, supplier_id integer, country varchar, valid_from date, valid_to date",
        [(-1, None, None, "1900-01-01", OPEN), (70, 1, "FR", JAN, FEB), (90, 1, "DE", FEB, OPEN)],
    ),
    "suppliers": ("supplier_id integer, country varchar, updated_on date", [(1, "DE", FEB), (2, "IT", MAR)]),
    "purchases": ("purchase_id integer, supplier_id integer, bought_on date", [(1, 1, JAN), (2, 1, MAR), (3, 2, MAR)]),
    "contacts": (
        "contact_id integer, owner varchar, _fivetran_synced timestamp, _fivetran_deleted boolean",
        [(1, "Ann", JAN, False), (2, "Bo", JAN, False)],
    ),
    "deal_history": (
        "deal_id integer, stage varchar, _fivetran_start timestamp, _fivetran_end timestamp, _fivetran_active boolean",
        [(1, "open", JAN, "2024-01-31 23:59:59.999", False), (1, "won", FEB, f"{OPEN} 23:59:59.999", True)],
    ),
    "subscription_events": (
        "subscription_id integer, plan varchar, op varchar, source_ts_ms bigint, source_lsn bigint",
        [(1, "free", "c", JAN_1_MS, 1), (1, "pro", "u", JAN_1_MS, 2), (1, None, "d", FEB_1_MS, 3)],
    ),
    "employees": (
        "employee_id integer, team varchar, changed_on date, left_on date",
        [(1, "Sales", JAN, None), (2, "Sales", JAN, "2024-03-15")],
    ),
    "carriers": ("carrier_id integer, name varchar, changed_on date", [(1, "Swift", JAN)]),
    "orders": (
        "order_id integer, carrier_id integer, ordered_on date, shipped_on date, delivered_on date, "
        "updated_at timestamp",
        [(1, None, JAN, None, None, JAN), (2, None, JAN, None, None, JAN)],
    ),
}


def read_samples(page):
    """(path, code) for each block that starts with a file name, and (None, line) for each dbt command."""
    samples = []
    for language, code in re.findall(r"```(\w+)\n(.*?)```", page.read_text(), re.DOTALL):
        if path := re.match(r"(?:--|#) (\S+\.(?:sql|yml))\n", code):
            samples.append((path[1], code))
        elif language == "sh":
            samples += [(None, line) for line in code.splitlines() if line.startswith("dbt ")]
    return samples


def create_sources(project):
    tables = [{"name": name, "identifier": f"{name}_in"} for name in SOURCES]
    project.write("models/sources.yml", {"sources": [{"name": "erp", "schema": project.schema, "tables": tables}]})
    for name, (columns, rows) in SOURCES.items():
        project.deliver(name, columns, rows)


def write_readme_models(project):
    for path, code in read_samples(ROOT / "README.md"):
        project.write(path, code)


def run_samples(project, samples):
    """Builds the files written so far before one of them is replaced, before each command, and at the end."""
    unbuilt_paths = {"README.md"}
    for path, code in samples:
        if unbuilt_paths and (path is None or path in unbuilt_paths):
            project.dbt("build", "--warn-error")
            unbuilt_paths = set()
        if path:
            project.write(path, code)
            unbuilt_paths.add(path)
        else:
            command, _, variables = code.partition(" --vars ")
            project.dbt(*shlex.split(command)[1:], variables=yaml.safe_load(variables.strip('"')))
    if unbuilt_paths:
        project.dbt("build", "--warn-error")
