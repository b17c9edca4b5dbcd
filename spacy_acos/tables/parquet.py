"""Rows from Parquet, in Python's own types: Decimal, datetime with its zone, list, dict."""

from collections.abc import Iterator
from pathlib import Path

from ..errors import AcosError
from .cells import Row
from .names import unique_names
from .text import check_unpacked_size, open_seekable


def parquet_rows(path: Path) -> Iterator[Row]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    with open_seekable(path) as file:
        try:
            parquet = ParquetFile(file)
            groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
            check_unpacked_size(path, sum(group.total_byte_size for group in groups))
            batches = parquet.iter_batches(1024)
            renamed = (batch.rename_columns(unique_names(batch.schema.names)) for batch in batches)
            rows = (values for batch in renamed for values in batch.to_pylist())
            yield from (Row(number, values) for number, values in enumerate(rows, 1))
        except (pyarrow.ArrowException, OSError, OverflowError, UnicodeError) as error:
            raise AcosError(f"{path} is not a Parquet file that can be read ({error}).") from None
