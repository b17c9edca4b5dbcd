"""Extraction on Ray Data. Needs the extra `spacy_acos[ray]`."""

import json
import os
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pyarrow
from spacy.util import is_compatible_version

from .errors import AcosError
from .model.device import choose_device
from .pipeline.loading import generator_of, load_pipeline
from .runs.analyzer import SidedText, analyze, chunks, readable, review_fault, sides_of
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
# From this release on, every cluster asks for a token by default. setup.cfg has it too.
_RAY_VERSIONS = ">=2.61"
_NODE_ID = "ray.io/node-id"
# A node whose GPUs are all busy for this long is not used.
_GPU_TRIAL_SECONDS = 120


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
        reviews = json.loads(batch["reviews"][0].as_py())
        results = analyze(self._nlp, [SidedText.of(*review) for review in reviews])
        return pyarrow.table({"chunk": [json.dumps([results, self._component.counts])]})


def _as_block(chunk: Iterable[str]) -> pyarrow.Table:
    return pyarrow.table({"reviews": [json.dumps([(text, sides_of(text)) for text in chunk])]})


def count_actors(nodes: Iterable[Mapping[str, float]], on_gpu: bool) -> int:
    """One for each GPU or core, as far as each node's memory goes."""
    needs = {"CPU": 1, "memory": _ACTOR_BYTES} | ({"GPU": 1} if on_gpu else {})
    return sum(
        int(min(node.get(name, 0) // need for name, need in needs.items())) for node in nodes
    )


def cluster_address() -> str:
    """Given `local`, Ray starts a cluster, and given `auto`, it joins any that it finds."""
    address = os.environ.get("RAY_ADDRESS", "").strip()
    if not re.fullmatch(r"[^/]+:\d+", address):
        raise AcosError(
            "--ray starts no cluster, and joins only the one whose HOST:PORT is in RAY_ADDRESS, "
            f"which is {repr(address) if address else 'not set'}. One machine needs no Ray: "
            "without --ray, a run uses all of its cores."
        )
    return address


def _join_cluster() -> Any:
    """Gives the module. Most of its functions would start a cluster if none had been joined."""
    address = cluster_address()
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray
    except ImportError:
        ray = None
    if ray is None or not is_compatible_version(ray.__version__, _RAY_VERSIONS):
        raise AcosError(f'--ray needs ray{_RAY_VERSIONS}. In a clone, run: pip install ".[ray]"')
    try:
        ray.init(address, ignore_reinit_error=True, logging_level="WARNING", log_to_driver=False)
    except Exception as error:
        # Ray has no one class for a wrong address, token or version.
        raise AcosError(f"Could not join the Ray cluster at {address}: {error}") from None
    return ray


def _torch_can_use_gpu() -> bool:
    return choose_device("auto").type == "cuda"


def _with_usable_gpu(ray: Any, nodes: Mapping[str, Mapping[str, float]]) -> list[str]:
    """Ray also counts GPUs that a node's build of torch cannot use, so each node tries one."""
    trial = ray.remote(num_gpus=1, num_cpus=0)(_torch_can_use_gpu)
    trials = {
        trial.options(label_selector={_NODE_ID: node}).remote(): node
        for node, resources in nodes.items()
        if resources.get("GPU", 0) >= 1
    }
    if not trials:
        return []
    done, waiting = ray.wait(list(trials), num_returns=len(trials), timeout=_GPU_TRIAL_SECONDS)
    for task in waiting:
        ray.cancel(task)
    return [trials[task] for task in done if ray.get(task)]


def analyze_on_ray(
    texts: Iterable[str], settings: Mapping[str, Any], counts: Counter[str]
) -> Iterator[list[Result]]:
    ray = _join_cluster()
    try:
        for batch in _map_chunks(ray, texts, settings):
            for found, notes in map(json.loads, batch["chunk"].to_pylist()):
                counts.update(notes)
                yield found
    except ray.exceptions.RayError as error:
        raise AcosError(f"Ray failed: {str(error).strip().splitlines()[-1]}") from None


def _map_chunks(ray: Any, texts: Iterable[str], settings: Mapping[str, Any]) -> Iterable[Any]:
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    nodes = {node["NodeID"]: node["Resources"] for node in ray.nodes() if node["Alive"]}
    gpu_nodes = [] if settings.get("device") == "cpu" else _with_usable_gpu(ray, nodes)
    on_gpu = bool(gpu_nodes)
    if not (actors := count_actors((nodes[node] for node in gpu_nodes or nodes), on_gpu)):
        raise AcosError(
            f"No node of Ray has a core and {_ACTOR_BYTES / 1e9:g} GB of memory for an actor. "
            "Add one, or run without --ray."
        )
    blocks = [ray.put(_as_block(chunk)) for chunk in chunks(texts, "cuda" if on_gpu else "cpu")]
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
        label_selector={_NODE_ID: f"in({','.join(gpu_nodes)})"} if on_gpu else None,
        memory=_ACTOR_BYTES,
        max_restarts=_RESTARTS,
        max_task_retries=_RESTARTS,
    )
    return results.iter_batches(batch_size=None, batch_format="pyarrow")
