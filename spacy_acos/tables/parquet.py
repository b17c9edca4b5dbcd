"""Rows from Parquet, in Python's own types: Decimal, datetime with its zone, list, dict."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..errors import AcosError
from .cells import Row
from .names import unique_names
from .text import check_unpacked_size, open_seekable

_BATCH_ROWS = 1024


def parquet_rows(path: Path) -> Iterator[Row]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    with open_seekable(path) as file:
        try:
            _check_size(path, path.stat().st_mtime_ns)
            batches = ParquetFile(file).iter_batches(_BATCH_ROWS)
            renamed = (batch.rename_columns(unique_names(batch.schema.names)) for batch in batches)
            rows = (values for batch in renamed for values in batch.to_pylist())
            yield from (Row(number, values) for number, values in enumerate(rows, 1))
        except (pyarrow.ArrowException, OSError, OverflowError, UnicodeError) as error:
            raise AcosError(f"{path} is not a Parquet file that can be read ({error}).") from None


@lru_cache(maxsize=8)
def _check_size(path: Path, modified: int) -> None:
    """The stated size counts a repeated value once, so the values are measured too."""
    from pyarrow.parquet import ParquetFile, read_metadata

    with open_seekable(path) as file:
        metadata = read_metadata(file)
        groups = list(map(metadata.row_group, range(metadata.num_row_groups)))
        check_unpacked_size(path, sum(group.total_byte_size for group in groups))
        size = 0
        for number, group in enumerate(groups):
            # As dictionaries, repeats take no memory. Arrow cannot read delta encodings so.
            columns = range(group.num_columns)
            packed = [i for i in columns if "DELTA" not in str(group.column(i).encodings)]
            parquet = ParquetFile(file, metadata=metadata, read_dictionary=packed)
            for batch in parquet.iter_batches(_BATCH_ROWS, [number]):
                size += sum(map(_expanded_size, batch.columns))
                check_unpacked_size(path, size)


def _expanded_size(array: Any) -> int:
    import pyarrow
    from pyarrow import compute

    if isinstance(array, pyarrow.DictionaryArray):
        return compute.sum(compute.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if isinstance(array, pyarrow.StructArray):
        return sum(map(_expanded_size, array.flatten()))
    return _expanded_size(array.values) if pyarrow.types.is_nested(array.type) else array.nbytes
