"""`OUT.acos.json`, where `extract` notes what an output was made from, and whether it is whole."""

import json
from base64 import b64decode
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..atomic import replacing
from ..errors import AcosError, check_version
from ..tables.tables import Table, kind_of
from ..tables.text import numbered_lines
from ..tables.writers import json_line

FORMAT_VERSION = 1
UNFINISHED = b"{"
JOURNAL_SUFFIX = ".partial.jsonl"
# A later release may have more settings. These are the ones that the command line can change.
RUN_SETTINGS = ("domain", "decoding", "threshold", "categories")

_REQUIRED: dict[str, Any] = {
    "input": list,
    "text_column": str | list,
    "model": str,
    "complete": bool,
}
# The first release wrote only the first of these.
_OPTIONAL: dict[str, Any] = {
    "bad_rows": int,
    "rows": int,
    "layout": str,
    "categories": list,
    "seen": str,
    "sides": dict,
}


def table_kind(table: Table) -> str:
    return table.kind or kind_of(table.path)


def manifest_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.acos.json")


def read_manifest(output: Path) -> dict[str, Any]:
    """Empty where there is none. Results without one are of format version 1."""
    path = manifest_path(output)
    if not path.exists():
        return {}
    try:
        manifest = json.loads(path.read_bytes())
        is_versioned = isinstance(manifest["format_version"], int)
    except (ValueError, KeyError, TypeError):
        is_versioned = False
    if is_versioned:
        check_version(manifest["format_version"], FORMAT_VERSION, str(output))
    if not (is_versioned and _is_sound(manifest)):
        raise AcosError(
            f"{path} is damaged. Delete it to read {output.name} as it is, or run `extract` "
            "with --overwrite to make both anew."
        )
    return manifest


def _is_sound(manifest: Mapping[str, Any]) -> bool:
    fields = _REQUIRED | {name: kind for name, kind in _OPTIONAL.items() if name in manifest}
    if not all(isinstance(manifest.get(name), kind) for name, kind in fields.items()):
        return False
    try:
        b64decode(manifest.get("seen", ""))
        return isinstance(split_model(manifest["model"])[1], dict)
    except ValueError:
        return False


def write_manifest(output: Path, fields: Mapping[str, Any]) -> None:
    with replacing(manifest_path(output)) as path:
        path.write_text(json.dumps({"format_version": FORMAT_VERSION, **fields}), "utf-8")


def join_model(fingerprint: str, settings: Mapping[str, Any]) -> str:
    """The manifest's `model`: what identifies the weights, and the settings."""
    return f"{fingerprint} {json.dumps(settings, sort_keys=True)}"


def split_model(model: str) -> tuple[str, dict[str, Any]]:
    fingerprint, _, settings = model.partition(" ")
    return fingerprint, json.loads(settings)


def marked_lines(records: Iterable[Mapping[str, Any]], count: int) -> Iterator[bytes]:
    """JSONL in which each line brings the next one's first byte along.

    Wherever it is stopped or copied to, it then ends in a lone brace, which no reader passes over.
    """
    for number, record in enumerate(records, 1):
        yield json_line(record)[number > 1 :] + UNFINISHED * (number < count)


def finished_manifest(table: Table) -> dict[str, Any]:
    """The manifest of an output or of its journal. Refuses the results of an unfinished run."""
    results = table.path
    lines = numbered_lines(results, table.encoding) if table_kind(table) == "jsonl" else ()
    is_cut = any(line.strip() == UNFINISHED.decode() for _, line in deque(lines, maxlen=1))
    output = results.with_name(results.name.removesuffix(JOURNAL_SUFFIX) or results.name)
    manifest = read_manifest(results) or read_manifest(output)
    if manifest.get("complete", output == results) and not is_cut:
        return manifest
    if output != results and not is_cut:
        # A journal has every row when only the last step failed, as for a table too big for xlsx.
        with results.open("rb") as journal:
            if sum(line.endswith(b"\n") for line in journal) == manifest.get("rows"):
                return manifest
    raise AcosError(f"{results} is from an unfinished run. Run `extract` again with --resume.")
