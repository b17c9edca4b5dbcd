"""Finished runs: their test scores, one JSON file each."""

import json
from pathlib import Path
from typing import Any

from spacy_acos.atomic import replacing

from .methods import Scale
from .published import Column

RESULTS = Path("metrics/runs")
FORMAT_VERSION = 1


def result_path(scale: Scale, dataset: str, method: str, seed: int | str) -> Path:
    return RESULTS / scale.name / dataset / method / f"{seed}.json"


def save_result(path: Path, scores: dict[str, Any]) -> None:
    """Whole or not at all, since a file's presence marks its run as finished."""
    with replacing(path) as unfinished:
        unfinished.write_text(json.dumps({"format_version": FORMAT_VERSION, **scores}, indent=1))


def f1_scores(scale: Scale, column: Column, method: str, normalization: str) -> list[float]:
    folder = result_path(scale, column.dataset, method, "*").parent
    runs = [json.loads(path.read_bytes())[normalization] for path in sorted(folder.glob("*.json"))]
    return [
        100 * (r["acos_per_type"][column.kind]["f"] if column.kind else r["acos_f"]) for r in runs
    ]
