"""One probability for each quad, from what T5, the pointer decoder and the tables each found.

Two logistic regressions give it and that of "no opinion". Their weights are in the model's spec.
"""

from collections.abc import Mapping, Sequence
from math import exp, log
from typing import NamedTuple

from ..doc.char_quad import CharQuad, in_text_order, overlap
from ..formats.codec import ParsedTarget
from .calibration import Candidates, logit

Features = dict[str, float]

# A less probable quad is only offered where there is no other.
_LEAST_PROBABILITY = 0.25
# A quad that only the tables found is weighed from this probability.
_LEAST_TABLED = 0.08
# The tables leave out what is less probable than twice this.
_UNTABLED = 0.005
# Of a pair of terms, over all its labels.
_LIKELY_TERMS = 0.3
# Among so many quads, the decoders' silence about one says little. It is then kept where the tables
# give its terms and sentiment this probability, over all categories.
_MANY, _SURE_OPINION = 4, 0.5


class Evidence(NamedTuple):
    written: Candidates
    # The pointer decoder's beams, best first, each with its log probability.
    pointed: Sequence[tuple[float, ParsedTarget]]
    pointer_silence: float
    tabled: Candidates
    # T5 was trained for much longer on the special domains, and counts for more there.
    is_special: bool


def weigh(evidence: Evidence, weights: Mapping[str, float]) -> Candidates:
    def probability(features: Features) -> float:
        return 1 / (1 + exp(-sum(weights.get(name, 0) * x for name, x in features.items())))

    targets = [evidence.written.target, *(target for _, target in evidence.pointed)]
    # T5's vote is several readings in one.
    readings = [target.quads for target in targets[evidence.written.is_pooled :]]
    readings.append(tabled := _reading_of(evidence.tabled))
    together = [{x[:4] for x in quads} for quads in readings]
    scored = [quad._replace(score=probability(x)) for quad, x in quad_features(evidence).items()]
    kept, sure = list[CharQuad](), list[CharQuad]()
    for quad in sorted(scored, key=lambda quad: -quad.score):
        is_new = not any(_have_same_terms(quad, other) for other in kept)
        if is_new and len(tabled) >= _MANY and _is_sure(quad, evidence.tabled):
            sure.append(quad)
        elif kept and quad.score < _LEAST_PROBABILITY:
            continue
        # Two quads that no one reading holds together may be two tries at one opinion.
        apart = (x for x in kept if not any({x[:4], quad[:4]} <= both for both in together))
        if not any(_are_rivals(quad, other) for other in apart):
            kept.append(quad)
    # Where T5 ran out of length, the pointer decoder still read to the end.
    notes = [note for note in targets[0].notes if note["kind"] != "truncated"] + targets[1].notes
    silence = probability(silence_features(evidence))
    return Candidates(ParsedTarget(in_text_order(kept), notes), silence, sure=sure)


def _is_sure(quad: CharQuad, tabled: Candidates) -> bool:
    """Whether all but its category is. It must name what it judges, or it would say nothing."""
    alike = (x for x in tabled.target.quads if _have_same_terms(quad, x))
    total = sum(x.score for x in alike if x.sentiment == quad.sentiment)
    return bool(quad.aspect) and total >= _SURE_OPINION


def _have_same_terms(first: CharQuad, second: CharQuad) -> bool:
    return (first.aspect, first.opinion) == (second.aspect, second.opinion)


def _reading_of(tabled: Candidates) -> list[CharQuad]:
    """The best quad of each likely pair of terms."""
    quads, kept = sorted(tabled.target.quads, key=lambda quad: -quad.score), list[CharQuad]()
    for quad in quads:
        alike = (x.score for x in quads if _have_same_terms(quad, x))
        if all(_are_distinct(quad, other) for other in kept) and sum(alike) >= _LIKELY_TERMS:
            kept.append(quad)
    return kept


def _are_distinct(first: CharQuad, second: CharQuad) -> bool:
    """Whether their aspects or their opinions are other words, as in the items of a list."""
    pairs = ((first.aspect, second.aspect), (first.opinion, second.opinion))
    return any(x and y and not overlap(x, y) for x, y in pairs)


def _are_rivals(first: CharQuad, second: CharQuad) -> bool:
    if first.opinion and second.opinion:
        return overlap(first.opinion, second.opinion)
    return not (first.aspect and second.aspect) or overlap(first.aspect, second.aspect)


def silence_features(evidence: Evidence) -> Features:
    return {
        "silence, bias": 1,
        "silence, by T5": logit(evidence.written.no_opinion_probability),
        "silence, by the pointer": logit(evidence.pointer_silence),
        "silence, by the tables": logit(evidence.tabled.no_opinion_probability),
    }


def quad_features(evidence: Evidence) -> dict[CharQuad, Features]:
    best_total, best = evidence.pointed[0]
    beams = [(exp(total - best_total), _scores(target.quads)) for total, target in evidence.pointed]
    written, tabled = (_scores(x.target.quads) for x in (evidence.written, evidence.tabled))
    pointed = _scores([quad for _, target in evidence.pointed for quad in target.quads])
    likely = (quad for quad, score in tabled.items() if score >= _LEAST_TABLED)
    all_beams, found = sum(x for x, _ in beams), {}
    for quad in dict.fromkeys((*written, *pointed, *likely)):
        share = sum(x for x, quads in beams if quad in quads) / all_beams
        features = {"bias": 1, "share of beams": share}
        for name, scores in (("T5", written), ("pointer", pointed)):
            features[f"{name}, has it"] = quad in scores
            features[f"{name}, log odds"] = logit(scores.get(quad, 0.5))
        features["tables, log odds"] = logit(min(_UNTABLED + tabled.get(quad, 0), 1 - _UNTABLED))
        features |= {f"{name}, special": x * evidence.is_special for name, x in features.items()}
        # Among many quads, each one's probability is shared with their other orders.
        features["among many"] = share * log(max(1, len(best.quads)))
        features["pointer's silence"] = logit(evidence.pointer_silence)
        found[quad] = features
    return found


def _scores(quads: Sequence[CharQuad]) -> dict[CharQuad, float]:
    """The highest of each quad that is there several times."""
    return {CharQuad(*x[:4]): x.score for x in sorted(quads, key=lambda quad: quad.score)}
