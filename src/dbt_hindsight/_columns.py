"""The declared columns: `columns`, and the arguments that say more about each."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import pyarrow as pa  # type: ignore[import-untyped]

from dbt_hindsight._errors import ReadError, suggest_name

type NullValues = Iterable[str] | Mapping[str, Iterable[str]]

_TYPES: dict[str, pa.DataType] = {
    "text": pa.string(),
    "smallint": pa.int16(),
    "integer": pa.int32(),
    "bigint": pa.int64(),
    "double": pa.float64(),
    "boolean": pa.bool_(),
    "date": pa.date32(),
    "time": pa.time64("us"),
    "timestamp": pa.timestamp("us"),
    "timestamptz": pa.timestamp("us", "UTC"),
}
_TYPE_SYNONYMS = {
    "varchar": "text",
    "string": "text",
    "int": "integer",
    "float": "double",
    "double precision": "double",
    "bool": "boolean",
    "datetime": "timestamp",
}
_DECIMAL_TYPE = re.compile(r"(?:decimal|numeric) ?\( ?(\d{1,2}) ?(?:, ?(\d{1,2}) ?)?\)")
_DEFAULT_NULL_VALUES = frozenset(["NULL", "Null", "null", r"\N"])


@dataclass(frozen=True)
class Column:
    """A declared column."""

    name: str
    type_name: str
    type: pa.DataType
    header_keys: frozenset[str]
    null_values: frozenset[str]
    is_optional: bool
    is_required: bool


def is_numeric(data_type: pa.DataType) -> bool:
    return bool(pa.types.is_integer(data_type) or pa.types.is_decimal(data_type) or pa.types.is_floating(data_type))


def normalize_header(header: str) -> str:
    """The key by which headers match: without case, spaces and underscores."""
    return re.sub(r"[\s_\ufeff\u200b]", "", unicodedata.normalize("NFC", header)).casefold()


def declare_columns(
    columns: Mapping[str, str],
    aliases: Mapping[str, Iterable[str]],
    optional: Iterable[str],
    required: Iterable[str],
    null_values: NullValues | None,
) -> list[Column]:
    if not isinstance(columns, Mapping) or not columns:
        raise ReadError("columns must map each column to its type, such as {'code': 'text', 'price': 'decimal(12,2)'}.")
    if not isinstance(aliases, Mapping):
        raise ReadError("aliases must map a column to its other headers, such as {'price': ['List price']}.")
    optional, required = list_strings("optional", optional), list_strings("required", required)
    if not isinstance(null_values, Mapping):
        null_values = {} if null_values is None else dict.fromkeys(columns, list_strings("null_values", null_values))
    references = {"aliases": aliases, "optional": optional, "required": required, "null_values": null_values}
    for argument, names in references.items():
        for name in names:
            if name not in columns:
                suggestion = suggest_name(str(name), map(str, columns))
                raise ReadError(f"{argument} names {name!r}, which is not in columns.{suggestion}")

    declared = []
    names_by_key: dict[str, str] = {}
    for name, type_name in columns.items():
        if name in optional and name in required:
            raise ReadError(f"Column {name!r} is in both optional and required. Remove it from one of them.")
        headers = list_strings("columns", [name]) + list_strings("aliases", aliases.get(name, ()))
        for header in headers:
            if not (key := normalize_header(header)):
                raise ReadError(f"The header {header!r} of column {name!r} is blank. Give it a name.")
            if (other := names_by_key.setdefault(key, name)) != name:
                raise ReadError(f"The header {header!r} would match both {other!r} and {name!r}. Keep one of them.")
        data_type = _parse_type(name, type_name)
        nulls = frozenset() if data_type == pa.string() else _DEFAULT_NULL_VALUES
        if name in null_values:
            nulls = frozenset(map(str.strip, list_strings("null_values", null_values[name]))) - {""}
        keys = frozenset(map(normalize_header, headers))
        declared.append(Column(name, type_name, data_type, keys, nulls, name in optional, name in required))
    return declared


def list_strings(argument: str, value: Iterable[str]) -> list[str]:
    """The strings of an argument that takes one or several."""
    strings = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    for string in strings:
        if not isinstance(string, str):
            raise ReadError(f"{argument} must be text, not {string!r}.")
    return strings


def _parse_type(column_name: str, type_name: str) -> pa.DataType:
    name = " ".join(str(type_name).lower().split())
    if match := _DECIMAL_TYPE.fullmatch(name):
        precision, scale = int(match[1]), int(match[2] or 0)
        if scale <= precision and 1 <= precision <= 38:
            return pa.decimal128(precision, scale)
    elif (name := _TYPE_SYNONYMS.get(name, name)) in _TYPES:
        return _TYPES[name]
    raise ReadError(
        f"Column {column_name!r} has the unknown type {type_name!r}.{suggest_name(name, _TYPES)} "
        f"The types are {', '.join(_TYPES)} and decimal(digits,places), with up to 38 digits."
    )
