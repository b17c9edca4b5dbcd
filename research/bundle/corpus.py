"""Mix the public data sets into the bundled model's training corpus."""

import random
import zlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import spacy

from spacy_acos.corpus.docs import to_docs, write_docs
from spacy_acos.corpus.record import Record, one_sentence
from spacy_acos.text.normalize import sentence_key

from ..command import create_parser, run_command
from ..datasets import DATASETS, load

FOLDER = Path("corpus/bundle")

# How often an epoch holds each data set. The teacher sees the core alone.
CORE = {"restaurant": 3, "laptop": 3, "memd-restaurant": 1}
OTHERS = dict.fromkeys(["memd-books", "memd-clothing", "memd-hotel", "oats-food", "oats-course"], 1)
REPORTED = [*CORE, *OTHERS, "oats-hotels"]
# Real reviews hold about one plain fact in six sentences, and the ACOS sets hold none.
_PLAIN_REPEATS = 4

# (data set, split) -> its sentences.
Loader = Callable[[str, str], list[Record]]


def sentences(name: str, split: str, copies: str = "") -> list[Record]:
    return [
        replace(
            one_sentence(r.origin, r.text[start:end], [label.shift(-start) for label in labels]),
            domain=r.domain,
        )
        for r in load(name, split, copies)[0]
        for start, end, labels in r.sentences
    ]


def plain(records: Iterable[Record]) -> list[Record]:
    return [record for record in records if not record.all_quads]


def is_held_out(record: Record) -> bool:
    """A quarter of SemEval's opinion-free sentences is kept for tuning."""
    return zlib.crc32(sentence_key(record.text).encode()) % 4 == 0


def held_out_plain(name: str, read: Loader) -> list[Record]:
    return list(filter(is_held_out, plain(read(name, "train"))))


def mix(read: Loader) -> dict[str, list[Record]]:
    """The corpus's parts. No part holds a sentence of a split that is tuned or reported on."""
    semeval = {domain: f"semeval-{domain}" for domain in ("restaurant", "laptop")}
    scored = [r for n in REPORTED for split in DATASETS[n].splits[1:] for r in read(n, split)]
    scored += [record for name in semeval.values() for record in held_out_plain(name, read)]
    banned = {sentence_key(record.text) for record in scored} | {""}

    def usable(name: str) -> list[Record]:
        return [r for r in read(name, "train") if sentence_key(r.text) not in banned]

    def borrowed(records: list[Record], count: int, domain: str) -> list[Record]:
        chosen = random.Random(domain).sample(records, min(count, len(records)))
        return [replace(record, domain=domain) for record in chosen]

    labelled = {name: usable(name) for name in (*CORE, *OTHERS)}
    core, others = (
        [record for name, repeats in part.items() for record in labelled[name] * repeats]
        for part in (CORE, OTHERS)
    )
    opinionated = {sentence_key(record.text) for record in core}
    hotel_facts, food_facts = plain(usable("oats-hotels")), plain(labelled["oats-food"])
    for domain, name in semeval.items():
        facts = [r for r in plain(usable(name)) if sentence_key(r.text) not in opinionated]
        core += facts * _PLAIN_REPEATS + borrowed(hotel_facts + food_facts, 300, domain)
    others += borrowed(hotel_facts, 1000, "hotel")
    for domain in ("book", "clothing"):
        others += borrowed(hotel_facts + food_facts, 400, domain)
    # These have polarities, against which the teacher's quads are checked, but not our quads.
    partial = [*usable("semeval-laptop"), *usable("uabsa-laptop14")]
    partial += [replace(record, domain="restaurant") for record in labelled["memd-restaurant"]]
    distinct = {sentence_key(r.text): r for r in reversed(partial) if r.all_quads}
    return {"core": core, "others": others, "partial": list(distinct.values())}


def main() -> None:
    args = create_parser(__doc__).parse_args()
    parts = mix(lambda name, split: sentences(name, split, args.copies))
    nlp = spacy.blank("en")
    files = {
        "train/core": parts["core"],
        "train/others": parts["others"],
        "partial": parts["partial"],
        "dev": sentences("restaurant", "dev"),
    }
    for name, records in files.items():
        write_docs(to_docs(records, nlp), FOLDER / f"{name}.spacy")
        print(f"{name}: {len(records)} sentences, {len(plain(records))} with no opinion")


if __name__ == "__main__":
    run_command(main)
