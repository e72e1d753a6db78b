"""Errors, and the description of where in a file they arose."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass

_MAX_QUOTED_LENGTH = 60


class ReadError(ValueError):
    """A location, a file or an argument that `read_folder` rejects. The message gives the cause and the fix."""


class InvalidValueError(Exception):
    """A cell's text that cannot be parsed. The caller that knows its cell converts this to a `ReadError`."""

    def __init__(self, value: str, problem: str) -> None:
        super().__init__(f"{quote_value(value)} {problem}")
        self.value = value


@dataclass(frozen=True)
class Origin:
    """A file, or one sheet of a workbook."""

    file: str
    sheet: str | None = None

    def __str__(self) -> str:
        return self.file if self.sheet is None else f"{self.file}, sheet {self.sheet!r}"

    def build_error(
        self, problem: str, *, row_number: int | None = None, column_index: int | None = None, header: str = ""
    ) -> ReadError:
        """`row_number` counts from 1, as in a spreadsheet, and `column_index` from 0."""
        parts = [str(self)]
        if row_number is not None:
            parts.append(f"row {row_number}")
        if column_index is not None:
            parts.append(f"column {format_column_letters(column_index)}" + (f" ({header})" if header else ""))
        return ReadError(f"{', '.join(parts)}: {problem}")


def format_column_letters(column_index: int) -> str:
    quotient, letter = divmod(column_index, 26)
    return (format_column_letters(quotient - 1) if quotient else "") + chr(ord("A") + letter)


def quote_value(value: str) -> str:
    """A value from a file, truncated for a message."""
    return repr(value if len(value) <= _MAX_QUOTED_LENGTH else value[: _MAX_QUOTED_LENGTH - 3] + "...")


def suggest_name(name: str, candidates: Iterable[str]) -> str:
    matches = difflib.get_close_matches(name, list(candidates), n=1)
    return f" Did you mean {matches[0]!r}?" if matches else ""
