"""A small price list, and ways to save it."""

import csv
import io
import re
import zipfile
from ast import literal_eval
from datetime import date
from decimal import Decimal

import openpyxl
import pandas
import pytest
import xlspy
import xlwt
from openpyxl.worksheet.table import Table

from dbt_hindsight import ReadError, read_folder

COLUMNS = {"product_number": "text", "name": "text", "list_price": "decimal(12,2)", "reporting_date": "date"}
HEADER = list(COLUMNS)
ROWS = [
    ["007", "Café crème", Decimal("1234.50"), date(2020, 7, 1)],
    ["410", "Bolt, hex", Decimal("0.25"), date(2020, 7, 13)],
    ["41B", "Nut", Decimal("-19.99"), date(2021, 3, 4)],
]


def format_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def save_text(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def save_xlsx(path, rows, *, title="Prices", table=None, edit=None):
    """`table` is the range of a table named ProductList; `edit` is called with the sheet before saving."""
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.title = title
    for row in rows:
        sheet.append(row)
    if table:
        sheet.add_table(Table(displayName="ProductList", ref=table))
    if edit:
        edit(sheet)
    workbook.save(path)
    return path


def save_xls(path, rows):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Prices")
    for row_index, row in enumerate(rows):
        for column_index, value in enumerate(row):
            style = xlwt.easyxf(num_format_str="yyyy-mm-dd" if isinstance(value, date) else "General")
            sheet.write(row_index, column_index, value, style)
    workbook.save(path)
    return path


def save_xlsb(path, rows):
    with xlspy.XlsbWriter(str(path)) as workbook:
        workbook.add_sheet("Prices")
        workbook.write_sheet([[float(cell) if isinstance(cell, Decimal) else cell for cell in row] for row in rows])
    return path


def save_ods(path, rows):
    cells = [[float(value) if isinstance(value, Decimal) else value for value in row] for row in rows]
    cells = [row + [None] * (max(map(len, cells)) - len(row)) for row in cells]
    pandas.DataFrame(cells, dtype=object).to_excel(path, sheet_name="Prices", header=False, index=False, engine="odf")
    return path


def save_csv(path, rows):
    """As a spreadsheet saves it: every row has as many cells as the widest."""
    width = max(map(len, rows))
    rows = [[*row, *[None] * (width - len(row))] for row in rows]
    return save_text(path, format_csv(rows, delimiter="\t" if path.suffix == ".tsv" else ","))


SAVERS = {"csv": save_csv, "tsv": save_csv, "xlsx": save_xlsx, "xlsb": save_xlsb, "xls": save_xls, "ods": save_ods}


def save_rows(path, rows):
    return SAVERS[path.suffix[1:].lower()](path, rows)


def rewrite_part(path, part, change):
    """Apply `change` to the bytes of one part of a zip file."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, change(content) if name == part else content)
    return path


def read_rows(location, columns=COLUMNS, **options):
    """The declared columns' values, row by row."""
    table = read_folder(location, columns, **options)
    table.validate(full=True)
    return [list(row.values()) for row in table.select(list(columns)).to_pylist()]


def get_error(location, columns=COLUMNS, **options):
    with pytest.raises(ReadError) as caught:
        read_folder(location, columns, **options)
    return str(caught.value)


def get_suggestion(message, argument):
    """The keyword argument that an error message tells the user to pass."""
    value = re.search(argument + r"""=(\{.*?\}(?=[.;])|'.+?'|".+?"|\w+)""", message)
    assert value, f"{argument}= is not in: {message}"
    return {argument: literal_eval(value[1])}
