"""Exact-match scores as the papers count them: over each sentence's set of quads, as strings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example
from spacy.util import registry

from ..doc.char_quad import ELEMENTS, SPLITS, CharQuad
from ..doc.storage import Window, read_windows
from ..text.normalize import normalize
from ..training.gold import gold_windows

Key = tuple[str | None, ...]
# A quad's key, and its key with its referent as its aspect.
_Prediction = tuple[Key, Key]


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
        text = example.reference.text
        for quads, predictions in _sentences(example):
            total += 1
            gold, predicted = {key_of(x, text) for x in quads}, {key for key, _ in predictions}
            overall.score_set(predicted, gold)
            has_referents |= any(quad.referent for quad in quads)
            resolved_gold = {key_of(quad.resolved(), text) for quad in quads}
            resolved.score_set({key for _, key in predictions}, resolved_gold)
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


def _key(
    aspect: str | None, category: str | None, opinion: str | None, sentiment: str | None
) -> Key:
    return aspect and normalize(aspect).key, category, opinion and normalize(opinion).key, sentiment


def _sentences(example: Example) -> Iterator[tuple[list[CharQuad], list[_Prediction]]]:
    """The gold quads and the predictions of each stretch that the gold tells apart."""
    stretches: list[Window] = []
    for window in gold_windows(example.reference):
        if stretches and window.start < stretches[-1].end:
            last = stretches.pop()
            window = Window(last.start, max(last.end, window.end), last.quads + window.quads)
        stretches.append(window)
    if not stretches:
        return
    found, text = defaultdict(list), example.predicted.text
    for window in read_windows(example.predicted):
        for position, prediction in _predictions(window, text):
            inside = (i for i, x in enumerate(stretches) if x.start <= position < x.end)
            # In an annotated Doc, a sentence with no gold has no opinion.
            found[next(inside, -1 - window.start)].append(prediction)
    yield from ((stretch.quads, found.pop(i, [])) for i, stretch in enumerate(stretches))
    yield from (([], predictions) for predictions in found.values())


def _predictions(window: Window, text: str) -> Iterator[tuple[int, _Prediction]]:
    for quad in window.quads:
        position = quad.ranges[0][0] if quad.ranges else window.start
        yield position, (key_of(quad, text), key_of(quad.resolved(), text))
    for note in window.notes:
        if note["kind"] == "unplaced":
            key = _key(note["aspect"], note["category"], note["opinion"], note["sentiment"])
            yield window.start, (key, key)
