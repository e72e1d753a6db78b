"""Choosing the reader for a file."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from dbt_hindsight._errors import Origin
from dbt_hindsight._formats.archive import ZIP_SIGNATURE
from dbt_hindsight._formats.compression import COMPRESSION_EXTENSIONS
from dbt_hindsight._formats.delimited import read_delimited
from dbt_hindsight._formats.parquet import PARQUET_SIGNATURE, read_parquet
from dbt_hindsight._formats.workbook import OLE_SIGNATURE, read_workbook
from dbt_hindsight._options import Options
from dbt_hindsight._parsing.grid import Grid

_EXTENSIONS = [".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet", *COMPRESSION_EXTENSIONS]


def check_extension(origin: Origin) -> None:
    if PurePosixPath(origin.file).suffix.lower() not in _EXTENSIONS:
        raise origin.build_error(
            f"only {', '.join(_EXTENSIONS)} files can be read. Leave it out with a pattern such as *.xlsx."
        )


def read_grids(path: Path, origin: Origin, options: Options) -> Iterator[Grid]:
    """The content decides the format, because many systems export text under the name of a workbook."""
    with path.open("rb") as file:
        signature = file.read(len(OLE_SIGNATURE))
    if signature.startswith(PARQUET_SIGNATURE):
        yield read_parquet(path, origin, options)
    elif signature.startswith((ZIP_SIGNATURE, OLE_SIGNATURE)) and path.suffix.lower() not in COMPRESSION_EXTENSIONS:
        yield from read_workbook(path, origin, options, is_zip=signature.startswith(ZIP_SIGNATURE))
    else:
        yield read_delimited(path, origin, options)
