import gzip
import io
import subprocess
import sys
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pyarrow
import pytest
from pyarrow.parquet import write_table

from spacy_acos import AcosError
from spacy_acos.tables import text
from spacy_acos.tables.parquet import parquet_rows

PAGE = "a" * 2000
MEGABYTE = b"a" * 10**6
CAPPED = """
import resource, sys
from pathlib import Path
from spacy_acos.tables.tables import Table
import openpyxl
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
seconds = int(resource.getrusage(resource.RUSAGE_SELF).ru_utime)
resource.setrlimit(resource.RLIMIT_AS, (used + 300 * 10**6,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (seconds + 15,) * 2)
for name in sys.argv[1:]:
    try:
        Table(Path(name)).text_columns()
    except ValueError as error:
        print(error)
"""


def write_workbook(path, old, pieces):
    book = openpyxl.Workbook()
    book.active.append(["review"])
    book.active.append(["CELL"])
    book.save(small := io.BytesIO())
    with ZipFile(small) as source, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as target:
        for name in source.namelist():
            before, found, after = source.read(name).partition(old)
            with target.open(name, "w") as part:
                part.writelines([before, *(pieces if found else ()), after])


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads its memory from /proc")
def test_a_cell_of_a_gigabyte_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    files = {
        "line.csv.gz": (b"review\n", MEGABYTE),
        "lines.csv.gz": (b'review\n"', b"a\n" * 500_000),
        "a.jsonl.gz": (b'{"review": "', MEGABYTE),
    }
    for name, (start, piece) in files.items():
        (tmp_path / name).write_bytes(gzip.compress(start) + gzip.compress(piece) * 1000)
    write_workbook(tmp_path / "a.xlsx", b"CELL", [MEGABYTE] * 1000)
    paths = [tmp_path / name for name in (*files, "a.xlsx")]
    said = subprocess.check_output([sys.executable, "-c", CAPPED, *paths], text=True)
    assert said.count("too large to read") == 4


def test_every_packed_format_has_the_limit(table, tmp_path, monkeypatch):
    monkeypatch.setattr(text, "_ALWAYS_UNPACKED", 10**5)
    write_table(pyarrow.table({"review": [MEGABYTE]}), tmp_path / "p", compression="zstd")
    write_workbook(tmp_path / "x", b"CELL", [MEGABYTE] * 5)
    with ZipFile(tmp_path / "z", "w", ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", MEGABYTE)
    (tmp_path / "g").write_bytes(gzip.compress(MEGABYTE))
    for source, name in {"p": "a.parquet", "x": "a.xlsx", "z": "a.csv", "g": "a.csv.gz"}.items():
        with pytest.raises(AcosError, match="over 100 times its size"):
            list(table((tmp_path / source).read_bytes(), name))


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (pyarrow.array([PAGE] * 1000), {}),
        (pyarrow.array([PAGE] * 1000).dictionary_encode(), {}),
        (pyarrow.array([{"text": PAGE}] * 1000), {}),
        (pyarrow.array([[PAGE] * 1000, []]), {}),
        (
            pyarrow.array([PAGE] * 1000),
            {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"},
        ),
    ],
)
def test_a_value_that_parquet_stores_once_counts_each_time(tmp_path, monkeypatch, values, options):
    monkeypatch.setattr(text, "_ALWAYS_UNPACKED", 10**5)
    for name, kept in {"few": values[-1:], "many": values}.items():
        write_table(pyarrow.table({"a": kept}), tmp_path / name, compression="zstd", **options)
    assert [row.values["a"] for row in parquet_rows(tmp_path / "few")] == values[-1:].to_pylist()
    with pytest.raises(AcosError, match="too large to read"):
        next(parquet_rows(tmp_path / "many"))


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_a_line_has_a_limit(table, monkeypatch, name):
    monkeypatch.setattr(text, "LONGEST_LINE", 100)
    with pytest.raises(AcosError, match="Line 2 .* over the limit of 100 characters"):
        list(table("review\n" + "a" * 101, name))


@pytest.mark.slow
def test_a_row_far_past_the_last_of_a_sheet_is_refused(table, tmp_path):
    write_workbook(tmp_path / "x", b'<row r="2"', [b'<row r="9000000000"'])
    with pytest.raises(AcosError, match="more than 1,048,576 rows"):
        list(table((tmp_path / "x").read_bytes(), "a.xlsx"))
