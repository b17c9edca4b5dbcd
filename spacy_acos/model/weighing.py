"""One probability for each quad, from what T5 and the pointer decoder each made of a passage.

Two logistic regressions give it and that of "no opinion". Their weights are in the model's spec.
"""

from collections.abc import Mapping, Sequence
from math import exp, log
from typing import NamedTuple

from ..doc.char_quad import CharQuad, in_text_order, overlap
from ..formats.codec import ParsedTarget
from .calibration import Candidates, logit

Features = dict[str, float]

# T5 seldom writes more, however many opinions a passage has.
_FEW_QUADS = 3
_BY_DOMAIN = (
    "bias", "share of beams", "pointer, log odds", "T5, has it", "T5, log odds", "T5, same terms",
)  # fmt: skip
# A less probable quad is only offered where there is no other.
_LEAST_PROBABILITY = 0.15


class Evidence(NamedTuple):
    written: Candidates
    # The pointer decoder's beams, best first, each with its log probability.
    pointed: Sequence[tuple[float, ParsedTarget]]
    pointer_silence: float
    # T5 was trained for much longer on the special domains, and counts for more there.
    is_special: bool


def weigh(evidence: Evidence, weights: Mapping[str, float]) -> Candidates:
    def probability(features: Features) -> float:
        return 1 / (1 + exp(-sum(weights.get(name, 0) * x for name, x in features.items())))

    targets = [evidence.written.target, *(target for _, target in evidence.pointed)]
    # T5's vote is several readings in one.
    readings = [{x[:4] for x in target.quads} for target in targets[evidence.written.is_pooled :]]
    scored = [quad._replace(score=probability(x)) for quad, x in quad_features(evidence).items()]
    kept: list[CharQuad] = []
    for quad in sorted(scored, key=lambda quad: -quad.score):
        # Two quads that no one reading holds together may be two tries at one opinion.
        apart = (x for x in kept if not any({x[:4], quad[:4]} <= both for both in readings))
        is_offered = quad.score >= _LEAST_PROBABILITY or not kept
        if is_offered and not any(_are_rivals(quad, other) for other in apart):
            kept.append(quad)
    # Where T5 ran out of length, the pointer decoder still read to the end.
    notes = [note for note in targets[0].notes if note["kind"] != "truncated"] + targets[1].notes
    silence = probability(silence_features(evidence))
    return Candidates(ParsedTarget(in_text_order(kept), notes), silence)


def _are_rivals(first: CharQuad, second: CharQuad) -> bool:
    if first.opinion and second.opinion:
        return overlap(first.opinion, second.opinion)
    return not (first.aspect and second.aspect) or overlap(first.aspect, second.aspect)


def silence_features(evidence: Evidence) -> Features:
    by_t5, by_pointer = _silences(evidence)
    return {"silence, bias": 1, "silence, by T5": by_t5, "silence, by the pointer": by_pointer}


def quad_features(evidence: Evidence) -> dict[CharQuad, Features]:
    written, best_total = evidence.written.target.quads, evidence.pointed[0][0]
    beams = [(exp(total - best_total), target.quads) for total, target in evidence.pointed]
    pointed, all_beams = [quad for _, quads in beams for quad in quads], sum(x for x, _ in beams)
    (t5_silence, pointer_silence), found = _silences(evidence), {}
    for quad in {CharQuad(*quad[:4]): None for quad in (*written, *pointed)}:
        share = sum(x for x, quads in beams if any(y[:4] == quad[:4] for y in quads)) / all_beams
        features = _support("T5", quad, written) | _support("pointer", quad, pointed)
        features |= {"bias": 1, "share of beams": share}
        features |= {"T5's silence": t5_silence, "pointer's silence": pointer_silence}
        is_missed = not features["T5, same opinion"]
        special = {f"{x}, special domain": features[x] * evidence.is_special for x in _BY_DOMAIN}
        found[quad] = (
            features
            | special
            | {
                "both": share * features["T5, has it"],
                # Among many quads, each one's probability is shared with their other orders.
                "among many": share * log(max(1, len(beams[0][1]))),
                "missed by T5 among many": share * is_missed * (len(beams[0][1]) > _FEW_QUADS),
                "no aspect": not quad.aspect,
                "no opinion words": not quad.opinion,
            }
        )
    return found


def _support(model: str, quad: CharQuad, offered: Sequence[CharQuad]) -> Features:
    """How probable a model finds the quad, and those that come near it."""
    near = [x for x in offered if _are_rivals(quad, x) and x.sentiment == quad.sentiment]
    same = max((x.score for x in near if x[:4] == quad[:4]), default=0)
    same_terms = (x for x in near if (x.aspect, x.opinion) == (quad.aspect, quad.opinion))
    features = {
        "has it": bool(same),
        "log odds": logit(same) if same else 0,
        "same terms": max((x.score for x in same_terms), default=0),
        "same opinion": max((x.score for x in near), default=0),
    }
    return {f"{model}, {name}": x for name, x in features.items()}


def _silences(evidence: Evidence) -> tuple[float, float]:
    return logit(evidence.written.no_opinion_probability), logit(evidence.pointer_silence)
