"""Finding the dialect and the header at the top of a CSV file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from dbt_hindsight._errors import Origin
from dbt_hindsight._formats.csv_dialect import LINE_BREAK, Dialect
from dbt_hindsight._options import AUTO_QUOTE, Options
from dbt_hindsight._parsing.header import HEADER_SEARCH_ROWS, Header, find_header

MAX_COLUMNS = 16_384
_DELIMITERS = ",;\t|"
#: Delimiters that an error suggests, but that are never assumed.
_RARE_DELIMITERS = "~^!*\x01\x1f"
_HEADER_PUNCTUATION = " :#@$&+=/-"
_MARKUP = re.compile(rb"\s*(<(!doctype|\?xml|html|head|meta|body|style|div|table)\b|MIME-Version:)", re.IGNORECASE)


@dataclass(frozen=True)
class CsvLayout:
    dialect: Dialect
    header: Header
    #: The number of bytes up to the end of the header.
    data_offset: int


def find_layout(head: bytes, origin: Origin, options: Options) -> CsvLayout:
    """The delimiter is the one that yields the declared headers. `head` is the file's first lines, as UTF-8."""
    delimiters = options.delimiter or ("\t" if ".tsv" in origin.file.lower() else "") + _DELIMITERS
    quote = '"' if options.quote == AUTO_QUOTE else options.quote
    layout = _find_best_layout(head, delimiters, quote, options)
    if not layout.header.is_complete:
        _check_other_causes(head, layout, origin, options)
    layout.header.validate(origin)
    return layout


def _find_best_layout(head: bytes, delimiters: Iterable[str], quote: str | None, options: Options) -> CsvLayout:
    escape = None if options.escape == quote else options.escape
    candidates = [each for each in dict.fromkeys(delimiters) if each not in (quote, escape)]
    layouts = []
    for delimiter in (each for each in candidates if each == candidates[0] or each.encode() in head):
        layouts.append(_find_header(head, Dialect(delimiter, quote, escape), options))
        if len(layouts[-1].header.matches) == len(options.columns) > 1:
            break
    return max(layouts, key=lambda layout: (layout.header.rank, layout.header.width))


def _find_header(head: bytes, dialect: Dialect, options: Options) -> CsvLayout:
    """A line that is no valid record, as a title may be, is read with its quotes as text."""
    pattern = re.compile(rf"((?>{dialect.record_pattern}))|[^\r\n]*{LINE_BREAK}".encode())
    offsets = []

    def parse_match(match: re.Match[bytes]) -> list[str]:
        offsets.append(match.end())
        row_dialect = dialect if match[1] else Dialect(dialect.delimiter, None, None)
        width = min(row_dialect.count_fields(match[0]), MAX_COLUMNS + 1)
        return [column[0].as_py() or "" for column in row_dialect.parse_records(match[0], width)[:width]]

    header = find_header(map(parse_match, islice(pattern.finditer(head), HEADER_SEARCH_ROWS)), options.columns)
    return CsvLayout(dialect, header, offsets[header.row_number - 1] if offsets else 0)


def _check_other_causes(head: bytes, layout: CsvLayout, origin: Origin, options: Options) -> None:
    """Raise if the headers are missing because the file is not CSV in this encoding and dialect."""
    if _MARKUP.match(head):
        raise origin.build_error(
            "the file is HTML or XML, whatever its name says. Export it as CSV or xlsx, or open it in a spreadsheet "
            "and save it as one of them."
        )
    if b"\0" in head:
        raise origin.build_error(
            f"the file is damaged, or is not {options.encoding} text: it has NUL characters. "
            "For UTF-16 with no byte-order mark, pass encoding='utf-16-le' or encoding='utf-16-be'."
        )
    keys = [key.encode() for column in options.columns for key in column.header_keys]
    lines = head.splitlines(keepends=True)[:HEADER_SEARCH_ROWS]
    line = max(lines, key=lambda line: sum(key in re.sub(rb"[\s_]", b"", line.lower()) for key in keys), default=b"")
    # With one declared column, a header such as unit-price would look like two.
    delimiters = _DELIMITERS + _RARE_DELIMITERS + (_HEADER_PUNCTUATION if len(options.columns) > 1 else "")
    for quote in (layout.dialect.quote, '"', "'"):
        other = _find_best_layout(line, delimiters, quote, options)
        if other.header.is_complete:
            arguments = [] if quote == layout.dialect.quote else [f"quote={quote!r}"]
            if other.dialect.delimiter not in (options.delimiter or _DELIMITERS):
                arguments.append(f"delimiter={other.dialect.delimiter!r}")
            if arguments:
                raise origin.build_error(f"the header is in another CSV dialect. Pass {' and '.join(arguments)}.")
