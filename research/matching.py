"""Fits spacy_acos/topics/matching.npz, on the dev reviews of assets/topics and on gold categories.

A review's label says that some statement in it is about a topic, and a gold quad's that its
category fits better than the others. One network learns both.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from spacy_acos.corpus.reading import read_records
from spacy_acos.topics.categories import Category, parse_categories
from spacy_acos.topics.features import Features
from spacy_acos.topics.matching import WEIGHTS_FILE, Matcher, as_inputs
from spacy_acos.topics.statements import quad_statement, review_statements
from spacy_acos.topics.thesaurus import read_thesaurus

from .asking import Sample, analyzer, labelled_samples
from .categories import EXAMPLES, Gold, draw_examples, gold_terms
from .command import create_parser, run_command
from .datasets import fetch
from .kinds import save_arrays

GOLD_FILES = ("fsqp/train.txt", "fsqp/dev.txt", "phones/dev.txt")
DRAWS, DRAWN_QUADS = 4, 350
HIDDEN = 8
PENALTY = 5.0
# Against a review's label, where its topic is asked as users ask it.
GOLD_WEIGHT, VARIANT_WEIGHT = 1.0, 0.2
# Against a gold quad, the same with its category left out of the list.
MISSING_WEIGHT = 0.3
# F1 is highest where a mention is taken a little before it is as likely as not.
LENIENCY = 0.4


class Mentions(NamedTuple):
    """A sample's statements against its topics."""

    features: Features
    topics: list[Category]
    # The review of each statement, and which topics each review mentions.
    reviews: np.ndarray
    is_mentioned: np.ndarray
    weight: float


class Choices(NamedTuple):
    features: Features
    topics: list[Category]
    right: np.ndarray


def mentions_of(sample: Sample) -> Iterator[Mentions]:
    """As asked, as if the thesaurus lacked the topics, and as codes with a description."""
    statements = [review_statements(*review) for review in sample.reviews]
    every = [statement for of_review in statements for statement in of_review]
    reviews = np.repeat(np.arange(len(statements)), list(map(len, statements)))
    is_mentioned = np.array([[topic in gold for topic in sample.topics] for gold in sample.gold])
    named = [Category(topic) for topic in sample.topics]
    related = {name: entry.related for entry in read_thesaurus() for name in entry.names}
    coded = [
        Category(f"T{number}", ", ".join([topic, *related.get(topic, [])[:5]]))
        for number, topic in enumerate(sample.topics)
    ]
    for topics, thesaurus, weight in (
        (named, None, 1.0),
        (named, [], VARIANT_WEIGHT),
        (coded, [], VARIANT_WEIGHT),
    ):
        features = Matcher(topics, thesaurus).features(every)
        yield Mentions(features, topics, reviews, is_mentioned, weight)


def gold_quads(path: Path) -> list[Gold]:
    """Half of them with their sentence."""
    records, _ = read_records(path)
    return gold_terms(records[::2]) + gold_terms(records[1::2], in_context=True)


def choices_of(gold: Sequence[Gold]) -> Iterator[Choices]:
    """By names alone, and with examples."""
    for seed, count in enumerate([0, EXAMPLES] * DRAWS, 10):
        examples, rest = draw_examples(gold, count, seed)
        statements = [quad_statement(quad) for quad, _ in rest[:DRAWN_QUADS]]
        right = np.array([list(examples).index(name) for _, name in rest[:DRAWN_QUADS]])
        topics = parse_categories(examples)
        yield Choices(Matcher(topics).features(statements), topics, right)


def _bags(data: Sequence[Mentions], names: list[str]) -> list[torch.Tensor]:
    """The inputs, the bag of each, and its label and weight. A named topic needs no guess."""
    inputs, bags = [], []
    labels: list[tuple[float, float]] = []
    for part in data:
        every, is_named = as_inputs(part.features, names), part.features["synonym_in_clause"]
        for (review, topic), label in np.ndenumerate(part.is_mentioned):
            rows = np.flatnonzero(part.reviews == review)
            if len(rows) and not is_named[rows, topic].any():
                inputs.append(every[rows, topic])
                bags += [len(labels)] * len(rows)
                labels.append((float(label), part.weight))
    return [torch.tensor(np.concatenate(inputs)), torch.tensor(bags), *torch.tensor(labels).T]


def _choice_loss(odds: torch.Tensor, right: torch.Tensor, other: torch.Tensor) -> torch.Tensor:
    """The right category must stand above the rest, and OTHER above what is left without it."""
    with_other = torch.cat([odds, other.expand(len(odds), 1)], 1)
    without_right = with_other.scatter(1, right[:, None], -1e4)
    missing = -without_right.log_softmax(1)[:, -1].sum()
    return cross_entropy(with_other, right, reduction="sum") + MISSING_WEIGHT * missing


def fit_network(mentions: Sequence[Mentions], choices: Sequence[Choices]) -> dict[str, np.ndarray]:
    names = [name for name in mentions[0].features if not name.startswith("name_in")]
    inputs, bags, labels, bag_weights = _bags(mentions, names)
    lists = [torch.tensor(as_inputs(part.features, names)) for part in choices]
    every = torch.cat([inputs, *(x[:, :10].flatten(0, 1) for x in lists)])
    mean, spread = every.mean(0), every.std(0) + 0.05
    inputs, *lists = ((x - mean) / spread for x in (inputs, *lists))
    torch.manual_seed(0)
    hidden, output = torch.nn.Linear(len(names), HIDDEN), torch.nn.Linear(HIDDEN, 1, bias=False)
    direct = torch.nn.Linear(len(names), 1)
    other = torch.zeros((), requires_grad=True)
    parameters = [other, *hidden.parameters(), *output.parameters(), *direct.parameters()]
    optimizer = torch.optim.LBFGS(parameters, max_iter=200, line_search_fn="strong_wolfe")

    def odds(rows: torch.Tensor) -> torch.Tensor:
        return (direct(rows) + output(hidden(rows).tanh())).squeeze(-1)

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        # A smooth maximum of each bag.
        powers = (2 * odds(inputs).double()).exp()
        best = torch.zeros(len(labels)).double().index_add(0, bags, powers).log() / 2
        total = binary_cross_entropy_with_logits(best.float(), labels, bag_weights, reduction="sum")
        for rows, part in zip(lists, choices, strict=True):
            total += GOLD_WEIGHT * _choice_loss(odds(rows), torch.tensor(part.right), other)
        sizes = [layer.weight.square().sum() for layer in (hidden, output, direct)]
        total += PENALTY * (5 * sizes[0] + sizes[1] + sizes[2])
        total.backward()
        return total

    optimizer.step(loss)
    arrays = {
        "hidden": (hidden.weight / spread).T,
        "hidden_bias": hidden.bias - hidden.weight @ (mean / spread),
        "output": output.weight[0],
        "direct": direct.weight[0] / spread,
        "bias": direct.bias - direct.weight @ (mean / spread) + LENIENCY,
    }
    return {"features": np.array(names), **{k: x.detach().numpy() for k, x in arrays.items()}}


def main() -> None:
    copies = create_parser(__doc__).parse_args().copies
    samples = labelled_samples("dev", analyzer("fast"), copies)
    mentions = [part for sample in samples for part in mentions_of(sample)]
    gold = [gold_quads(fetch(file, copies)) for file in GOLD_FILES]
    choices = [part for quads in gold for part in choices_of(quads)]
    save_arrays(WEIGHTS_FILE, **fit_network(mentions, choices))


if __name__ == "__main__":
    run_command(main)
