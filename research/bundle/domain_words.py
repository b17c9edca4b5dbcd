"""The word counts by which `domain="auto"` chooses, and how well it does on unknown fields."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator

from spacy_acos.corpus.record import Record
from spacy_acos.text.domains import GENERAL, DomainClassifier, count_words
from spacy_acos.text.normalize import normalize

from ..command import create_parser, markdown_table, run_command
from ..datasets import DATASETS, fetch, load
from .general import source_text
from .sources import BENCHMARKS, FIELDS, Sources

Counts = dict[str, dict[str, int]]

# Public sets that add words to a domain, though their labels are of another scheme.
_MORE = {"restaurant": ("memd-restaurant", "uabsa-rest14"), "hotel": ("oats-hotels",)}
# A field's reviews, their column, and the counts to leave out so that the field is unknown.
_UNKNOWN_FIELDS = {
    "banks": ("reviews/banks.csv", "review", ("banks", "bankapps")),
    "bank apps": ("reviews/bankapps.csv", "review", ("banks", "bankapps", "apps")),
    "telecoms": ("reviews/telecom.csv", "Review", ("telecom",)),
    "games": ("reviews/games.csv", "review", ("games",)),
    "cosmetics": ("reviews/cosmetics.csv", "Review_Text", ("cosmetics", "beauty")),
    "phones": ("phones/dev.txt", None, ("phones",)),
    "toys": ("dmaste/toy/dev.txt", None, ()),
    "pet supplies": ("dmaste/pet/dev.txt", None, ()),
}
_SAMPLE = 250


def count_domain_words(sources: Sources, without: Iterable[str] = ()) -> Counts:
    """`without` names public data sets to leave out."""
    fields = {name: sources.trainable(rows) for name, rows in sources.general("train").items()}
    groups: dict[str, list[Record]] = {}
    for domain, benchmark in BENCHMARKS.items():
        names = [name for name in (benchmark, *_MORE.get(domain, ())) if name not in without]
        groups[domain] = [record for name in names for record in sources.training(name)]
        groups[domain] += (record for field in FIELDS[domain] for record in fields.pop(field, []))
    groups[GENERAL] = [
        r for r in sources.trainable(sources.written("train")) if r.domain == GENERAL
    ]
    groups |= {f"{GENERAL}/{field}": records for field, records in fields.items()}
    return {
        name: count_words({tuple(normalize(record.text).words) for record in records})
        for name, records in groups.items()
    }


def read_reviews(file: str, column: str | None, copies: str) -> list[str]:
    """`file` may name a data set. Otherwise, with no column, each line starts with a review."""
    if file in DATASETS:
        return [record.text for record in load(file, "train", copies)[0]]
    if column is None:
        return [line.partition("####")[0] for line in source_text(file, copies).splitlines()]
    with fetch(file, copies).open(newline="", encoding="utf-8", errors="replace") as lines:
        rows = csv.DictReader(lines, delimiter="\t" if file.endswith(".tsv") else ",")
        return [row[column] for row in rows if row[column]]


def _reviews(file: str, column: str | None, copies: str) -> list[str]:
    texts = read_reviews(file, column, copies)
    return texts[:: max(1, len(texts) // _SAMPLE)][:_SAMPLE]


def _trials(sources: Sources, copies: str) -> Iterator[tuple[str, str, Counts, list[str]]]:
    counts = count_domain_words(sources)
    for domain in ("restaurant", "laptop"):
        texts = [record.text for record in load(f"semeval-{domain}", "train", copies)[0]]
        yield f"SemEval's {domain} reviews", domain, counts, texts
        if domain == "restaurant":
            unseen = count_domain_words(sources, without=[domain])
            yield "the same, with Restaurant-ACOS left out", domain, unseen, texts
    for domain in BENCHMARKS:
        texts = [record.text for record in sources.scored(domain, "dev")][: 3 * _SAMPLE]
        threes = [" ".join(texts[i : i + 3]) for i in range(0, len(texts), 3)]
        yield f"{domain} dev, three sentences at a time", domain, counts, threes
    for name, (file, column, left_out) in _UNKNOWN_FIELDS.items():
        kept = {key: seen for key, seen in counts.items() if key.partition("/")[2] not in left_out}
        yield f"{name}, left out", GENERAL, kept, _reviews(file, column, copies)


def main() -> None:
    copies = create_parser(__doc__).parse_args().copies
    rows = [["Reviews", "Right domain", "`general`", "Chosen for the file"]]
    for name, right, counts, texts in _trials(Sources.of(copies), copies):
        classifier = DomainClassifier([*BENCHMARKS, GENERAL], counts)
        reviews = [normalize(text).words for text in texts]
        chosen = Counter(map(classifier.choose, reviews))
        shares = (f"{chosen[domain] / len(texts):.0%}" for domain in (right, GENERAL))
        rows.append([name, *shares, f"`{classifier.choose_for_all(reviews)}`"])
    print(markdown_table(rows))


if __name__ == "__main__":
    run_command(main)
