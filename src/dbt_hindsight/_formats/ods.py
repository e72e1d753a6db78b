"""Inspecting ods workbooks. calamine loads all their sheets on opening, so the limits apply to the sum."""

from collections import defaultdict

from dbt_hindsight._errors import Origin
from dbt_hindsight._formats.archive import Archive
from dbt_hindsight._formats.inspection import ODS_LIMITS, Address, CellRange, Inspector

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


class OdsInspector(Inspector):
    def __init__(self, archive: Archive, origin: Origin) -> None:
        self._merges: dict[str, list[CellRange]] = defaultdict(list)
        self._uncalculated: dict[str, list[Address]] = defaultdict(list)
        size, cell_count = archive.unpacked_size, 0
        row_index = row_count = column_count = 0
        merges: list[CellRange] = []
        uncalculated: list[Address] = []
        for element in archive.read_elements("content.xml", "table-row", "table"):
            if element.tag == f"{_TABLE}table":
                name = element.get(f"{_TABLE}name", "")
                ODS_LIMITS.check_cell_count(row_count, column_count, Origin(origin.file, name), other_sheets=cell_count)
                self._merges[name], self._uncalculated[name] = merges, uncalculated
                cell_count += row_count * column_count
                row_index = row_count = column_count = 0
                merges, uncalculated = [], []
                continue
            height = int(element.get(f"{_TABLE}number-rows-repeated", 1))
            column_index = 0
            for cell in element:
                width = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                if _VALUE_TYPE in cell.attrib or f"{_TABLE}formula" in cell.attrib:
                    row_count, column_count = row_index + height, max(column_count, column_index + width)
                    # A repeated cell is stored once, but calamine copies its text.
                    if height * width > 1:
                        size += (height * width - 1) * len("".join(cell.itertext()).encode())
                    if _VALUE_TYPE not in cell.attrib and not len(cell):
                        uncalculated.append((row_index, column_index))
                if (span := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                    merges.append(((row_index, column_index), (row_index + span - 1, column_index)))
                column_index += width
            row_index += height
        ODS_LIMITS.check_unpacked_size(size, origin)

    def needs_merges_loaded(self, sheet: str) -> bool:
        return False

    def list_merges(self, sheet: str) -> list[CellRange]:
        return self._merges[sheet]

    def list_uncalculated_cells(self, sheet: str) -> list[Address]:
        return self._uncalculated[sheet]

    def find_negative_numbers(self, sheet: str) -> dict[Address, float]:
        """ods stores a date as ISO 8601 text."""
        return {}
