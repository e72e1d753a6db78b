"""The date part of a value, as people write it: in any order of day, month and year."""

import re
from collections.abc import Iterable
from datetime import date

from dbt_hindsight._errors import quote_value

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {key: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for key in (name, name[:3])} | {"sept": 9}
_WEEKDAY = re.compile(r"(mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_YEAR_LAST = re.compile(r"([0-9][0-9]?)[-/. ]+([0-9][0-9]?)[-/. ]+([0-9]{4}|[0-9]{2})(?![0-9])")
#: Two-digit years that Excel puts in the 1900s and POSIX in the 2000s.
_AMBIGUOUS_YEARS = range(30, 69)


class DateError(Exception):
    """A text that is not one date. `problem` continues a sentence about the value; None means it is no date at all."""

    def __init__(self, text: str, problem: str | None = None) -> None:
        super().__init__(text)
        self.text = text
        self.problem = problem


def is_year_last(text: str) -> bool:
    """Whether the text is all numbers with the year last, so that the order of day and month matters."""
    return bool(_YEAR_LAST.match(text))


def infer_dayfirst(texts: Iterable[str]) -> bool | None:
    """Whether the day comes first, if a number above 12 in one of the texts shows it."""
    evidence: dict[bool, str] = {}
    for text in texts:
        if match := _YEAR_LAST.fullmatch(" ".join(_tokenize(text))):
            first, second = int(match[1]), int(match[2])
            if min(first, second) <= 12 < max(first, second) <= 31:
                dayfirst = first > 12
                if other := evidence.get(not dayfirst):
                    raise DateError(
                        text,
                        f"has the {_name_first_part(dayfirst)} first, but {quote_value(other.strip())} in the same "
                        f"column has the {_name_first_part(not dayfirst)} first. Write the column one way.",
                    )
                evidence.setdefault(dayfirst, text)
    return next(iter(evidence), None)


def parse_date(text: str, dayfirst: bool | None, *, is_order_inferred: bool) -> date:
    """`text` may end in what separated it from a time of day."""
    if re.fullmatch(r"[0-9]{5}([.,][0-9]+)?\s*", text):
        raise DateError(
            text, "is a spreadsheet's serial number, not a date. Format the cells as dates, or declare a number type."
        )
    order = ""
    match _tokenize(text):
        case [digits] if len(digits) == 8 and digits.isdigit():
            year, month, day = digits[:4], digits[4:6], digits[6:]
        case [year, month, day] if len(year) == 4 and year.isdigit():
            pass
        case [day, month, year] if month in _MONTHS:
            pass
        case [month, day, year] if month in _MONTHS:
            pass
        case [first, second, year] if _YEAR_LAST.fullmatch(f"{first} {second} {year}"):
            is_ambiguous = dayfirst is None and int(first) != int(second) and max(int(first), int(second)) <= 12
            if is_ambiguous or (len(year) == 2 and is_order_inferred):
                raise DateError(
                    text,
                    "is ambiguous: nothing in the column decides the order of its parts. "
                    "Pass dayfirst=True for day/month/year, or dayfirst=False for month/day/year.",
                )
            day, month = (first, second) if dayfirst else (second, first)
            order = "" if dayfirst is None else f"is not a date with the {_name_first_part(dayfirst)} first."
        case _:
            raise DateError(text)
    if not re.fullmatch(r"(\d\d){1,2} \d\d? \d\d?", f"{year} {_MONTHS.get(month, month)} {day}", re.ASCII):
        raise DateError(text)
    try:
        return date(_expand_year(year, text), int(_MONTHS.get(month, month)), int(day))
    except ValueError:
        is_swappable = order and int(day) <= 12 < int(month) <= 31
        raise DateError(text, f"{order} Check the argument dayfirst." if is_swappable else None) from None


def _tokenize(text: str) -> list[str]:
    """The numbers and words, without a weekday, an ordinal suffix, or the T or `at` before a time of day."""
    bare = re.sub(r"(?<=\d)(st|nd|rd|th)\b|(?<=\d)t$|\bat\s+$", "", text.lower())
    tokens: list[str] = re.findall(r"\d+|[^\d\s/.,-]+", bare)
    return tokens[1:] if tokens and _WEEKDAY.fullmatch(tokens[0]) else tokens


def _expand_year(digits: str, text: str) -> int:
    year = int(digits)
    if len(digits) == 4:
        return year
    if year in _AMBIGUOUS_YEARS:
        raise DateError(
            text, f"may be in {1900 + year} or {2000 + year}. Write the year in full, or declare the column as text."
        )
    return year + (2000 if year < _AMBIGUOUS_YEARS.start else 1900)


def _name_first_part(dayfirst: bool) -> str:
    return "day" if dayfirst else "month"
