"""The arguments of `read_folder` that apply to a whole file, validated before any file is opened."""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from dbt_hindsight._columns import Column
from dbt_hindsight._errors import ReadError

type Patterns = Mapping[str, str | re.Pattern[str]]

#: The default of `quote`: double quotes, with a check for stray ones.
AUTO_QUOTE = "auto"


@dataclass(frozen=True, kw_only=True)
class Options:
    columns: Sequence[Column]
    sheets: Sequence[str] | None
    adds_source_sheet: bool
    table: str | None
    file_date: str | None
    exclude_rows: Patterns
    skip_footer: int
    detect_totals: bool
    ragged_rows: bool
    dayfirst: bool | None
    decimal: str | None
    encoding: str
    delimiter: str | None
    quote: str | None
    escape: str | None

    def __post_init__(self) -> None:
        self._validate_workbook_arguments()
        self._validate_file_date()
        self._validate_row_arguments()
        self._validate_csv_arguments()
        flags = {"dayfirst": self.dayfirst, "detect_totals": self.detect_totals, "ragged_rows": self.ragged_rows}
        for argument, value in flags.items():
            if not isinstance(value, bool) and (argument, value) != ("dayfirst", None):
                raise ReadError(f"{argument} must be True or False, not {value!r}.")
        if self.decimal not in (None, ".", ","):
            raise ReadError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        is_added = {"source_file": True, "source_sheet": self.adds_source_sheet, "file_date": bool(self.file_date)}
        for column in self.columns:
            if is_added.get(column.name.lower()):
                raise ReadError(
                    f"read_folder adds the column {column.name!r} itself. To read a header of that name, "
                    "declare the column under another name and list the header in aliases."
                )

    def _validate_workbook_arguments(self) -> None:
        if not isinstance(self.table, str | None):
            raise ReadError(f"table must be text, not {self.table!r}.")
        if self.sheets is not None and self.table is not None:
            raise ReadError("Pass sheet or table, not both: a named table is found on whichever sheet holds it.")
        if self.sheets is not None and not self.sheets:
            raise ReadError("sheet is an empty list. Pass a name, a list of names, or a glob such as '*'.")

    def _validate_file_date(self) -> None:
        if self.file_date is None:
            return
        fix = "Give a strptime pattern such as '%Y-%m-%d'."
        if not isinstance(self.file_date, str) or not re.search("%[Yy]", self.file_date):
            raise ReadError(f"file_date={self.file_date!r} has no year. {fix}")
        try:
            datetime.strptime(datetime(2024, 1, 31).strftime(self.file_date), self.file_date)
        except (ValueError, re.PatternError) as error:
            raise ReadError(f"file_date={self.file_date!r} is invalid ({error}). {fix}") from None

    def _validate_row_arguments(self) -> None:
        if type(self.skip_footer) is not int or self.skip_footer < 0:
            raise ReadError(f"skip_footer must be a number of rows, 0 or more, not {self.skip_footer!r}.")
        if not isinstance(self.exclude_rows, Mapping) or not all(isinstance(name, str) for name in self.exclude_rows):
            raise ReadError("exclude_rows must map a column to a regular expression, such as {'sku': '^Total$'}.")
        for name, pattern in self.exclude_rows.items():
            try:
                re.search(pattern, "")
            except (TypeError, re.PatternError) as error:
                raise ReadError(
                    f"exclude_rows[{name!r}] must be one regular expression, not {pattern!r} ({error})."
                ) from None

    def _validate_csv_arguments(self) -> None:
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "")
        except LookupError, TypeError:
            raise ReadError(f"encoding={self.encoding!r} is unknown. Give a Python codec, such as 'cp1252'.") from None
        quote = '"' if self.quote == AUTO_QUOTE else self.quote
        for argument, value in {"delimiter": self.delimiter, "quote": quote, "escape": self.escape}.items():
            if value is not None and not (
                isinstance(value, str) and re.fullmatch(r"(?a)[^\w\r\n\0\x80-\U0010ffff]", value)
            ):
                raise ReadError(f"{argument} must be one ASCII punctuation or control character, not {value!r}.")
        if self.delimiter is not None and self.delimiter in (quote, self.escape):
            raise ReadError(f"delimiter={self.delimiter!r} must differ from quote and escape.")
