"""Fetch a data set, check it, and convert it to corpus/NAME/."""

from pathlib import Path

from spacy_acos.cli.convert import print_conversion
from spacy_acos.corpus.conversion import write_corpora
from spacy_acos.errors import summarize

from .command import create_parser, run_command
from .datasets import DATASETS, load


def corpus_path(name: str, split: str) -> Path:
    return Path("corpus") / name / f"{split}.spacy"


def prepare(name: str, copies: str) -> None:
    corpora = {}
    for split in DATASETS[name].splits if name in DATASETS else ["train"]:
        corpora[corpus_path(name, split)], faults = load(name, split, copies)
        if faults:
            print(summarize(f"Skipped {len(faults)} bad rows", list(map(str, faults)), 5))
    print_conversion(write_corpora(corpora))


def ensure_prepared(name: str, copies: str) -> None:
    if not all(corpus_path(name, split).exists() for split in DATASETS[name].splits):
        prepare(name, copies)


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("datasets", nargs="+")
    args = parser.parse_args()
    for name in args.datasets:
        prepare(name, args.copies)


if __name__ == "__main__":
    run_command(main)
