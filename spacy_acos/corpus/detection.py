"""Telling a file's layout from what it holds."""

from pathlib import Path

from ..tables.json_rows import json_items
from ..tables.text import numbered_lines
from . import acos_tsv, bio, doccano, hash_lines, label_studio, placeholder

_TABLE_SUFFIXES = (".csv", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".pq")
# doccano packs its export in a zip archive.
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".zip")


def plain_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def layout_of(path: Path, encoding: str) -> str:
    suffix = plain_name(path).suffix.lower()
    if suffix in _TABLE_SUFFIXES:
        return "table"
    if suffix == ".xml":
        return "semeval"
    if suffix in _JSON_SUFFIXES:
        return _json_layout(path, encoding)
    lines = [line for _, line in numbered_lines(path, encoding)]
    if any(map(acos_tsv.holds_quad, lines)):
        return "acos"
    if any(map(hash_lines.LABELS.search, lines)):
        return "hash"
    if 6 * sum(placeholder.PLACEHOLDER in line for line in lines) > len(lines):
        return "placeholder"
    if bio.holds_tokens(lines):
        return "bio"
    return "hash" if 2 * sum("####" in line for line in lines) > len(lines) else "table"


def _json_layout(path: Path, encoding: str) -> str:
    objects = [item for _, item in json_items(path, encoding) if isinstance(item, dict)]
    if any(map(label_studio.is_task, objects)):
        return "label-studio"
    # doccano exports every imported column too, such as the quads that were to be corrected.
    if doccano.is_export(objects):
        return "doccano"
    return "memd" if any("raw_words" in item for item in objects) else "table"
