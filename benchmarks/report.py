"""What a report of 100,000 quads costs to make, to open and to filter.

    python -m benchmarks.report [RESULTS.jsonl ...]

The data is made up from the sentences of those results, or else of assets/reviews.csv. Times are
CPU times, so they hold on a busy machine. It needs Chromium on PATH.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

SAMPLE = Path(__file__).parents[1] / "assets" / "reviews.csv"
COMMAND = [sys.executable, "-m", "spacy_acos"]
# Two frames, so that layout and painting are counted.
PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"

Json = dict[str, Any]


def made_up_records(real: list[Json], quads: int) -> Iterator[Json]:
    """Most terms are swapped for others, since few phrases in a large export are alike."""
    chance = random.Random(0)
    real = [quad for quad in real if quad["opinion"]]
    aspects = sorted({quad["aspect"] for quad in real if quad["aspect"]})
    opinions = defaultdict(list)
    for quad in real:
        opinions[quad["sentiment"]].append(quad["opinion"])
    number = 0
    while quads > 0:
        number += 1
        text, found = "I have been a customer for a while.", []
        for quad in chance.choices(real, k=min(int(chance.expovariate(1 / 3)), quads)):
            terms = {"aspect": quad["aspect"], "opinion": quad["opinion"]}
            if chance.random() < 0.8:
                opinion = chance.choice(opinions[quad["sentiment"]])
                terms = {"aspect": chance.choice(aspects), "opinion": opinion}
            found.append(reworded(quad, terms, len(text) + 1))
            text += " " + found[-1]["sent"]
        quads -= len(found)
        complaints = sum(quad["sentiment"] == "negative" for quad in found)
        yield {
            "id": number,
            "date": str(date(2025, 1, 1) + timedelta(days=chance.randrange(700))),
            "branch": f"Branch {chance.randrange(100)}",
            "product": f"Product {chance.randrange(12)}",
            "stars": max(1, 5 - complaints - chance.randrange(2)),
            "text": text,
            "domain": "general",
            "quads": found,
        }


def reworded(quad: Json, terms: Json, start: int) -> Json:
    sent = quad["sent"]
    for name, term in terms.items():
        if term:
            sent = sent.replace(quad[name], term, 1) if quad[name] else f"{term}: {sent}"
    sent += "".join(f" {term}" for term in terms.values() if term and term not in sent)
    changed = {**quad, "sent": sent, "sent_start": start, "sent_end": start + len(sent)}
    for name, term in terms.items():
        at = start + sent.index(term) if term else None
        changed |= {name: term, f"{name}_start": at, f"{name}_end": at and at + len(term)}
    return changed


def write_data(sources: list[Path], quads: int, path: Path) -> None:
    lines = (line for source in sources for line in source.read_bytes().splitlines())
    real = [quad for line in lines for quad in json.loads(line)["quads"] or ()]
    records = list(made_up_records(real, quads))
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    phrases = {(q["aspect"], q["opinion"]) for record in records for q in record["quads"]}
    print(f"{quads:,} quads in {len(records):,} reviews, with {len(phrases):,} distinct phrases")


def measure_making(results: Path, page: Path, checkout: Path) -> None:
    command = [*COMMAND, "report", str(results), "-o", str(page), "--overwrite"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=checkout)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The report failed.")
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6
    size = page.stat().st_size / 1e6
    print(f"making with {checkout.name}: {seconds:.0f} s, {megabytes:.0f} MB; page: {size:.1f} MB")


def measure_browsing(path: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        spent = 0.0

        def measured(step: str) -> None:
            nonlocal spent
            page.evaluate(PAINTED)
            metrics = {
                m["name"]: m["value"] for m in session.send("Performance.getMetrics")["metrics"]
            }
            heap = metrics["JSHeapUsedSize"] / 1e6
            print(f"{step}: {metrics['TaskDuration'] - spent:.2f} s, heap {heap:.0f} MB")
            spent = metrics["TaskDuration"]

        page.goto(path.as_uri(), timeout=0)
        measured("opening")
        # Each filter is tried on the whole file, which is the most work.
        for name in ("topic", "category", "sentiment", "in.branch", "stars"):
            for index, step in ((1, f"filter by {name}"), (0, "clearing it")):
                page.select_option(f"[name='{name}']", index=index)
                measured(step)
        for name, value in (("search", "the app"), ("from", "2025-03-01")):
            for typed, step in ((value, f"filter by {name}"), ("", "clearing it")):
                with page.expect_navigation():
                    page.fill(f"[name={name}]", typed)
                measured(step)
        page.click("#reviews-tab")
        measured("listing all reviews")
        browser.close()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="*", type=Path)
    parser.add_argument("--quads", type=int, default=100_000)
    parser.add_argument("--page", type=Path, help="where to keep the page")
    parser.add_argument("--against", type=Path, help="another checkout, to make the page with too")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if not args.results:
            args.results = [folder / "sample.jsonl"]
            subprocess.run([*COMMAND, "extract", SAMPLE, "-o", args.results[0]], check=True)
        page = (args.page or folder / "report.html").resolve()
        write_data(args.results, args.quads, folder / "results.jsonl")
        for checkout in filter(None, (args.against, SAMPLE.parents[1])):
            measure_making(folder / "results.jsonl", page, checkout)
        measure_browsing(page)


if __name__ == "__main__":
    main()
