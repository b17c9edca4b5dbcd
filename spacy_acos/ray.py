"""Extraction on Ray Data. Needs the extra `spacy_acos[ray]`."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

import pyarrow

from .errors import AcosError
from .extraction.analysis import Result, analyze, chunks, readable, review_fault
from .files.results import ERROR, QUAD_FIELDS, input_columns
from .loading import load_pipeline

__all__ = ["AcosExtractor"]

_TYPES = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64()}
_QUADS = pyarrow.list_(pyarrow.struct([(name, _TYPES[kind]) for name, kind in QUAD_FIELDS.items()]))


class AcosExtractor:
    """For `Dataset.map_batches`: adds the columns `domain`, `quads` and `acos_error`.

    Each actor builds its own pipeline, because one from Ray's object store is read-only.
    """

    def __init__(
        self, text_column: str = "text", model: str | None = None, **settings: Any
    ) -> None:
        self._column = text_column
        self._nlp = load_pipeline(model, **settings)

    def __call__(self, batch: Any) -> pyarrow.Table:
        table = pyarrow.table(batch)
        if self._column not in table.column_names:
            raise AcosError(
                f"No column {self._column!r}. Set text_column to one of {table.column_names}."
            )
        values = table[self._column].to_pylist()
        faults = list(map(review_fault, values))
        texts = ["" if fault else readable(v) for v, fault in zip(values, faults, strict=True)]
        results = analyze(self._nlp, texts)
        quads = [None if fault else r["quads"] for r, fault in zip(results, faults, strict=True)]
        added = {
            "domain": pyarrow.array([result["domain"] for result in results], pyarrow.string()),
            "quads": pyarrow.array(quads, _QUADS),
            ERROR: pyarrow.array(faults, pyarrow.string()),
        }
        columns = dict(zip(table.column_names, table.columns, strict=True))
        return pyarrow.table(input_columns(columns, flat=False) | added)


def analyze_on_ray(texts: Iterable[str], settings: Mapping[str, Any]) -> Iterator[Result]:
    """Uses the cluster that RAY_ADDRESS names, or else starts a local instance."""
    try:
        import ray
    except ImportError:
        raise AcosError('--ray needs Ray. In a clone, run: pip install ".[ray]"') from None
    if not ray.is_initialized():
        ray.init(logging_level="WARNING", log_to_driver=False)
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    resources = ray.cluster_resources()
    gpus = 0 if settings.get("device") == "cpu" else int(resources.get("GPU", 0))
    blocks = [
        ray.put(pyarrow.table({"text": chunk}))
        for chunk in chunks(texts, "cuda" if gpus else "cpu")
    ]
    actors = min(gpus or int(resources.get("CPU", 1)), len(blocks))
    results = ray.data.from_arrow_refs(blocks).map_batches(
        AcosExtractor,
        fn_constructor_kwargs=dict(settings),
        batch_size=None,
        batch_format="pyarrow",
        compute=ray.data.ActorPoolStrategy(size=actors),
        num_cpus=1,
        num_gpus=1 if gpus else 0,
    )
    try:
        batches = results.iter_batches(batch_size=None, batch_format="pyarrow")
        yield from chain.from_iterable(b.select(["domain", "quads"]).to_pylist() for b in batches)
    except ray.exceptions.RayError as error:
        raise AcosError(f"Ray failed: {str(error).strip().splitlines()[-1]}") from None
