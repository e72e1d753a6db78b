"""Inspecting xlsx workbooks. A scan of the bytes gives bounds, and XML is parsed only where they are not enough."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from xml.etree import ElementTree

from dbt_hindsight._errors import Origin
from dbt_hindsight._formats.archive import Archive
from dbt_hindsight._formats.inspection import EXCEL_LIMITS, Address, Inspector

_SHARED_STRINGS = "xl/sharedStrings.xml"
_MAX_ROWS = 1 << 20
#: Any element may have a namespace prefix.
_FORMULA_WITHOUT_VALUE = re.compile(rb"f(?:>|/>|\s[^<>]*/>)\s*(?:</(?:\w+:)?c>|<(?:\w+:)?v\b[^<>]*(?:/>|>\s*</))")
_ROW_NUMBER = re.compile(rb"row\s[^<>]*?\br=[\"'](\d+)")
_TWO_LETTER_COLUMN = re.compile(rb"r=[\"'][A-Z]{2}")
_FILLED_CELL = re.compile(rb"r=[\"']([A-Z]+)(\d+)[\"'][^<>]*(?<!/)>(?!\s*</)")
_SHARED_STRING_INDEX = re.compile(rb"t=[\"']s[\"'][^<>]*>\s*<(?:\w+:)?v>(\d+)")


@dataclass
class _SheetScan:
    #: An upper bound.
    cell_count: int = 0
    shared_string_count: int = 0
    may_have_merges: bool = False
    may_have_uncalculated: bool = False
    may_have_negatives: bool = False
    may_have_tables: bool = False


class XlsxInspector(Inspector):
    def __init__(self, archive: Archive, origin: Origin) -> None:
        self._archive = archive
        self._file = origin.file
        targets = archive.read_relationships("xl/workbook.xml")
        self._parts = {
            sheet.get("name", ""): targets.get(value, "")
            for sheet in archive.read_elements("xl/workbook.xml", "sheet")
            for attribute, value in sheet.items()
            if attribute.endswith("}id")
        }
        self._scans: dict[str, _SheetScan] = {}

    def check_limits(self, sheet: str) -> None:
        scan, origin = self._scan_sheet(sheet), Origin(self._file, sheet)
        if scan.cell_count > EXCEL_LIMITS.max_cells:
            row_count = column_count = 0
            for block in self._read_rows(sheet):
                if cells := _FILLED_CELL.findall(block):
                    letters, row_numbers = map(set, zip(*cells, strict=True))
                    row_count = max(row_count, *map(int, row_numbers))
                    column_count = max(column_count, *(_parse_column(each.decode()) + 1 for each in letters))
                    EXCEL_LIMITS.check_cell_count(row_count, column_count, origin)
        # A shared string is stored once, but calamine copies it into each cell.
        size = self._archive.unpacked_size
        if (
            scan.shared_string_count
            and size + scan.shared_string_count * self._max_string_size > EXCEL_LIMITS.max_unpacked_bytes
        ):
            strings = self._archive.read_elements(_SHARED_STRINGS, "si")
            sizes = {b"%d" % index: len("".join(each.itertext()).encode()) for index, each in enumerate(strings)}
            for block in self._read_rows(sheet):
                size += sum(sizes.get(index, 0) for index in _SHARED_STRING_INDEX.findall(block))
                EXCEL_LIMITS.check_unpacked_size(size, origin)

    def list_sheets_with_tables(self) -> list[str]:
        return [sheet for sheet in self._parts if self._scan_sheet(sheet).may_have_tables]

    def needs_merges_loaded(self, sheet: str) -> bool:
        return self._scan_sheet(sheet).may_have_merges

    def list_uncalculated_cells(self, sheet: str) -> Iterator[Address]:
        if self._scan_sheet(sheet).may_have_uncalculated:
            for address, cell in self._read_cells(sheet):
                value = cell.findtext("{*}v")
                # An empty value is a result only for a formula that returns text.
                has_result = value is not None if cell.get("t") == "str" else bool(value and value.strip())
                if not has_result and cell.find("{*}f") is not None and cell.find("{*}is") is None:
                    yield address

    def find_negative_numbers(self, sheet: str) -> dict[Address, float]:
        cells = self._read_cells(sheet) if self._scan_sheet(sheet).may_have_negatives else ()
        values = ((address, cell.findtext("{*}v", "")) for address, cell in cells if cell.get("t", "n") == "n")
        return {address: float(value) for address, value in values if value.startswith("-")}

    @cached_property
    def _max_string_size(self) -> int:
        blocks = self._archive.read_blocks(_SHARED_STRINGS, b"si>")
        return max((max(map(len, block.split(b"si>"))) for block in blocks), default=0)

    def _scan_sheet(self, sheet: str) -> _SheetScan:
        if sheet not in self._scans:
            scan = self._scans[sheet] = _SheetScan()
            row_count, column_count = 0, 26
            for block in self._read_rows(sheet):
                row_count = max(row_count, *map(int, _ROW_NUMBER.findall(block)), 0)
                if column_count == 26 and _TWO_LETTER_COLUMN.search(block):
                    column_count = 16_384
                scan.shared_string_count += block.count(b't="s"') + block.count(b"t='s'")
                scan.may_have_merges |= b"mergeCell" in block
                scan.may_have_uncalculated |= bool(_FORMULA_WITHOUT_VALUE.search(block))
                scan.may_have_negatives |= b"v>-" in block
                scan.may_have_tables |= b"tablePart" in block
            scan.cell_count = (row_count or _MAX_ROWS) * column_count
        return self._scans[sheet]

    def _read_rows(self, sheet: str) -> Iterator[bytes]:
        return self._archive.read_blocks(self._parts.get(sheet, ""), b"row>")

    def _read_cells(self, sheet: str) -> Iterator[tuple[Address, ElementTree.Element]]:
        """A row or a cell with no reference follows the one before it."""
        row_index = -1
        for row in self._archive.read_elements(self._parts.get(sheet, ""), "row"):
            row_index, column_index = int(row.get("r", row_index + 2)) - 1, -1
            for cell in row:
                if reference := re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", "")):
                    row_index, column_index = int(reference[2]) - 1, _parse_column(reference[1])
                else:
                    column_index += 1
                yield (row_index, column_index), cell


def _parse_column(letters: str) -> int:
    return reduce(lambda number, letter: number * 26 + ord(letter) - ord("A") + 1, letters, 0) - 1
