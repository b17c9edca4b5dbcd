"""The card that gold data calls for: its domains, their labels and their words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..errors import AcosError
from ..formats.scheme import Scheme, describe
from ..label import ELEMENTS, elements_of
from ..model.card import Card
from ..text.domains import count_words
from .gold import Lesson

DEFAULT_FORMAT = {"name": "spacy-acos.Nat.v1"}


def extend_card(
    card: Card | None,
    lessons: Sequence[Lesson],
    formats: list[dict[str, Any]],
    descriptions: Mapping[str, str],
    max_target_length: int | None,
) -> Card:
    """Add the data's domains and labels to what the model knows, if it knows anything."""
    card = card or Card([DEFAULT_FORMAT], {})
    by_domain = defaultdict(list)
    for lesson in lessons:
        by_domain[str(lesson.domain)].append(lesson)
    domains, words = dict(card.domains), dict(card.domain_words)
    for name, own in by_domain.items():
        labels = [label for lesson in own for label in lesson.labels]
        known = domains.get(name, Scheme(elements=()))
        filled = {*known.elements, *elements_of(labels)}
        if not filled:
            raise AcosError(f"The training data for the domain {name!r} holds no quad at all.")
        categories = {c: describe(c) for c in sorted({x.category for x in labels if x.category})}
        categories |= known.categories
        sentiments = {*known.sentiments, *(x.sentiment for x in labels if x.sentiment)}
        domains[name] = replace(
            known,
            categories={label: descriptions.get(label, text) for label, text in categories.items()},
            sentiments=sorted(sentiments),
            elements=tuple(element for element in ELEMENTS if element in filled),
        )
        # Data sets are weighted by repeating them, which says nothing of their words.
        counts = count_words({tuple(lesson.passage.words) for lesson in own})
        before = words.get(name, {})
        words[name] = {w: before.get(w, 0) + counts.get(w, 0) for w in {**before, **counts}}
    # Further views are only worth a vote if training keeps them up, so they must be asked for.
    formats = formats or card.formats[:1]
    return Card(formats, domains, max_target_length or card.max_target_length, {}, words)
