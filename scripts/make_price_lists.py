"""Writes the invented workbooks that the price list example reads. The same rows give the same bytes."""

import argparse
from datetime import date, datetime
from pathlib import Path

import xlsxwriter  # type: ignore[import-untyped]

OUTPUT_DIRECTORY = Path(__file__).resolve().parents[1] / "demo" / "files" / "price_lists"
HEADERS = ["Product Number", "Product Name", "List Price", "Dealer Price", "Reporting Date"]

Product = tuple[str, str, float, float]

# By the day of the demo on which a list arrives, and its year.
PRICE_LISTS: dict[tuple[int, int], list[Product]] = {
    (1, 2021): [
        ("BK-100", "Town bike", 480.00, 312.00),
        ("HL-200", "Helmet", 35.00, 21.00),
        ("PM-300", "Floor pump", 24.50, 14.70),
    ],
    (1, 2023): [
        ("BK-100", "Town bike", 540.00, 351.00),
        ("HL-200", "Helmet", 39.00, 23.40),
        ("PM-300", "Floor pump", 27.00, 16.20),
    ],
    (2, 2024): [
        ("BK-100", "City bike", 565.00, 367.25),
        ("HL-200", "Helmet", 42.00, 25.20),
        ("LT-400", "Front light", 18.90, 11.34),
    ],
    (3, 2022): [
        ("BK-100", "Town bike", 505.00, 328.25),
        ("BL-500", "Brass bell", 9.50, 5.70),
        ("HL-200", "Helmet", 36.50, 21.90),
        ("PM-300", "Floor pump", 25.00, 15.00),
    ],
}


def write_workbook(path: Path, year: int, products: list[Product]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with xlsxwriter.Workbook(path) as workbook:
        workbook.set_properties({"created": datetime(year, 7, 1)})
        money, day = workbook.add_format({"num_format": "#,##0.00"}), workbook.add_format({"num_format": "d mmm yyyy"})
        columns = zip(HEADERS, [None, None, money, money, day], strict=True)
        sheet = workbook.add_worksheet("Prices")
        sheet.set_column(0, len(HEADERS) - 1, 18)
        sheet.write("A1", f"Price list, July {year}", workbook.add_format({"bold": True, "font_size": 14}))
        table = {
            "name": "ProductList",
            "columns": [{"header": header, "format": style} for header, style in columns],
            "data": [[*product, date(year, 7, 1)] for product in products],
        }
        sheet.add_table(2, 0, 2 + len(products), len(HEADERS) - 1, table)
        sheet.write(4 + len(products), 0, "Prices exclude tax and delivery.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output_directory", nargs="?", type=Path, default=OUTPUT_DIRECTORY)
    output_directory = parser.parse_args().output_directory
    for (day, year), products in PRICE_LISTS.items():
        write_workbook(output_directory / f"day_{day}" / f"prices_{year}.xlsx", year, products)


if __name__ == "__main__":
    main()
