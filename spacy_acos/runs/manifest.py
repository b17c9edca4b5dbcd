"""`OUT.acos.json`, where `extract` notes what an output was made from, and whether it is whole."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import Base64Bytes, BaseModel, field_validator

from ..atomic import replacing
from ..errors import AcosError, check_version
from ..tables.tables import Table, kind_of
from ..tables.text import numbered_lines
from ..tables.writers import json_line

FORMAT_VERSION = 1
JOURNAL_SUFFIX, UNFINISHED = ".partial.jsonl", b"{"
QUADS, WIDE, LABEL_STUDIO, ASK = "quads", "wide", "label-studio", "ask"
# A later release may have more settings. These are the ones that the command line can change.
RUN_SETTINGS = ("domain", "decoding", "threshold", "categories")
# In place of the weights, where the quads were taken from earlier results.
NO_WEIGHTS = "results"


def signature(weights: str, settings: dict[str, Any]) -> str:
    """What decides the results: a fingerprint of the weights, and the settings."""
    return f"{weights} {json.dumps(settings, sort_keys=True)}"


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    # The file's digest, and its format, sheet and encoding.
    input: list[str | None]
    text_column: str | list[str]
    # A `signature`.
    model: str
    complete: bool
    bad_rows: int = 0
    rows: int | None = None
    layout: str = QUADS
    categories: list[str] = []
    # The checksums of the reviews that were exported, by which an update knows a person's edits.
    seen: Base64Bytes = b""
    sides: dict[str, str] = {}
    # The digest of the file of topics.
    topics: str | None = None
    questions: list[str] = []

    @field_validator("model")
    @classmethod
    def _has_settings(cls, model: str) -> str:
        if not isinstance(json.loads(model.partition(" ")[2]), dict):
            raise ValueError("The settings are no object.")
        return model

    @property
    def weights(self) -> str:
        return self.model.partition(" ")[0]

    @property
    def settings(self) -> dict[str, Any]:
        return json.loads(self.model.partition(" ")[2])

    def write(self, output: Path, **changes: Any) -> None:
        fields = self.model_copy(update=changes).model_dump(mode="json")
        with replacing(manifest_path(output)) as path:
            path.write_text(json.dumps(fields), "utf-8")


# Results that come without one are of format version 1.
NO_MANIFEST = Manifest(input=[], text_column=[], model=signature(NO_WEIGHTS, {}), complete=True)


def manifest_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.acos.json")


def read_manifest(output: Path) -> Manifest | None:
    path = manifest_path(output)
    if not path.exists():
        return None
    try:
        fields = json.loads(path.read_bytes())
        check_version(fields["format_version"], FORMAT_VERSION, str(output))
        return Manifest.model_validate(fields)
    except AcosError:
        raise
    except (ValueError, KeyError, TypeError):
        raise AcosError(
            f"{path} is damaged. Delete it to read {output.name} as it is, or run `extract` "
            "with --overwrite to make both anew."
        ) from None


def marked_lines(records: Iterable[Mapping[str, Any]], count: int) -> Iterator[bytes]:
    """JSONL in which each line brings the next one's first byte along.

    Wherever it is stopped or copied to, it then ends in a lone brace, which no reader passes over.
    """
    for number, record in enumerate(records, 1):
        yield json_line(record)[number > 1 :] + UNFINISHED * (number < count)


def finished_manifest(table: Table) -> Manifest:
    """The manifest of an output or of its journal. Refuses the results of an unfinished run."""
    results = table.path
    is_jsonl = (table.kind or kind_of(results)) == "jsonl"
    lines = numbered_lines(results, table.encoding) if is_jsonl else ()
    is_cut = any(line.strip() == UNFINISHED.decode() for _, line in deque(lines, maxlen=1))
    output = results.with_name(results.name.removesuffix(JOURNAL_SUFFIX) or results.name)
    manifest = read_manifest(results) or read_manifest(output)
    is_whole = manifest.complete if manifest else output == results
    if manifest and not is_whole and output != results:
        # A journal has every row when only the last step failed, as for a table too big for xlsx.
        with results.open("rb") as journal:
            is_whole = sum(line.endswith(b"\n") for line in journal) == manifest.rows
    if is_cut or not is_whole:
        raise AcosError(f"{results} is from an unfinished run. Run `extract` again with --resume.")
    return manifest or NO_MANIFEST
