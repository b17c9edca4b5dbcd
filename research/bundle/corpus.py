"""Mix the labelled data into the corpus that the bundled model reads once."""

import random
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import spacy

from spacy_acos.corpus.docs import to_docs, write_docs
from spacy_acos.corpus.record import Record, one_sentence
from spacy_acos.pipeline.loading import load_pipeline
from spacy_acos.text.normalize import sentence_key

from ..command import create_parser, run_command
from .general import all_fields
from .replay import replayed
from .sources import BENCHMARKS, FIELDS, Sources, opinion_free, opinionated

FOLDER = Path("corpus/bundle")

# Each part's share of the examples. The public sets are there so that they are not forgotten.
SHARES = {
    "general": 0.50,
    "written": 0.20,
    "restaurant": 0.09,
    "laptop": 0.12,
    "memd-hotel": 0.014,
    "memd-clothing": 0.014,
    "memd-books": 0.014,
    "oats-food": 0.006,
    "oats-course": 0.006,
    "hotel complaints": 0.012,
    "facts": 0.024,
}
# A longer sentence costs as much as several others.
_MOST_WORDS = 50
_MOST_OPINION_WORDS = 4


def parts(sources: Sources) -> dict[str, list[Record]]:
    public = {
        name: [r for r in opinionated(sources.training(name)) if not _has(r, "conflict")]
        for name in BENCHMARKS.values()
    }
    return {
        "general": sources.trainable(all_fields(sources.general("train"))),
        "written": sources.trainable(sources.written("train")),
        **public,
        "hotel complaints": _hotel_complaints(public["memd-hotel"], sources),
        "facts": _facts(public["restaurant"], sources),
    }


def mix(sources: Sources, examples: int, seed: int = 0) -> dict[str, list[Record]]:
    """A part is only repeated once all of it has been taken."""
    chance, mixed = random.Random(seed), {}
    for name, records in parts(sources).items():
        short = [record for record in records if len(record.text.split()) <= _MOST_WORDS]
        repeats, rest = divmod(round(SHARES[name] * examples), len(short))
        mixed[name] = short * repeats + chance.sample(short, rest)
    return mixed


def _has(record: Record, sentiment: str) -> bool:
    return any(quad.sentiment == sentiment for quad in record.all_quads)


def _hotel_complaints(memd: list[Record], sources: Sources) -> list[Record]:
    """MEMD's hotels are 95% praise. OATS's help, where their labels are of the same sort."""
    known = {quad.category for record in memd for quad in record.all_quads}
    records = list(memd)
    for record in sources.training("oats-hotels"):
        quads = [
            quad._replace(category=str(quad.category).upper().replace(" ", "#"))
            for quad in record.all_quads
        ]
        opinions = [record.text[slice(*quad.opinion)] if quad.opinion else "" for quad in quads]
        are_short = all(0 < len(opinion.split()) <= _MOST_OPINION_WORDS for opinion in opinions)
        if are_short and {quad.category for quad in quads} <= known:
            records += _in_domain([one_sentence(record.origin, record.text, quads)], "hotel")
    return [r for r in records if _has(r, "negative") and not _has(r, "conflict")]


def _facts(restaurant: list[Record], sources: Sources) -> list[Record]:
    """Opinion-free sentences for the special domains, whose own data has none to be trusted."""
    labelled = {sentence_key(record.text) for record in restaurant}
    semeval = opinion_free(sources.training("semeval-restaurant"))
    facts = [record for record in semeval if sentence_key(record.text) not in labelled]
    general = sources.general("train")
    for domain, fields in FIELDS.items():
        found = opinion_free(record for field in fields for record in general.get(field, []))
        facts += _in_domain(sources.trainable(found), domain)
    return facts


def _in_domain(records: Iterable[Record], domain: str) -> list[Record]:
    return [replace(record, domain=domain) for record in records]


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--examples", type=int, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--teacher", default="bundled")
    parser.add_argument("--replayed", type=int, default=0, help="sentences for it to label")
    args = parser.parse_args()
    sources, nlp = Sources.of(args.copies), spacy.blank("en")
    mixed = mix(sources, args.examples, args.seed)
    if args.replayed:
        teacher, known = load_pipeline(args.teacher, device=args.device), parts(sources).values()
        mixed["replayed"] = replayed(teacher, args.replayed, sum(known, []), args.copies)
    for name, records in mixed.items():
        print(f"{name}: {len(records)} examples, {len({r.origin for r in records})} origins")
    write_docs(to_docs(sum(mixed.values(), []), nlp), FOLDER / "train.spacy")
    write_docs(to_docs(sources.written("dev"), nlp), FOLDER / "dev.spacy")


if __name__ == "__main__":
    run_command(main)
