from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pyarrow
from pyarrow.parquet import write_table

from spacy_acos.tables.tables import Table


def test_values_keep_their_types_and_structs_are_followed(tmp_path, reviews):
    first = {
        "id": 2**62 + 1,
        "price": Decimal("1.10"),
        "at": datetime(2026, 1, 2, 3, tzinfo=ZoneInfo("Europe/Oslo")),
        "tags": ["a", "b"],
        "review": {"text": "The soup was cold.", "stars": 2},
    }
    rows = [first, dict.fromkeys(first)]
    write_table(pyarrow.Table.from_pylist(rows), tmp_path / "a.parquet")
    table = Table(tmp_path / "a.parquet")
    found = [row.values for row in table]
    assert found == rows and found[0]["at"].hour == 3 and str(found[0]["price"]) == "1.10"
    assert reviews(table) == ["The soup was cold.", ""]


def test_columns_of_the_same_name_are_both_kept(tmp_path):
    write_table(pyarrow.table([[1], [2]], names=["n", "n"]), tmp_path / "a.parquet")
    assert [row.values for row in Table(tmp_path / "a.parquet")] == [{"n": 1, "n_2": 2}]
