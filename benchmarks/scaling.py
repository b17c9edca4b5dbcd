"""Start-up time, time against a Doc's length, and memory against a stream's length."""

import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count, cycle, islice
from statistics import median

from research.command import create_parser, run_command
from research.datasets import sentences
from spacy_acos.pipeline.loading import load_pipeline
from spacy_acos.runs.analyzer import analyze, chunks

from .memory import peak_megabytes

_BLANK = "import spacy; nlp = spacy.blank('en')"


def seconds_to_run(code: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", code], check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--model", default="bundled")
    parser.add_argument("--parts", nargs="+", default=["start", "stream", "length"])
    parser.add_argument("--stream", type=int, default=1000, help="sentences in the short stream")
    args = parser.parse_args()
    settings = {"model": args.model, "device": args.device}
    nlp = load_pipeline(**settings)
    nlp("Good food.")
    reviews = [record.text for record in sentences("restaurant", "train", args.copies)]

    def distinct() -> Iterator[str]:
        """Numbered, since a repeated sentence would be read only once."""
        return (f"{number} , {text}" for number, text in zip(count(), cycle(reviews)))

    if "start" in args.parts:
        add = f"nlp.add_pipe('acos_generator', config={settings})"
        quad = f"{_BLANK}; {add}; nlp('The soup was cold.')._.quads"
        blank, first = (median(seconds_to_run(code) for _ in range(3)) for code in (_BLANK, quad))
        print(f"Start: {first:.1f} s to the first quad, {first / blank:.2f}× spacy.blank's time")
    if "stream" in args.parts:
        for size in (args.stream, 10 * args.stream):
            for chunk in chunks(islice(distinct(), size), "cpu"):
                analyze(nlp, chunk)
            print(f"Stream of {size} sentences: peak memory {peak_megabytes():.0f} MB")
    if "length" in args.parts:
        for size in (10_000, 100_000):
            words = (word for text in distinct() for word in text.split())
            text, start = " ".join(islice(words, size)), time.perf_counter()
            quads = nlp(text)._.quads
            print(f"Doc of {size} words: {time.perf_counter() - start:.1f} s, {len(quads)} quads")


if __name__ == "__main__":
    run_command(main)
