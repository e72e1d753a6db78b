"""Query results as aligned text."""

from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[tuple[object, ...]]


def render_table(table: Table, previous_table: Table | None = None) -> str:
    """Numbers align right, and a row that `previous_table` lacks is starred."""
    cells = [["" if value is None else str(value) for value in row] for row in table.rows]
    indexes = range(len(table.columns))
    widths = [max(len(row[index]) for row in [table.columns, *cells]) for index in indexes]
    are_numbers = [any(type(row[index]) in (int, Decimal) for row in table.rows) for index in indexes]

    def format_line(texts: list[str], mark: str = " ") -> str:
        columns = zip(texts, widths, are_numbers, strict=True)
        aligned = [text.rjust(width) if is_number else text.ljust(width) for text, width, is_number in columns]
        return f"  {mark} {'  '.join(aligned)}".rstrip()

    marks = ["*" if previous_table and row not in previous_table.rows else " " for row in table.rows]
    rule = ["-" * width for width in widths]
    return "\n".join([format_line(table.columns), format_line(rule), *map(format_line, cells, marks, strict=True)])
