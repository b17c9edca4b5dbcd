"""Exact-match scores as the papers count them: over each sentence's set of quads, as strings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..doc.char_quad import ELEMENTS, SPLITS, CharQuad
from ..doc.storage import read_windows
from ..text.normalize import normalize
from ..training.gold import gold_windows

Key = tuple[str | None, ...]


@registry.scorers("spacy-acos.Scorer.v1")
def create_scorer() -> Callable[..., dict[str, Any]]:
    return score_quads


def score_quads(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """The scores of `examples`. Those with referents as aspects need gold that has a referent."""
    overall, resolved, has_referents = PRFScore(), PRFScore(), False
    plain = noisy = total = 0
    kinds = {kind: PRFScore() for kind in SPLITS}
    elements: dict[str, PRFScore] = defaultdict(PRFScore)
    for example in examples:
        for quads, gold, predicted in _sentences(example, _resolved_key):
            resolved.score_set(predicted, gold)
            has_referents |= any(quad.referent for quad in quads)
        for quads, gold, predicted in _sentences(example, key_of):
            total += 1
            overall.score_set(predicted, gold)
            # As in table 3, a split holds every sentence with a quad of its kind.
            for kind in {quad.split for quad in quads}:
                kinds[kind].score_set(predicted, gold)
            for i, name in enumerate(ELEMENTS):
                found, wanted = ({key[i] for key in keys} - {None} for keys in (predicted, gold))
                if found or wanted:
                    elements[name].score_set(found, wanted)
            plain += not gold
            noisy += bool(predicted and not gold)
    if not total:
        return {"acos_p": None, "acos_r": None, "acos_f": None}
    is_quads = "aspect" in elements and "opinion" in elements
    return {
        **_prf(overall, "acos_"),
        **(_prf(resolved, "acos_with_referents_") if has_referents else {}),
        "acos_per_type": {k: _prf(s) for k, s in kinds.items() if is_quads and s.tp + s.fn},
        "acos_per_element": {name: _prf(elements[name]) for name in ELEMENTS if name in elements},
        "acos_false_alarms": noisy / plain if plain else None,
    }


def _prf(score: PRFScore, prefix: str = "") -> dict[str, float]:
    return {f"{prefix}p": score.precision, f"{prefix}r": score.recall, f"{prefix}f": score.fscore}


def key_of(quad: CharQuad, text: str) -> Key:
    aspect, opinion = (text[slice(*c)] if c else None for c in (quad.aspect, quad.opinion))
    return _key(aspect, quad.category, opinion, quad.sentiment)


def _resolved_key(quad: CharQuad, text: str) -> Key:
    return key_of(quad.resolved(), text)


def _key(
    aspect: str | None, category: str | None, opinion: str | None, sentiment: str | None
) -> Key:
    return aspect and normalize(aspect).key, category, opinion and normalize(opinion).key, sentiment


def _sentences(
    example: Example, key: Callable[[CharQuad, str], Key]
) -> Iterator[tuple[list[CharQuad], set[Key], set[Key]]]:
    """Gold quads, gold keys and predicted keys, for each stretch that the gold tells apart."""
    stretches: list[tuple[int, int, list[CharQuad]]] = []
    for window in gold_windows(example.reference):
        if stretches and window.start < stretches[-1][1]:
            start, end, quads = stretches.pop()
            stretches.append((start, max(end, window.end), quads + window.quads))
        else:
            stretches.append((window.start, window.end, window.quads))
    if not stretches:
        return
    found: dict[int, set[Key]] = defaultdict(set)
    for position, window_start, predicted in _predictions(example.predicted, key):
        inside = (i for i, (start, end, _) in enumerate(stretches) if start <= position < end)
        # In an annotated Doc, a sentence with no gold has no opinion.
        found[next(inside, -1 - window_start)].add(predicted)
    text = example.reference.text
    for i, (_, _, quads) in enumerate(stretches):
        yield quads, {key(quad, text) for quad in quads}, found.pop(i, set())
    for keys in found.values():
        yield [], set(), keys


def _predictions(doc: Doc, key: Callable[[CharQuad, str], Key]) -> Iterator[tuple[int, int, Key]]:
    text = doc.text
    for window in read_windows(doc):
        for quad in window.quads:
            position = quad.ranges[0][0] if quad.ranges else window.start
            yield position, window.start, key(quad, text)
        for note in window.notes:
            if note["kind"] == "unplaced":
                terms = note["aspect"], note["category"], note["opinion"], note["sentiment"]
                yield window.start, window.start, _key(*terms)
