"""What calamine does not report about a workbook: the memory that a sheet needs, and cells that it would misread.

calamine aborts the process if it runs out of memory, so the limits are checked before it loads a sheet.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from dbt_hindsight._errors import Origin, format_column_letters

#: A row index and a column index, from 0.
type Address = tuple[int, int]
type CellRange = tuple[Address, Address]


@dataclass(frozen=True)
class Limits:
    max_unpacked_bytes: int
    max_cells: int

    def check_unpacked_size(self, size: int, origin: Origin) -> None:
        if size > self.max_unpacked_bytes:
            raise origin.build_error(
                f"the workbook would unpack to {size >> 20:,} MiB, past the limit of "
                f"{self.max_unpacked_bytes >> 20:,} MiB. Split it into several workbooks, or save the data as CSV."
            )

    def check_cell_count(self, row_count: int, column_count: int, origin: Origin, *, other_sheets: int = 0) -> None:
        """`other_sheets` is the number of cells in sheets that are loaded together with this one."""
        if row_count * column_count + other_sheets > self.max_cells:
            others = f", with {other_sheets:,} in the sheets before it" if other_sheets else ""
            raise origin.build_error(
                f"the sheet spans too many cells: A1 to {format_column_letters(column_count - 1)}{row_count} is "
                f"{row_count * column_count:,}{others}, past the limit of {self.max_cells:,}. Delete stray cells far "
                "below or to the right of the data, or save the data as CSV."
            )


EXCEL_LIMITS = Limits(max_unpacked_bytes=1 << 30, max_cells=20_000_000)
#: calamine holds two copies of an ods sheet.
ODS_LIMITS = Limits(max_unpacked_bytes=1 << 29, max_cells=10_000_000)


class Inspector:
    """The answers for xls, whose grid is within the limits. The other formats override them."""

    def check_limits(self, sheet: str) -> None:
        """Raise if calamine should not load the sheet."""

    def list_sheets_with_tables(self) -> Iterable[str]:
        return ()

    def needs_merges_loaded(self, sheet: str) -> bool:
        """Whether to have calamine read the merged cells, which costs it a second pass over the sheet."""
        return True

    def list_merges(self, sheet: str) -> Iterable[CellRange]:
        """The merged cells that calamine cannot report."""
        return ()

    def list_uncalculated_cells(self, sheet: str) -> Iterable[Address]:
        """The formulas with no saved result, which calamine reads as blank."""
        return ()

    def find_negative_numbers(self, sheet: str) -> Mapping[Address, float] | None:
        """calamine reads a negative date as a time of day. None means that the format cannot be searched for them."""
        return None
