"""CSV files: decoded and cut into blocks of whole records, which are parsed in parallel."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import accumulate, batched, chain, islice
from pathlib import Path

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]
import webencodings  # type: ignore[import-untyped]

from dbt_hindsight._arrays import get_bytes, has_only_range, map_parallel, trim_to_null
from dbt_hindsight._errors import Origin, quote_value
from dbt_hindsight._formats.compression import read_blocks
from dbt_hindsight._formats.csv_dialect import Dialect
from dbt_hindsight._formats.csv_header import MAX_COLUMNS, CsvLayout, find_layout
from dbt_hindsight._options import AUTO_QUOTE, Options
from dbt_hindsight._parsing.grid import Cells, Defect, Grid

#: Small enough to be decoded within the processor's cache.
_READ_BYTES = 256 << 10
_MIN_READS_PER_BLOCK, _MAX_READS_PER_BLOCK = 16, 64
_MAX_RECORD_BYTES = 16 << 20
#: Short rows are padded to the header's width, so the width bounds the number of rows that are parsed at once.
_MAX_BLOCK_CELLS = 32 << 20
_LONG_ROW = f"is longer than the limit of {_MAX_RECORD_BYTES >> 20} MiB"


@dataclass(frozen=True)
class _Block:
    """Parsed records. The row indexes of its defects count from its first record."""

    columns: Sequence[pa.Array]
    defects: Sequence[Defect]
    #: The index of the first row that is not blank, among those with as many cells as the header.
    first_regular_row: int | None
    #: The rows that end in one or more empty cells beyond the header.
    rows_with_empty_extras: pa.Array | None
    #: The first value that may be several rows joined by two stray quotes, as (row index, column index).
    suspect_cell: tuple[int, int] | None


class _RecordSplitter:
    """Regroups blocks of lines into blocks of whole records, and stops at the first record that is not valid."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        #: What follows the last valid record.
        self.remainder = b""
        self.is_at_end = False

    def split(self, line_blocks: Iterable[bytes]) -> Iterator[bytes]:
        for lines in line_blocks:
            content = self.remainder + lines
            length = self._dialect.find_valid_length(content)
            self.remainder = content[length:]
            if length:
                yield content[:length]
            if len(self.remainder) > _MAX_RECORD_BYTES:
                return
        self.is_at_end = True


def read_delimited(path: Path, origin: Origin, options: Options) -> Grid:
    line_blocks = _read_lines(path, origin, options.encoding)
    head = b"".join(islice(line_blocks, _MIN_READS_PER_BLOCK))
    layout = find_layout(head, origin, options)
    header, width = layout.header, len(layout.header.cells)
    if width > MAX_COLUMNS:
        raise origin.build_error(f"the header has more than the limit of {MAX_COLUMNS:,} columns. Split the file.")

    splitter = _RecordSplitter(layout.dialect)
    record_blocks = splitter.split(_resize_blocks(chain([head[layout.data_offset :]], line_blocks), width))
    blocks = list(map_parallel(partial(_parse_block, layout, options), record_blocks))
    *offsets, row_count = accumulate((len(block.columns[0]) for block in blocks), initial=0)

    columns = {
        index: Cells(pa.chunked_array([block.columns[index] for block in blocks], pa.string()))
        for index in range(header.width)
    }
    defects = [
        Defect([offset + index for index in defect.row_indexes], defect.column_index, defect.problem)
        for offset, block in zip(offsets, blocks, strict=True)
        for defect in block.defects
    ]
    if not options.ragged_rows:
        defects += _find_uneven_extras(blocks, offsets, layout)
    if splitter.remainder:
        defects.append(_describe_remainder(splitter, row_count, layout, origin, options))
    grid = Grid(origin, header, columns, defects, layout.dialect.delimiter)
    for offset, block in zip(offsets, blocks, strict=True):
        if block.suspect_cell:
            row_index, column_index = block.suspect_cell
            raise grid.build_error(
                f"the quoted value {quote_value(block.columns[column_index][row_index].as_py())} spans lines that "
                "each look like a row. If its quotes are text, pass quote=None; if it is one value, pass quote='\"'.",
                offset + row_index,
                column_index,
            )
    return grid


def _read_lines(path: Path, origin: Origin, encoding: str) -> Iterator[bytes]:
    """The file as UTF-8, in blocks that end in a line break. A byte-order mark has precedence over `encoding`."""
    fallback = webencodings.Encoding(encoding, codecs.lookup(encoding))
    lines = partial_line = b""
    try:
        texts, _ = webencodings.iter_decode(read_blocks(path, origin, _READ_BYTES), fallback, errors="strict")
        for text in texts:
            content = text.encode()
            # A carriage return at the very end may be half of a line break.
            end = max(content.rfind(b"\n"), content.rfind(b"\r", 0, -1)) + 1
            if end:
                if lines:
                    yield lines
                lines, partial_line = b"".join([partial_line, memoryview(content)[:end]]), b""
            partial_line += content[end:]
            if len(partial_line) > _MAX_RECORD_BYTES:
                raise origin.build_error(f"a line {_LONG_ROW}. Check that the file is CSV.")
    except UnicodeError:
        raise origin.build_error(
            f"the file is not {encoding} text. Pass its encoding, such as encoding='cp1252' for Excel's plain CSV in "
            "Western Europe and the Americas. If it is in this encoding, it is damaged or cut off."
        ) from None
    yield lines + partial_line + b"\n" if partial_line else lines


