"""The public data sets by name: where their files are, and how they are fetched and checked."""

import csv
import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import requests

from spacy_acos.atomic import replacing
from spacy_acos.corpus.reading import read_records
from spacy_acos.corpus.record import Fault, Record, one_sentence
from spacy_acos.errors import AcosError

from .command import create_parser, run_command

DATA = Path("assets/data")
# Each public file's pinned URL and MD5.
SOURCES = Path(__file__).parent.parent / "assets/sources.tsv"


@dataclass(frozen=True)
class Dataset:
    # With {} for the split.
    pattern: str
    domain: str
    splits: tuple[str, ...] = ("train", "dev", "test")
    rename: Callable[[str], str] | None = None


def _top_level(category: str) -> str:
    return category.partition("#")[0]


def _as_code(category: str) -> str:
    """OATS's "food quality" is "FOOD#QUALITY" in the bundled model, as in its other domains."""
    return category.upper().replace(" ", "#")


DATASETS = {
    "restaurant": Dataset("acos/restaurant/{}.tsv", "restaurant"),
    "laptop": Dataset("acos/laptop/{}.tsv", "laptop"),
    "laptop-l1": Dataset("acos/laptop/{}.tsv", "laptop", rename=_top_level),
    **{f"asqp-{n}": Dataset(f"asqp/{n}/{{}}.txt", "restaurant") for n in ("rest15", "rest16")},
    **{
        f"{task}-{name}": Dataset(f"gas/{task}/{name}/{{}}.txt", domain)
        for task in ("aope", "uabsa", "aste", "tasd")
        for name in ("laptop14", "rest14", "rest15", "rest16")
        for domain in ["laptop" if name == "laptop14" else "restaurant"]
        if task != "tasd" or not name.endswith("14")
    },
    "memd-books": Dataset("memd/books/{}.json", "book"),
    "memd-clothing": Dataset("memd/clothing/{}.json", "clothing"),
    "memd-hotel": Dataset("memd/hotel/{}.json", "hotel"),
    "memd-restaurant": Dataset("memd/restaurant/{}.json", "dining"),
    "oats-food": Dataset("oats/amazon_ff/{}.txt", "food", rename=_as_code),
    "oats-course": Dataset("oats/coursera/{}.txt", "course", rename=_as_code),
    "oats-hotels": Dataset("oats/hotels/{}.txt", "hotel", ("train", "dev")),
    "shoes": Dataset("shoes/{}.txt", "shoes", ("train", "dev")),
    "phones": Dataset("phones/{}.txt", "phones"),
    "semeval-restaurant": Dataset("semeval16/restaurant/{}.xml", "restaurant", ("train",)),
    "semeval-laptop": Dataset("semeval16/laptop/{}.xml", "laptop", ("train",)),
}


@cache
def _assets() -> dict[Path, dict[str, str]]:
    with SOURCES.open(newline="") as file:
        return {DATA / row["path"]: row for row in csv.DictReader(file, delimiter="\t")}


def fetch(file: str, copies: str = "") -> Path:
    """Downloads the file unless a sound one is in place, or takes it from a folder of copies."""
    path = DATA / file
    asset = _assets()[path]

    def is_sound(content: bytes) -> bool:
        return hashlib.md5(content, usedforsecurity=False).hexdigest() == asset["md5"]

    if path.exists() and is_sound(path.read_bytes()):
        return path
    source = str(Path(copies) / file) if copies else asset["url"]
    try:
        if copies:
            content = Path(source).read_bytes()
        else:
            response = requests.get(source, timeout=60)
            response.raise_for_status()
            content = response.content
    except OSError as error:
        raise AcosError(
            f"Cannot fetch {source} ({type(error).__name__}). With no network, name a folder of "
            "copies: spacy project run train . --vars.copies FOLDER"
        ) from None
    if not is_sound(content):
        raise AcosError(f"{source} does not have the checksum in assets/sources.tsv.")
    with replacing(path) as unfinished:
        unfinished.write_bytes(content)
    return path


def unpublished(pattern: str, copies: str) -> list[Path]:
    """Files that have no address, since they hold or render other people's text."""
    if not (paths := sorted(Path(copies).glob(pattern)) if copies else []):
        raise AcosError(f"This needs {pattern}, in the folder that --vars.copies names.")
    return paths


def _dataset(name: str) -> Dataset:
    if name not in DATASETS:
        raise AcosError(f"Unknown data set {name!r}. Known: {', '.join(DATASETS)}.")
    return DATASETS[name]


def load(name: str, split: str, copies: str = "") -> tuple[list[Record], list[Fault]]:
    dataset = _dataset(name)
    records, faults = read_records(fetch(dataset.pattern.format(split), copies))
    for record in records:
        record.domain = dataset.domain
        if rename := dataset.rename:
            for _, _, quads in record.sentences:
                quads[:] = [x._replace(category=rename(str(x.category))) for x in quads]
    return records, faults


def sentences(name: str, split: str, copies: str = "") -> list[Record]:
    """A record for each sentence, where the data set has whole reviews."""
    return [
        replace(
            one_sentence(r.origin, r.text[start:end], [quad.shift(-start) for quad in quads]),
            domain=r.domain,
        )
        for r in load(name, split, copies)[0]
        for start, end, quads in r.sentences
    ]


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("datasets", nargs="+")
    args = parser.parse_args()
    for dataset in map(_dataset, args.datasets):
        for split in dataset.splits:
            print(fetch(dataset.pattern.format(split), args.copies))


if __name__ == "__main__":
    run_command(main)
