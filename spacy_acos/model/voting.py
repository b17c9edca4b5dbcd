"""Pooling the beams of every view of one passage."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import exp

from ..doc.char_quad import CharQuad
from ..formats.codec import ParsedTarget
from .calibration import Calibration, Candidates
from .generation import Generation, Hypothesis

# For a model with no calibration.
MAJORITY = Calibration(least_probability=0.5)


def vote(
    views: Sequence[Generation], parse: Callable[[Hypothesis, int], ParsedTarget]
) -> Candidates:
    """A quad gets the share of the beams' probability that is on targets with it."""
    shares: dict[CharQuad, float] = defaultdict(float)
    for view, generation in enumerate(views):
        totals = [sum(hypothesis.log_probs) for hypothesis in generation.hypotheses]
        weights = [exp(total - max(totals)) for total in totals]
        for hypothesis, weight in zip(generation.hypotheses, weights, strict=True):
            for quad in parse(hypothesis, view).quads:
                shares[quad._replace(score=0.0)] += weight / sum(weights) / len(views)
    quads = [quad._replace(score=share) for quad, share in shares.items()]
    no_opinion = sum(view.no_opinion_probability for view in views) / len(views)
    return Candidates(
        ParsedTarget(quads, parse(views[0].best, 0).notes), no_opinion, is_pooled=True
    )