def _resize_blocks(line_blocks: Iterable[bytes], width: int) -> Iterator[bytes]:
    """Each column of each block has a fixed cost, so a wide file gets larger blocks, up to `_MAX_BLOCK_CELLS`."""
    max_lines = _MAX_BLOCK_CELLS // width
    read_count = min(max(width, _MIN_READS_PER_BLOCK), _MAX_READS_PER_BLOCK)
    for lines in map(b"".join, batched(line_blocks, read_count, strict=False)):
        if len(lines) <= max_lines or lines.count(b"\n") + lines.count(b"\r") <= max_lines:
            yield lines
        else:
            yield from map(b"".join, batched(lines.splitlines(keepends=True), max_lines, strict=False))


def _parse_block(layout: CsvLayout, options: Options, records: bytes) -> _Block:
    dialect, header, width = layout.dialect, layout.header, len(layout.header.cells)
    raw = dialect.parse_records(records, width)
    suspect_cell = None
    if dialect.quote == '"' and b'"' in records:
        if options.quote == AUTO_QUOTE:
            suspect_cell = _find_joined_rows(raw[:width], dialect.delimiter, options.ragged_rows)
        raw = [_unwrap_formula_text(column) for column in raw]
    columns = [trim_to_null(column) for column in raw]
    is_filled = reduce(pc.or_, (column.is_valid() for column in columns))

    defects = []

    def add_defect(mask: pa.Array, column_index: int, problem: str) -> None:
        if mask.true_count:
            defects.append(Defect(pc.indices_nonzero(mask).to_pylist(), column_index, problem))

    for index in range(header.width, len(columns)):
        add_defect(columns[index].is_valid(), index, _describe_extra_cells(dialect))
    # Unnamed columns at the end of the header need no cells.
    for index in range(1, header.width if raw[header.width - 1].null_count and not options.ragged_rows else 0):
        add_defect(
            pc.and_(is_filled, pc.and_(raw[index - 1].is_valid(), raw[index].is_null())),
            index,
            f"the row has only {index} of the header's {header.width} cells. The file may be cut off, or have a line "
            "break in an unquoted value. If rows leave out their last empty cells, pass ragged_rows=True.",
        )

    is_regular, with_empty_extras = pc.and_(is_filled, raw[width - 1].is_valid()), None
    if len(raw) > width:
        with_empty_extras = pc.indices_nonzero(
            pc.and_(is_filled, pc.and_(raw[width].is_valid(), columns[width].is_null()))
        )
        is_regular = pc.and_(is_regular, raw[width].is_null())
    first_regular_row = pc.index(is_regular, True).as_py() if is_regular.true_count else None
    return _Block(columns[: header.width], defects, first_regular_row, with_empty_extras, suspect_cell)


def _describe_extra_cells(dialect: Dialect) -> str:
    return (
        f"the row has extra cells, beyond the last header. A value may have an unquoted {dialect.delimiter!r}, or the "
        "file may need the argument delimiter, quote or escape."
    )


def _find_uneven_extras(blocks: Sequence[_Block], offsets: Sequence[int], layout: CsvLayout) -> list[Defect]:
    """Some programs end every row with a delimiter. If only some rows have one, their cells may have shifted."""
    if all(block.first_regular_row is None for block in blocks):
        return []
    row_indexes = [
        offset + index
        for offset, block in zip(offsets, blocks, strict=True)
        if block.rows_with_empty_extras is not None
        for index in block.rows_with_empty_extras.to_pylist()
    ]
    problem = f"{_describe_extra_cells(layout.dialect)} If the extra cells are only padding, pass ragged_rows=True."
    return [Defect(row_indexes, len(layout.header.cells), problem)]


def _describe_remainder(
    splitter: _RecordSplitter, row_count: int, layout: CsvLayout, origin: Origin, options: Options
) -> Defect:
    """Raises, unless what is not valid CSV is within the rows that `skip_footer` leaves out."""
    lines = [line for line in splitter.remainder.splitlines() if line.strip()]
    if splitter.is_at_end and len(lines) <= options.skip_footer:
        return Defect(range(row_count, row_count + len(lines)), 0, "the row is not valid CSV.")
    problem = "a quoted value is not closed where its cell ends" + ("" if splitter.is_at_end else f", or {_LONG_ROW}")
    fix = "If the file's quotes are text, pass quote=None; otherwise it is cut off or damaged."
    if layout.dialect.escape is None and f"\\{layout.dialect.quote}".encode() in lines[0]:
        fix = r"If a backslash escapes its quotes, pass escape='\\'."
    raise origin.build_error(f"{problem}. {fix}", row_number=layout.header.row_number + row_count + 1)


def _find_joined_rows(columns: Sequence[pa.Array], delimiter: str, ragged_rows: bool) -> tuple[int, int] | None:
    """Find a value whose lines have the delimiters that they would have if its quotes were text."""
    width = len(columns)
    for column_index, column in enumerate(columns):
        if has_only_range(column, " ", "~") or not re.search(rb"[\r\n]", get_bytes(column)):
            continue
        has_delimiters = pc.greater_equal(pc.count_substring(column, delimiter), width - 1)
        for row_index in pc.indices_nonzero(has_delimiters).to_pylist():
            first, *others = (line.count(delimiter) for line in re.split(r"\r\n|\r|\n", column[row_index].as_py()))
            surplus = first - (width - 1 - column_index)
            starts_row = surplus == 0 or (surplus > 0 and width - 1 in others[:-1])
            if others and (ragged_rows or (starts_row and others[-1] == column_index)):
                return row_index, column_index
    return None


def _unwrap_formula_text(column: pa.Array) -> pa.Array:
    """Exporters write ="00123" so that a spreadsheet keeps the zeros."""
    return pc.replace_substring_regex(column, r'^ *="([^"]*)" *$', r"\1") if b'="' in get_bytes(column) else column
