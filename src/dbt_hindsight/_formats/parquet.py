"""Parquet files. Their values are parsed as text is, so that the declared types have one meaning in every format."""

from pathlib import Path

import pyarrow as pa  # type: ignore[import-untyped]
lazy import pyarrow.parquet as pq  # type: ignore[import-untyped]

from dbt_hindsight._arrays import trim_to_null
from dbt_hindsight._columns import is_numeric, normalize_header
from dbt_hindsight._errors import Origin
from dbt_hindsight._formats.cell_text import format_floats
from dbt_hindsight._options import Options
from dbt_hindsight._parsing.grid import Cells, Grid
from dbt_hindsight._parsing.header import find_header

PARQUET_SIGNATURE = b"PAR1"


def read_parquet(path: Path, origin: Origin, options: Options) -> Grid:
    try:
        with path.open("rb") as source, pq.ParquetFile(source, page_checksum_verification=True) as file:
            names = file.schema_arrow.names
            header = find_header([names], options.columns, first_row_number=0)
            header.validate(origin)
            used_keys = {*map(normalize_header, options.exclude_rows)}.union(*(c.header_keys for c in options.columns))
            indexes = [index for index, name in enumerate(names) if normalize_header(name) in used_keys]
            batches = list(file.iter_batches(columns=[names[index] for index in indexes]))
            fields = {index: file.schema_arrow.field(index) for index in indexes}
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, OSError, UnicodeError) as error:
        raise origin.build_error(f"the Parquet file is damaged or cut off ({error}). Fetch it again.") from None

    columns = {}
    for index, field in fields.items():
        try:
            columns[index] = _convert_column(pa.chunked_array([batch[field.name] for batch in batches], field.type))
        except pa.ArrowInvalid, pa.ArrowNotImplementedError:
            problem = f"the Parquet type {field.type} cannot be read. Remove the column from columns."
            raise origin.build_error(problem, column_index=index, header=field.name) from None
    return Grid(origin, header, columns, is_structured=True)


def _convert_column(column: pa.ChunkedArray) -> Cells:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_floating(column.type):
        # Through text, a float32 such as 0.1 keeps its shortest form.
        numbers = column if column.type == pa.float64() else column.cast(pa.string()).cast(pa.float64())
        return Cells(pa.chunked_array(map(format_floats, numbers.chunks), pa.string()), numbers)
    text = pa.chunked_array([trim_to_null(chunk.cast(pa.string())) for chunk in column.chunks], pa.string())
    return Cells(text, column if is_numeric(column.type) else None)
