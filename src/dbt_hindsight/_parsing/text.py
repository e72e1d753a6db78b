"""Text and boolean values, and the texts that mean null."""

from functools import partial

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]

from dbt_hindsight._arrays import find_first_match, get_byte_range, has_only_range, map_chunks, map_distinct
from dbt_hindsight._columns import Column
from dbt_hindsight._errors import InvalidValueError
from dbt_hindsight._parsing.grid import Cells

_FULL_WIDTH_LEAD_BYTE = 0xEF
_BOOLEANS = dict.fromkeys(["true", "t", "yes", "y", "1"], True) | dict.fromkeys(["false", "f", "no", "n", "0"], False)


def prepare_cells(cells: Cells, column: Column) -> Cells:
    """Apply `null_values`, and in a column that is not text, replace full-width digits and signs."""
    is_text = column.type == pa.string()
    if is_text and not column.null_values:
        return cells
    null_values = pa.array(column.null_values, pa.string())

    def prepare_chunk(chunk: pa.Array) -> pa.Array:
        _, highest = get_byte_range(chunk)
        # Numbers and dates have no character as high as the N of NULL, so most chunks need no comparison.
        may_have_nulls = any(max(value.encode()) <= ord(highest) for value in column.null_values)
        if may_have_nulls and (is_null_value := pc.is_in(chunk, null_values)).true_count:
            chunk = pc.if_else(is_null_value, None, chunk)
        if is_text or ord(highest) < _FULL_WIDTH_LEAD_BYTE:
            return chunk
        # NFKC on any other text would read 5² as 52.
        is_full_width = pc.match_substring_regex(chunk, r"^[ -~\x{3000}\x{FF01}-\x{FF5E}\x{FFE5}]+$")
        return pc.if_else(is_full_width, pc.utf8_normalize(chunk, "NFKC"), chunk)

    text = map_chunks(prepare_chunk, cells.text, pa.string())
    return Cells(text, None if cells.numbers is None else pc.if_else(text.is_valid(), cells.numbers, None))


def build_type_error(value: str, expected: str, column: Column) -> InvalidValueError:
    """The error for a value that is not of the column's type, with the arguments that would read the file."""
    null_values = {column.name: [value]} if len(value) <= 30 else "..."
    return InvalidValueError(
        value,
        f"is not {expected}. If it means null, pass null_values={null_values}; if the row is not data, pass "
        "exclude_rows or skip_footer; otherwise correct the cell, or declare the column as text.",
    )


def parse_text(cells: Cells) -> pa.ChunkedArray:
    if cells.numbers is not None and (value := find_first_match(cells.number_cells, r"e\+", characters=b"e")):
        raise InvalidValueError(
            value,
            "is a number cell, of which a spreadsheet keeps only 15 digits. Format the cell as text and enter it "
            "again, or declare the column as double.",
        )
    return map_chunks(normalize_text, cells.text, pa.string())


def normalize_text(chunk: pa.Array) -> pa.Array:
    """Text that looks the same must compare equal, or saving a file again would open revisions."""
    # No-break spaces, and the accents and Hangul letters that macOS stores apart from their base.
    unnormalized = r"[\x{A0}\p{M}\x{1100}-\x{11FF}]"
    if has_only_range(chunk, "\0", "~") or not (mask := pc.match_substring_regex(chunk, unnormalized)).true_count:
        return chunk
    return pc.if_else(mask, pc.replace_substring(pc.utf8_normalize(chunk, "NFC"), "\xa0", " "), chunk)


def parse_booleans(text: pa.ChunkedArray, column: Column) -> pa.ChunkedArray:
    def parse_boolean(value: str) -> bool:
        if value.lower() not in _BOOLEANS:
            raise build_type_error(value, "a boolean", column)
        return _BOOLEANS[value.lower()]

    return map_chunks(partial(map_distinct, parse_boolean, to=column.type), text, column.type)
