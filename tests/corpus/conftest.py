import json
from types import SimpleNamespace

import pytest

from spacy_acos.corpus.reading import ReadOptions, read_files


@pytest.fixture
def read(tmp_path):
    """Reads a file made of a string, or of JSON values. Quads have their terms' words."""

    def read(name, content, **options):
        if not isinstance(content, str):
            lines = content if name.endswith(".jsonl") else [content]
            content = "\n".join(map(json.dumps, lines))
        (tmp_path / name).write_bytes(content.encode())
        (file,), respelled = read_files([tmp_path / name], ReadOptions(**options))
        quads = [
            tuple(record.text[slice(*x)] if isinstance(x, tuple) else x for x in quad[:4])
            for record in file.records
            for quad in record.all_quads
        ]
        faults = [str(fault).removeprefix(f"{tmp_path}/") for fault in file.faults]
        said = "\n".join([file.describe(), *respelled])
        return SimpleNamespace(records=file.records, quads=quads, faults=faults, said=said)

    return read
