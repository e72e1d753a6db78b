"""Read folders of Excel and CSV files in dbt Python models, with declared types and no silent misreads."""

from dbt_hindsight._errors import ReadError
from dbt_hindsight._reader import read_folder

__all__ = ["ReadError", "read_folder"]
