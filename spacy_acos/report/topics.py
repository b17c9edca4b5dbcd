"""The report's topics with their points, and its groups of requests."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from ..topics.discovery import find_topics
from ..topics.likeness import Likeness
from ..topics.points import find_points
from ..topics.topic_file import Topic, read_topics
from .reviews import Review
from .subjects import REQUEST, Opinions, Subject, largest_first

_OTHER_REQUESTS = "Other requests"


class Topics(NamedTuple):
    subjects: list[Subject]
    requests: list[Subject]
    # What is to be added to the file of topics.
    entries: list[Topic]


def topics_of(opinions: Opinions, reviews: Sequence[Review], path: Path | None) -> Topics:
    """Raises EncoderUnavailable where a sentence encoder cannot be fetched."""
    listed = read_topics(path) if path and path.exists() else []
    rows = [at for at, polarity in enumerate(opinions.polarities) if polarity != REQUEST]
    quads, owners = [opinions.quads[at] for at in rows], [opinions.reviews[at] for at in rows]
    nouns, found, entries = find_topics(quads, owners, listed)
    topics = dict(zip(rows, found, strict=True))

    fingerprint, known = _fingerprint(reviews), {entry.name.casefold() for entry in listed}
    for entry in entries:
        entry.new_in = fingerprint if listed and entry.name.casefold() not in known else None
    new = {entry.name for entry in [*listed, *entries] if entry.new_in == fingerprint}

    # A request takes the topic of the thing that it names, and its own quads leave the faults.
    asked = {to: topics.pop(at) for at, to in opinions.asking.items()}
    for at in (at for at, polarity in enumerate(opinions.polarities) if polarity == REQUEST):
        topic = nouns.mentioned(opinions.quads[at]["opinion"]) or asked.get(at)
        topics[at] = None if topic is nouns.overall else topic
    members: dict[tuple[Topic | None, str], list[int]] = defaultdict(list)
    for at, topic in topics.items():
        members[topic, opinions.polarities[at]].append(at)
    subjects = []
    for (topic, polarity), places in members.items():
        if topic and not topic.hidden:
            subjects.append(_with_points(topic.name, polarity, places, opinions, nouns.likeness))
            subjects[-1].is_vague, subjects[-1].is_new = topic is nouns.overall, topic.name in new
    requests = [subject for subject in subjects if subject.polarity == REQUEST]
    *alike, rest = _loose_requests(members[None, REQUEST], opinions, nouns.likeness)
    return Topics(
        largest_first([subject for subject in subjects if subject.polarity != REQUEST]),
        largest_first([*requests, *alike]) + ungrouped(rest.members, opinions),
        entries,
    )


def ungrouped(requests: list[int], opinions: Opinions) -> list[Subject]:
    reviews = opinions.reviews_of(requests)
    subject = Subject("topic", _OTHER_REQUESTS, REQUEST, requests, reviews, is_vague=True)
    return [subject] if requests else []


def _loose_requests(
    members: list[int], opinions: Opinions, likeness: Likeness
) -> Iterator[Subject]:
    """Those that ask for the same are a group, though it is no topic. The rest come last."""
    loose = _with_points(_OTHER_REQUESTS, REQUEST, members, opinions, likeness)
    for point in loose.points:
        yield Subject("topic", f"“{point.name}”", REQUEST, point.members, point.reviews)
    loose.members = without_points(loose)
    yield loose


def without_points(topic: Subject) -> list[int]:
    in_points = {at for point in topic.points for at in point.members}
    return [at for at in topic.members if at not in in_points]


def _with_points(
    name: str, polarity: str, members: list[int], opinions: Opinions, likeness: Likeness
) -> Subject:
    members = opinions.clearest_first(members)
    quads, owners = [opinions.quads[at] for at in members], [opinions.reviews[at] for at in members]
    points = []
    for point in find_points(quads, owners, name, polarity, likeness):
        found = [members[row] for row in sorted(point.members)]
        reviews = opinions.reviews_of(found)
        points.append(Subject("point", point.name, polarity, found, reviews, topic=name))
    points = largest_first(points)
    # Quotes take the points by turns, so that the first few say different things.
    turns = [at for turn in zip_longest(*(p.members for p in points)) for at in turn]
    members = [at for at in dict.fromkeys([*turns, *members]) if at is not None]
    return Subject("topic", name, polarity, members, opinions.reviews_of(members), points=points)


def _fingerprint(reviews: Sequence[Review]) -> str:
    """A topic stays new while the report is made again from the same reviews."""
    texts = "\n".join(sorted(review.text for review in reviews))
    return hashlib.sha256(texts.encode(errors="replace")).hexdigest()[:8]
