"""What is said of a topic: opinions in the same or nearly the same words, such as "slow"."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .encoder import plain
from .likeness import Likeness, Phrase
from .terms import QuadDict, is_foreign
from .vocabulary import LIGHT_VERBS, LONE_POINTS, OTHER_POINTS, PRAISE_POINTS
from .words import claim_key

Claim = frozenset[str]
# A wording that holds all of another's words may be this much less like it.
_LEEWAY = 0.25
# Comparing takes memory by the square. Rarer wordings are in no point.
_MOST_COMPARED = 1500

_LINES = [line.split(", ") for line in (PRAISE_POINTS + OTHER_POINTS).splitlines() if line]
_LINES += [[word] for word in LONE_POINTS.split()]
_PRAISE_LINES = len(PRAISE_POINTS.strip().splitlines())
# Each listed wording's line, and its place in that line.
_LISTED = {
    claim_key(word): (number, place)
    for number, line in enumerate(_LINES)
    for place, word in reversed(list(enumerate(line)))
}

_EMPTY = claim_key(" ".join(["not", *LIGHT_VERBS]))


class Point(NamedTuple):
    name: str
    # Places among the quads.
    members: list[int]


def is_judgement(word: str) -> bool:
    return claim_key(word) in _LISTED


def find_points(
    quads: Sequence[QuadDict], reviews: Sequence[int], topic: str, polarity: str, likeness: Likeness
) -> list[Point]:
    """For the quads of one topic and polarity. A point is made by at least two reviews."""
    wordings: dict[Claim, list[int]] = defaultdict(list)
    subject = claim_key(topic)
    for row, quad in enumerate(quads):
        claim = claim_key(quad.get("opinion") or "")
        # Under Skin, "dried my skin" says "dry". Under Sync, "will not sync" needs both words.
        if claim - subject != {"not"} and claim not in _LISTED:
            claim -= subject
        # "Great" among complaints is sarcasm or a misreading, and no point to count.
        is_praise = _LISTED.get(claim, (_PRAISE_LINES,))[0] < _PRAISE_LINES
        if claim - _EMPTY and not (is_praise and polarity == "negative"):
            wordings[claim].append(row)
    if len({reviews[row] for rows in wordings.values() for row in rows}) < 2:
        return []
    claims = sorted(wordings, key=lambda c: (c not in _LISTED, -len(wordings[c]), len(c)))
    claims = claims[:_MOST_COMPARED]
    phrases = [_usual([quads[row] for row in wordings[claim]]) for claim in claims]
    points = []
    for group in _groups(claims, likeness(phrases, phrases)):
        # The mildest wording names the point, so that the name claims no more than any member.
        group.sort(key=lambda at: _LISTED.get(claims[at], (0, len(_LISTED)))[1])
        members = [row for at in group for row in wordings[claims[at]]]
        if len({reviews[row] for row in members}) > 1:
            line, place = _LISTED.get(claims[group[0]], (None, 0))
            points.append(
                Point(phrases[group[0]].text if line is None else _LINES[line][place], members)
            )
    return points


def _usual(quads: list[QuadDict]) -> Phrase:
    counts = Counter(plain(quad["opinion"]) for quad in quads)
    return Phrase(min(counts, key=lambda text: (-counts[text], len(text))), is_foreign(quads[0]))


def _groups(claims: list[Claim], margins: np.ndarray) -> list[list[int]]:
    """Each wording joins a commoner one that leads a group, so that groups do not drift."""
    groups: dict[int, list[int]] = {}
    lines: dict[int, int] = {}
    leaders: dict[int, int] = {}
    for at, claim in enumerate(claims):
        if claim in _LISTED:
            leader = lines.setdefault(_LISTED[claim][0], at)
            leaders[at] = leader
        else:
            near = (margins[at, :at] > -_LEEWAY).nonzero()[0].tolist()
            fitting = [o for o in near if o in leaders and _says(claim, claims[o], margins[at, o])]
            leader = leaders[max(fitting, key=margins[at].__getitem__)] if fitting else at
            if leader == at:
                leaders[at] = at
        groups.setdefault(leader, []).append(at)
    return list(groups.values())


def _says(claim: Claim, other: Claim, margin: float) -> bool:
    """Whether a wording says what another does: in more words, or in words that are very near."""
    if ("not" in claim) != ("not" in other):
        return False
    swapped = {_LISTED.get(frozenset([word]), (-1,))[0] for word in claim ^ other} - {-1}
    # In "tastes like rubber", nothing is liked.
    return (other <= claim and other != claim_key("like")) or (margin > 0 and len(swapped) < 2)
