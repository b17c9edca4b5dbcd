"""What `extract --update` costs for each new review, and for each that the results have already.

Usage: python -m benchmarks.update [MODEL]
"""

import csv
import json
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from time import process_time

from spacy_acos.runs.extraction import Extraction
from spacy_acos.runs.source import RunOptions
from spacy_acos.tables.tables import Table

_REVIEWS = Path(__file__).parents[1] / "assets/reviews.csv"
_KEPT, _NEW = (120, 20_000), (1, 120)


def main(model: str = "fast") -> None:
    table = Table(_REVIEWS)
    texts = [table.review_of(row).text for row in table]
    with tempfile.TemporaryDirectory() as name:
        export, results = Path(name, "export.csv"), Path(name, "results.jsonl")

        def update(first: int, count: int) -> float:
            with export.open("w", newline="", encoding="utf-8") as file:
                rows = ((f"r{i}", texts[i % len(texts)]) for i in range(first, first + count))
                csv.writer(file).writerows([("id", "text"), *rows])
            began = process_time()
            Extraction(Table(export), RunOptions({"model": model}, lambda _: None)).update(results)
            return process_time() - began

        update(0, _KEPT[0])
        records = list(map(json.loads, results.read_bytes().splitlines()))
        seconds = {}
        for kept, new in [(_KEPT[0], _NEW[0]), (_KEPT[0], _NEW[1]), (_KEPT[1], _NEW[0])]:
            copies = enumerate(islice(cycle(records), kept))
            results.write_text("".join(json.dumps(x | {"id": f"r{i}"}) + "\n" for i, x in copies))
            # The export overlaps the results by 100 reviews.
            seconds[kept, new] = update(kept - 100, 100 + new)
    least = seconds[_KEPT[0], _NEW[0]]
    each_new = (seconds[_KEPT[0], _NEW[1]] - least) / (_NEW[1] - _NEW[0])
    each_kept = (seconds[_KEPT[1], _NEW[0]] - least) / (_KEPT[1] - _KEPT[0])
    print(f"CPU time: {each_new * 1000:.1f} ms for a new review, {each_kept * 1000:.2f} ms for a")
    print(f"kept one, which is 1/{each_new / each_kept:.0f}, and {least:.1f} s in any case.")


if __name__ == "__main__":
    main(*sys.argv[1:])
