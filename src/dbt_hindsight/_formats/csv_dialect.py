"""The syntax of CSV, and its parsing by Arrow.

Arrow's parser accepts anything: it joins text that follows a closing quote, and lets an unclosed quote take the rest
of the file. So it is only given records that match the grammar here. All patterns work in both RE2 and `re`.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]
import pyarrow.csv  # type: ignore[import-untyped]

LINE_BREAK = r"(?:\r\n|\r|\n)"
_PARSER_HEADROOM_BYTES = 64 << 20


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quote: str | None
    escape: str | None

    @cached_property
    def _delimiter(self) -> str:
        return _to_pattern(self.delimiter)

    @cached_property
    def _padding(self) -> str:
        """Spaces around a quoted field."""
        return "" if self.delimiter == " " else " *"

    @cached_property
    def _quoted_field(self) -> str:
        quote, escape = _to_pattern(self.quote), _to_pattern(self.escape)
        plain = f"[^{quote}{escape}]*"
        return rf"{quote}{plain}(?:(?:{quote}{quote}{self._or_escaped}){plain})*{quote}{self._padding}"

    @cached_property
    def _unquoted_field(self) -> str:
        """At least one character. A quote is text anywhere but at the start."""
        special = rf"{self._delimiter}{_to_pattern(self.escape)}\r\n"
        rest = f"(?:[^{special}]{self._or_escaped})*" if self.escape else f"[^{special}]*"
        return f"(?:[^ {_to_pattern(self.quote)}{special}]{self._or_escaped}){rest}"

    @cached_property
    def _or_escaped(self) -> str:
        return rf"|{_to_pattern(self.escape)}[\s\S]" if self.escape else ""

    @cached_property
    def _field(self) -> str:
        quoted = f"{self._quoted_field}|" if self.quote else ""
        return f"{self._padding}(?:{quoted}{self._unquoted_field}|)"

    @cached_property
    def record_pattern(self) -> str:
        return f"{self._field}(?:{self._delimiter}{self._field})*{LINE_BREAK}"

    def count_fields(self, record: bytes) -> int:
        return len(re.findall(f"{self._field}(?:{self._delimiter}|{LINE_BREAK})".encode(), record))

    def find_valid_length(self, lines: bytes) -> int:
        """The length of the whole records at the start of `lines`, which ends in a line break."""
        if not _contains(lines, self.quote) and not _contains(lines, self.escape):
            return len(lines)
        return len(lines) - len(_replace(lines, rf"\A(?:{self.record_pattern})*", ""))

    def parse_records(self, records: bytes, width: int) -> list[pa.Array]:
        """The columns of valid records, null where a record is too short.

        If a record has more than `width` fields there is one more column, with its first extra field that is not empty.
        """
        if self.escape:
            # An escape before an ordinary character, as in \N, is text. Arrow would drop it.
            escape = _to_pattern(self.escape)
            special = rf"[{self._delimiter}{_to_pattern(self.quote)}{escape}\r\n]"
            records = _replace(records, f"({escape}{special})|({escape})", r"\1\2\2")
        if self._has_padded_quote(records):
            # Arrow reads a quote after a space as text.
            records = _replace(records, f" *({self._quoted_field}|{self._unquoted_field})", r"\1")
        for column_count in (width, width + 1):
            with suppress(pa.ArrowInvalid):
                return self._parse(records, column_count)
        return self._parse(self._truncate_records(records, width), width + 1)

    def _has_padded_quote(self, records: bytes) -> bool:
        if not self._padding or not _contains(records, self.quote) or not _contains(records, f" {self.quote}"):
            return False
        pattern = rf"(?:^|[{self._delimiter}\r\n]) +{_to_pattern(self.quote)}"
        return bool(pc.match_substring_regex(_wrap(records), pattern)[0].as_py())

    def _truncate_records(self, records: bytes, width: int) -> bytes:
        """Keep one extra field, so that one long record does not widen all the others."""
        field, delimiter = f"(?>{self._field})", self._delimiter
        empty = f"{delimiter}{self._padding}(?:{_to_pattern(self.quote) * 2})?(?={delimiter})"
        kept = f"({field}(?:{delimiter}{field}){{0,{width - 1}}}+)"
        pattern = f"{kept}(?:{empty})*+({delimiter}{field})?(?:{delimiter}{field})*+{LINE_BREAK}"
        return re.sub(pattern.encode(), rb"\1\2\n", records)

    def _parse(self, records: bytes, column_count: int) -> list[pa.Array]:
        # Arrow aborts the process if one of the parser's own allocations fails. This one raises MemoryError first.
        pa.allocate_buffer(_PARSER_HEADROOM_BYTES)
        table = pyarrow.csv.read_csv(
            pa.BufferReader(records),
            pyarrow.csv.ReadOptions(
                column_names=[str(index) for index in range(column_count)],
                block_size=len(records) + 1,
                use_threads=False,
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self.delimiter,
                quote_char=self.quote or False,
                escape_char=self.escape or False,
                newlines_in_values=True,
                ignore_empty_lines=False,
                pad_short_rows=True,
            ),
            pyarrow.csv.ConvertOptions(
                default_column_type=pa.string(), null_values=[], strings_can_be_null=True, check_utf8=False
            ),
        )
        return [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns]


def _to_pattern(character: str | None) -> str:
    return "" if character is None else rf"\x{ord(character):02x}"


def _contains(content: bytes, text: str | None) -> bool:
    return text is not None and text.encode() in content


def _wrap(content: bytes) -> pa.Array:
    """An array of one value, with no copy."""
    offsets = pa.array([0, len(content)], pa.int32()).buffers()[1]
    return pa.Array.from_buffers(pa.binary(), 1, [None, offsets, pa.py_buffer(content)])


def _replace(content: bytes, pattern: str, replacement: str) -> bytes:
    """`re.sub` by RE2, which runs in linear time and releases the GIL."""
    return bytes(pc.replace_substring_regex(_wrap(content), pattern, replacement)[0].as_py())
