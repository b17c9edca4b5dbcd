"""How well topics are answered: on model-labelled reviews, and on MAMS's categories."""

import csv
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from spacy_acos.pipeline.asking import as_review
from spacy_acos.pipeline.loading import load_pipeline
from spacy_acos.topics.asking import AnalyzedReview, answer_questions, joint_sentiment
from spacy_acos.topics.categorizer import Categorizer

from .command import create_parser, markdown_table, run_command
from .datasets import fetch

LABELS = Path(__file__).parent.parent / "assets/topics"
SENTIMENTS = {"+": "positive", "-": "negative", "0": "neutral", "~": "mixed"}
MAMS_TOPICS = ["food", "service", "staff", "price", "ambience", "menu", "place", "miscellaneous"]

# A review's sentiment toward each topic that it mentions.
Verdicts = dict[str, str]


class Sample(NamedTuple):
    source: str
    topics: list[str]
    reviews: list[AnalyzedReview]
    gold: list[Verdicts]


Analyze = Callable[[list[str]], list[AnalyzedReview]]


def analyzer(model: str | None) -> Analyze:
    nlp = load_pipeline(model)
    return lambda texts: list(map(as_review, nlp.pipe(texts)))


def labelled_reviews(split: str, copies: str) -> Iterator[tuple[dict[str, Any], list[str]]]:
    """Each sample's labels, and its texts."""
    for labels in json.loads((LABELS / f"{split}.json").read_text()):
        path = fetch(labels["source"], copies)
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))
        yield labels, [rows[int(number) - 1][labels["column"]] for number in labels["rows"]]


def labelled_samples(split: str, analyze: Analyze, copies: str) -> list[Sample]:
    samples = []
    for labels, texts in labelled_reviews(split, copies):
        gold = [
            {label[:-1]: SENTIMENTS[label[-1]] for label in listed.split(", ") if label}
            for listed in labels["rows"].values()
        ]
        name, topics = Path(labels["source"]).name, labels["topics"].split(", ")
        samples.append(Sample(name, topics, analyze(texts), gold))
    return samples


def mams_sample(split: str, analyze: Analyze, copies: str) -> Sample:
    name = {"dev": "val"}.get(split, split)
    sentences = ElementTree.parse(fetch(f"given-aspect/mams-categories/{name}.xml", copies))
    gold = [
        {x.attrib["category"]: x.attrib["polarity"] for x in sentence.iter("aspectCategory")}
        for sentence in sentences.getroot()
    ]
    texts = [sentence.findtext("text", "") for sentence in sentences.getroot()]
    return Sample("MAMS", MAMS_TOPICS, analyze(texts), gold)


def by_asking(sample: Sample) -> list[Verdicts]:
    return [
        {topic: x.sentiment for topic, x in zip(sample.topics, row, strict=True) if x.sentiment}
        for row in answer_questions(sample.reviews, sample.topics)
    ]


def by_categories(sample: Sample) -> list[Verdicts]:
    categorizer, verdicts = Categorizer(sample.topics), []
    for review in sample.reviews:
        quads = categorizer.recategorize(review.quads)
        found = {x: [q["sentiment"] for q in quads if q["category"] == x] for x in sample.topics}
        verdicts.append({topic: joint_sentiment(said) for topic, said in found.items() if said})
    return verdicts


def scores(found: Sequence[Verdicts], gold: Sequence[Verdicts]) -> list[str]:
    """In the order of the table's columns. A given topic that is not found counts as neutral."""
    pairs = list(zip(found, gold, strict=True))
    right = sum(len(ours.items() & theirs.items()) for ours, theirs in pairs)
    mentions = sum(len(ours.keys() & theirs.keys()) for ours, theirs in pairs)
    given = sum(ours.get(x, "neutral") == theirs[x] for ours, theirs in pairs for x in theirs)
    said, wanted = sum(map(len, found)), sum(map(len, gold))
    mean = (said + wanted) / 2
    shares = (right / said, right / wanted, right / mean, mentions / mean, given / wanted)
    return [str(wanted), *(f"{100 * share:.1f}" for share in shares)]


def table(samples: Sequence[Sample], mams: Sample | None) -> str:
    rows = [["Data", "By", "Labels", "P", "R", "F1", "F1 of mentions", "Right, topic given"]]
    for name, method in (("`ask`", by_asking), ("`categories`", by_categories)):
        found = [method(sample) for sample in samples]
        rows += [[x.source, name, *scores(y, x.gold)] for x, y in zip(samples, found, strict=True)]
        gold = [verdicts for sample in samples for verdicts in sample.gold]
        rows.append(["all", name, *scores([x for part in found for x in part], gold)])
        if mams:
            rows.append([mams.source, name, *scores(method(mams), mams.gold)])
    return markdown_table(rows)


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("split", choices=["dev", "test"])
    parser.add_argument("--model")
    args = parser.parse_args()
    source = (args.split, analyzer(args.model), args.copies)
    print(table(labelled_samples(*source), mams_sample(*source)))


if __name__ == "__main__":
    run_command(main)
