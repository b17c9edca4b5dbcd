"""Extraction on Ray Data. Needs the extra `spacy_acos[ray]`."""

import json
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pyarrow

from .errors import AcosError
from .pipeline.loading import generator_of, load_pipeline
from .runs.analysis import analyze, chunks, readable, review_fault
from .runs.results import (
    CATEGORY_FIELDS,
    ERROR,
    LANG,
    LANGUAGE,
    QUAD_FIELDS,
    RECORD_FIELDS,
    Result,
    input_columns,
    language_field,
)

__all__ = ["AcosExtractor"]

_TYPES = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64()}
# What an actor needs for the bundled model and the longest review.
_ACTOR_BYTES = 2 * 10**9
# Ray Data would try for ever a review that kills its worker.
_RESTARTS = 3


class AcosExtractor:
    """For `Dataset.map_batches`: adds `domain`, `quads`, `acos_lang`, `language` and `acos_error`.

    Each actor builds its own pipeline, because one from Ray's object store is read-only.
    """

    def __init__(
        self, text_column: str = "text", model: str | None = None, **settings: Any
    ) -> None:
        self._column = text_column
        self._nlp = load_pipeline(model, **settings)
        self._component = generator_of(self._nlp)
        # Every block needs the same type, also one with no quads.
        has_categories = self._component.settings.categories
        fields = QUAD_FIELDS | CATEGORY_FIELDS if has_categories else QUAD_FIELDS
        self._quads_type = pyarrow.list_(pyarrow.struct({n: _TYPES[t] for n, t in fields.items()}))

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
        columns = dict(zip(table.column_names, table.columns, strict=True))
        added = {
            "domain": pyarrow.array([result["domain"] for result in results], "string"),
            "quads": pyarrow.array(quads, self._quads_type),
            LANG: pyarrow.array([result[LANG] for result in results], "string"),
            language_field(columns): pyarrow.array([r.get(LANGUAGE) for r in results], "string"),
            ERROR: pyarrow.array(faults, "string"),
        }
        return pyarrow.table(input_columns(columns, RECORD_FIELDS) | added)


class _CountingAcosExtractor(AcosExtractor):
    """For --ray: a chunk's results exactly as one process has them, and its notes' counts."""

    def __call__(self, batch: Any) -> pyarrow.Table:
        self._component.counts.clear()
        results = analyze(self._nlp, batch["texts"][0].as_py())
        return pyarrow.table({"chunk": [json.dumps([results, self._component.counts])]})


def count_actors(nodes: Iterable[Mapping[str, float]], on_gpu: bool) -> int:
    """One for each GPU or core, as far as each node's memory goes."""
    needs = {"CPU": 1, "memory": _ACTOR_BYTES} | ({"GPU": 1} if on_gpu else {})
    return sum(
        int(min(node.get(name, 0) // need for name, need in needs.items())) for node in nodes
    )


def analyze_on_ray(
    texts: Iterable[str], settings: Mapping[str, Any], counts: Counter[str]
) -> Iterator[Result]:
    """Uses the cluster that RAY_ADDRESS names, or else starts a local instance."""
    try:
        import ray
    except ImportError:
        raise AcosError('--ray needs Ray. In a clone, run: pip install ".[ray]"') from None
    if not ray.is_initialized():
        try:
            ray.init(logging_level="WARNING", log_to_driver=False)
        except Exception as error:
            # Ray raises a bare Exception when a busy machine is too slow to start it.
            raise AcosError(f"Ray did not start: {error}") from None
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    on_gpu = settings.get("device") != "cpu" and any(node.get("GPU") for node in nodes)
    if not (actors := count_actors(nodes, on_gpu)):
        raise AcosError(
            f"No node of Ray has a core and {_ACTOR_BYTES / 1e9:g} GB of memory for an actor. "
            "Add one, or run without --ray."
        )
    blocks = [
        ray.put(pyarrow.table({"texts": [chunk]}))
        for chunk in chunks(texts, "cuda" if on_gpu else "cpu")
    ]
    # Ray has deprecated the only way to pass the limits on restarts.
    warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
    results = ray.data.from_arrow_refs(blocks).map_batches(
        _CountingAcosExtractor,
        fn_constructor_kwargs=dict(settings),
        # A row is a whole chunk, since Ray wants a number here for GPUs.
        batch_size=1,
        batch_format="pyarrow",
        compute=ray.data.ActorPoolStrategy(size=min(actors, len(blocks))),
        num_cpus=1,
        num_gpus=1 if on_gpu else 0,
        memory=_ACTOR_BYTES,
        max_restarts=_RESTARTS,
        max_task_retries=_RESTARTS,
    )
    try:
        for batch in results.iter_batches(batch_size=None, batch_format="pyarrow"):
            for found, notes in map(json.loads, batch["chunk"].to_pylist()):
                counts.update(notes)
                yield from found
    except ray.exceptions.RayError as error:
        raise AcosError(f"Ray failed: {str(error).strip().splitlines()[-1]}") from None
