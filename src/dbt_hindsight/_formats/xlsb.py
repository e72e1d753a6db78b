"""Inspecting xlsb workbooks, whose parts are sequences of binary records ([MS-XLSB] section 2.1.4)."""

import struct
from collections.abc import Iterator
from functools import cached_property

from dbt_hindsight._errors import Origin
from dbt_hindsight._formats.archive import Archive
from dbt_hindsight._formats.inspection import EXCEL_LIMITS, Address, Inspector

_ROW, _RK_CELL, _FLOAT_CELL, _SHARED_STRING_CELL, _FLOAT_FORMULA, _SHARED_STRING, _SHEET = 0, 2, 5, 7, 9, 19, 156
#: The record types of cells that are not blank. Each starts with a column index and a style, of four bytes each.
_VALUE_CELLS = range(2, 12)
_UINT32 = struct.Struct("<I")


class XlsbInspector(Inspector):
    def __init__(self, archive: Archive, origin: Origin) -> None:
        self._archive = archive
        self._file = origin.file
        targets = archive.read_relationships("xl/workbook.bin")
        self._parts = {}
        for record_type, data in self._read_records("xl/workbook.bin"):
            if record_type == _SHEET:
                relationship_id, rest = _split_string(data[8:])
                self._parts[_split_string(rest)[0]] = targets.get(relationship_id, "")

    def check_limits(self, sheet: str) -> None:
        origin, size = Origin(self._file, sheet), self._archive.unpacked_size
        row_count = column_count = 0
        for (row_index, column_index), record_type, data in self._read_cells(sheet):
            if row_index >= row_count or column_index >= column_count:
                row_count, column_count = max(row_count, row_index + 1), max(column_count, column_index + 1)
                EXCEL_LIMITS.check_cell_count(row_count, column_count, origin)
                EXCEL_LIMITS.check_unpacked_size(size, origin)
            if record_type == _SHARED_STRING_CELL:
                size += self._string_sizes.get(data[8:12], 0)
        EXCEL_LIMITS.check_unpacked_size(size, origin)

    def find_negative_numbers(self, sheet: str) -> dict[Address, float]:
        numbers = {}
        for address, record_type, data in self._read_cells(sheet):
            if record_type == _RK_CELL and data[11] & 0x80:
                numbers[address] = _decode_rk(data[8:12])
            elif record_type in (_FLOAT_CELL, _FLOAT_FORMULA) and data[15] & 0x80:
                numbers[address] = struct.unpack_from("<d", data, 8)[0]
        return numbers

    @cached_property
    def _string_sizes(self) -> dict[bytes, int]:
        """Each shared string's size as UTF-8, by its encoded index."""
        strings = (data for kind, data in self._read_records("xl/sharedStrings.bin") if kind == _SHARED_STRING)
        return {_UINT32.pack(index): len(_split_string(data[1:])[0].encode()) for index, data in enumerate(strings)}

    def _read_cells(self, sheet: str) -> Iterator[tuple[Address, int, bytes]]:
        row_index = 0
        for record_type, data in self._read_records(self._parts.get(sheet, "")):
            if record_type == _ROW:
                row_index = _UINT32.unpack_from(data)[0]
            elif record_type in _VALUE_CELLS:
                yield (row_index, _UINT32.unpack_from(data)[0]), record_type, data

    def _read_records(self, part: str) -> Iterator[tuple[int, bytes]]:
        """Each record is a type and a size, both variable-length integers, and then its data."""
        content = b"".join(self._archive.read_blocks(part))
        offset = 0
        while offset < len(content):
            record_type, offset = _read_varint(content, offset)
            size, offset = _read_varint(content, offset)
            yield record_type, content[offset : offset + size]
            offset += size


def _read_varint(content: bytes, offset: int) -> tuple[int, int]:
    """The value, seven bits to a byte, and the offset after it."""
    value = 0
    for shift in (0, 7, 14, 21):
        byte = content[offset]
        value, offset = value | (byte & 0x7F) << shift, offset + 1
        if byte < 0x80:
            break
    return value, offset


def _split_string(data: bytes) -> tuple[str, bytes]:
    end = 4 + 2 * _UINT32.unpack_from(data)[0]
    return data[4:end].decode("utf-16-le", "replace"), data[end:]


def _decode_rk(data: bytes) -> float:
    """30 bits of an integer or of a double, after one bit that says which and one that divides by 100."""
    bits = int.from_bytes(data, "little", signed=True)
    value: float = bits >> 2 if bits & 2 else struct.unpack("<d", struct.pack("<ii", 0, bits & ~3))[0]
    return value / 100 if bits & 1 else value
