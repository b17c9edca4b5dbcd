"""The user's columns on their way through `extract`."""

import json
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from zoneinfo import ZoneInfo

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

NOON = datetime(2026, 1, 2, 12, tzinfo=ZoneInfo("Europe/Paris"))
TYPED = {
    "text": pyarrow.array(["Hi\x0b.", None]),
    "price": pyarrow.array([Decimal("4.50"), None], pyarrow.decimal128(9, 2)),
    "sent at": pyarrow.array([NOON, None], pyarrow.timestamp("ns", "Europe/Paris")),
    "tags": pyarrow.array([["a", "b"], []]),
    "id": pyarrow.array([2**64 - 1, None], pyarrow.uint64()),
    "day": pyarrow.array([date(2026, 1, 2), date(1850, 1, 1)]),
    "hour": pyarrow.array([time(9, 30), None]),
    "wait": pyarrow.array([timedelta(hours=2), None]),
    "ratio": pyarrow.array([0.5, float("inf")], pyarrow.float32()),
    "shop": pyarrow.array(["a", "a"]).dictionary_encode(),
    "extras": pyarrow.array([[("a", 1)], None], pyarrow.map_("string", "int8")),
    "author": pyarrow.array([{"age": 3}, None]),
    "photo": pyarrow.array([b"\xff", None]),
    "unused": pyarrow.array([None, None], "int16"),
}


def xlsx_columns(name):
    rows = openpyxl.load_workbook(name).active.values
    return {heading: cells for heading, *cells in zip(*rows, strict=True)}


def test_parquet_keeps_its_types(cli):
    pyarrow.parquet.write_table(pyarrow.table(TYPED), "in.parquet")
    cli("extract in.parquet -o out.parquet R")
    found = pyarrow.parquet.read_table("out.parquet").select(list(TYPED))
    assert found.equals(pyarrow.parquet.read_table("in.parquet"))


def test_xlsx_gets_text_only_for_what_it_cannot_hold(cli):
    pyarrow.parquet.write_table(pyarrow.table(TYPED), "in.parquet")
    cli("extract in.parquet -o out.xlsx R")
    expected = {
        "price": [4.5, None],
        "sent at": ["2026-01-02T12:00:00+01:00", None],
        "id": [str(2**64 - 1), None],
        "day": [datetime(2026, 1, 2), "1850-01-01"],
        "wait": [timedelta(hours=2), None],
        "ratio": [0.5, "inf"],
    }
    found = xlsx_columns("out.xlsx")
    assert {name: found[name] for name in expected} == expected


@pytest.mark.parametrize("batch_rows", [1, 10])
def test_json_values_in_parquet(cli, monkeypatch, batch_rows):
    monkeypatch.setattr("spacy_acos.tables.column_types._BATCH_ROWS", batch_rows)
    deep = json.loads("[" * 90 + "1" + "]" * 90)
    kept = {"stars": [4, 4.5], "tags": [[], ["a"]], "user": [None, {"age": 3}], "ok": [True, None]}
    as_text = {
        "inexact": [2**60 + 1, 0.5],
        "huge": [10**30, 1],
        "flags": [True, 0.5],
        "shapes": [[1], ["a"]],
        "empty": [{}, {}],
        "deep": [deep, deep],
    }
    columns = kept | as_text | {"text": ["Hi.", "Hi."]}
    rows = [{name: values[i] for name, values in columns.items()} for i in range(2)]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    cli("extract in.jsonl -o out.parquet R")
    found = pyarrow.parquet.read_table("out.parquet").to_pydict()
    assert {name: found[name] for name in kept} == kept
    assert {name: list(map(json.loads, found[name])) for name in as_text} == as_text


def test_a_csv_column_is_numbers_in_xlsx_unless_that_changes_it(cli):
    Path("in.csv").write_text(
        "stars,price,zip,version,id,review\n"
        "4,4.50,02134,1.1,1234567890123456789,10\n"
        "-3.5,12.00,10001,1.10,1,9\n"
        ",3,10001,2,2,8\n"
    )
    cli("extract in.csv -o out.xlsx --text-column review R")
    assert list(xlsx_columns("out.xlsx").values())[:6] == [
        [4, -3.5, None],
        [4.5, 12, 3],
        ["02134", "10001", "10001"],
        ["1.1", "1.10", "2"],
        ["1234567890123456789", "1", "2"],
        ["10", "9", "8"],
    ]
