"""Finding the header row, and the declared columns in it."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dbt_hindsight._columns import Column, normalize_header
from dbt_hindsight._errors import Origin, format_column_letters, quote_value

HEADER_SEARCH_ROWS = 100
_MAX_LISTED_HEADERS = 30


@dataclass(frozen=True)
class Header:
    """A row that may be the header. Its `row_number` is 0 in a format that stores column names apart from rows."""

    row_number: int
    cells: Sequence[str]
    #: The indexes of the cells that match each declared column, by the column's name.
    matches: dict[str, list[int]]
    missing: Sequence[Column]

    @property
    def rank(self) -> tuple[bool, int]:
        return self.is_complete, len(self.matches)

    @property
    def is_complete(self) -> bool:
        return bool(self.matches) and not self.missing

    @property
    def width(self) -> int:
        """The number of cells up to the last one that is not blank."""
        return max((index + 1 for index, cell in enumerate(self.cells) if cell), default=0)

    def get_index(self, column: Column) -> int | None:
        return self.matches[column.name][0] if column.name in self.matches else None

    def validate(self, origin: Origin) -> None:
        """Raise if the header lacks a declared column, or has one twice."""
        if not self.width:
            raise origin.build_error("there is no header and no data. Save the file again, or move it elsewhere.")
        row_number = self.row_number or None
        if not self.is_complete:
            raise origin.build_error(self._describe_missing(), row_number=row_number)
        for name, indexes in self.matches.items():
            if len(indexes) > 1:
                letters = " and ".join(map(format_column_letters, indexes))
                problem = f"columns {letters} both match {name!r}. Rename one of them."
                raise origin.build_error(problem, row_number=row_number)

    def _describe_missing(self) -> str:
        headers = [cell for cell in self.cells if cell]
        names = [column.name for column in self.missing]
        listed = ", ".join(map(quote_value, headers[:_MAX_LISTED_HEADERS]))
        if not names:
            return f"none of the declared columns is among the headers: {listed}. Name the headers in aliases."
        closest = difflib.get_close_matches(names[0], headers, n=1) or ["its header"]
        return (
            f"no column matches {', '.join(map(repr, names))}. The headers are {listed}. "
            f"If it has another header, pass aliases={{{names[0]!r}: {closest!r}}}; "
            f"if some files lack it, pass optional={names!r}."
        )


def find_header(rows: Iterable[Sequence[str]], columns: Sequence[Column], first_row_number: int = 1) -> Header:
    """The first of the rows that name the most declared columns; where none names any, the row with most cells."""
    candidates = []
    for row_number, cells in enumerate(rows, first_row_number):
        candidates.append(_match_row(row_number, cells, columns))
        if len(candidates[-1].matches) == len(columns):
            break
    return max(
        candidates or [_match_row(first_row_number, [], columns)],
        key=lambda header: (header.rank, 0 if header.matches else sum(map(bool, header.cells))),
    )


def _match_row(row_number: int, cells: Sequence[str], columns: Sequence[Column]) -> Header:
    names = {key: column.name for column in columns for key in column.header_keys}
    matches: dict[str, list[int]] = {}
    for index, cell in enumerate(cells):
        if cell and (name := names.get(normalize_header(cell))):
            matches.setdefault(name, []).append(index)
    missing = [column for column in columns if column.name not in matches and not column.is_optional]
    return Header(row_number, [cell.strip() for cell in cells], matches, missing)
