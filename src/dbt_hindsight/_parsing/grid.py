"""The cells below a header, in the one form that every file format is read into."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]

from dbt_hindsight._errors import InvalidValueError, Origin, ReadError
from dbt_hindsight._parsing.header import Header

#: A row's non-blank cells, by column index.
type Row = dict[int, str]


@dataclass(frozen=True)
class Cells:
    """One column of a file, with a value for each row below the header."""

    #: Trimmed, and null where the cell is blank. Once the column is parsed, its values.
    text: pa.ChunkedArray
    #: The cells that the format stores as numbers, null for the others. Their `text` has a decimal point.
    numbers: pa.ChunkedArray | None = None

    @property
    def string_cells(self) -> pa.ChunkedArray:
        """`text` without the number cells, whose decimal point says nothing about how people typed the others."""
        return self.text if self.numbers is None else pc.if_else(self.numbers.is_null(), self.text, None)

    @property
    def number_cells(self) -> pa.ChunkedArray | None:
        """`text` of the number cells only."""
        return None if self.numbers is None else pc.if_else(self.numbers.is_valid(), self.text, None)


@dataclass(frozen=True)
class Defect:
    """A problem that a format found in some rows. It is an error unless the rows are left out."""

    row_indexes: Sequence[int]
    column_index: int
    problem: str


@dataclass(frozen=True)
class Grid:
    """A file's or a sheet's columns by index, declared or not. Row indexes count from the row below the header."""

    origin: Origin
    header: Header
    #: Parsing replaces the entries in place, so that no step keeps a second copy of the file in memory.
    columns: dict[int, Cells]
    defects: Sequence[Defect] = ()
    delimiter: str | None = None
    #: Whether the format itself says which rows are data, as a named table and Parquet do.
    is_structured: bool = False
    #: Which of the file's rows the columns still hold. None means all.
    selection: pa.Array | None = None
    #: The indexes in the file of its last non-blank rows, selected or not, which is what `skip_footer` counts.
    last_rows: Sequence[int] = ()

    @property
    def row_count(self) -> int:
        return len(next(iter(self.columns.values())).text)

    @cached_property
    def named_columns(self) -> list[int]:
        return [index for index in self.columns if self.header.cells[index]]

    def get_rows(self, start: int, stop: int) -> dict[int, Row]:
        """The rows in a range of indexes, which may reach outside the grid."""
        indexes = range(self.row_count)[max(start, 0) : stop]
        columns = {index: cells.text[indexes.start : stop].to_pylist() for index, cells in self.columns.items()}
        return {
            row_index: {index: str(values[offset]) for index, values in columns.items() if values[offset] is not None}
            for offset, row_index in enumerate(indexes)
        }

    def get_row(self, row_index: int) -> Row:
        return self.get_rows(row_index, row_index + 1).get(row_index, {})

    def get_file_index(self, row_index: int) -> int:
        """The row's index before any row was left out."""
        return row_index if self.selection is None else int(pc.indices_nonzero(self.selection)[row_index].as_py())

    def build_error(self, problem: str, row_index: int, column_index: int) -> ReadError:
        return self.origin.build_error(
            problem,
            row_number=self.header.row_number + 1 + self.get_file_index(row_index),
            column_index=column_index,
            header=self.header.cells[column_index] if column_index < len(self.header.cells) else "",
        )

    @contextmanager
    def locate_errors(self, column_index: int) -> Iterator[None]:
        """Convert an `InvalidValueError` to a `ReadError` that names the column's first cell with the value."""
        try:
            yield
        except InvalidValueError as error:
            row_index = pc.index(self.columns[column_index].text, error.value).as_py()
            raise self.build_error(str(error), row_index, column_index) from None
