import pytest

from spacy_acos.tables.tables import Table


@pytest.fixture
def table(tmp_path):
    """Writes a file, and opens it as a Table."""

    def make(content, name="a.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Table(tmp_path / name, **options)

    return make


@pytest.fixture
def reviews():
    """Each row's review, or "! " and its fault."""

    def read(table):
        return [f"! {fault}" if fault else text for text, fault in map(table.review_of, table)]

    return read
