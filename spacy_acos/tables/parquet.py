"""Rows from Parquet, in Python's own types: Decimal, datetime with its zone, list, dict."""

from collections.abc import Iterator
from pathlib import Path

from ..errors import AcosError
from .cells import Row
from .names import unique_names
from .text import open_seekable


def parquet_rows(path: Path) -> Iterator[Row]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    with open_seekable(path) as file:
        try:
            batches = ParquetFile(file).iter_batches(1024)
            renamed = (batch.rename_columns(unique_names(batch.schema.names)) for batch in batches)
            rows = (values for batch in renamed for values in batch.to_pylist())
            yield from (Row(number, values) for number, values in enumerate(rows, 1))
        except (pyarrow.ArrowException, OSError, OverflowError, UnicodeError) as error:
            raise AcosError(f"{path} is not a Parquet file that can be read ({error}).") from None
