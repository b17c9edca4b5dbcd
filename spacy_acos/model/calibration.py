"""From a model's raw probabilities to scores, and which quads are kept."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..formats.codec import ParsedTarget


class Candidates(NamedTuple):
    """A passage's quads with their raw probabilities, and how probable "no opinion" is."""

    target: ParsedTarget
    no_opinion_probability: float


@dataclass(frozen=True)
class Calibration:
    """For one decoding method."""

    slope: float = 1.0
    # By domain, with "" for those that had no dev data.
    intercepts: dict[str, float] = field(default_factory=dict)
    least_probability: float = 0.0
    # No quads where "no opinion" is at least this probable.
    no_opinion_cut: float = math.inf

    def score(self, probability: float, domain: str) -> float:
        intercept = self.intercepts.get(domain, self.intercepts.get("", 0.0))
        return 1 / (1 + math.exp(-self.slope * logit(probability) - intercept))

    def select(self, candidates: Candidates, domain: str, threshold: float | None) -> ParsedTarget:
        """Score the quads and keep those that pass. A threshold of 0 keeps them all."""
        kept = []
        if threshold == 0 or candidates.no_opinion_probability < self.no_opinion_cut:
            for quad in candidates.target.quads:
                score = round(self.score(quad.score, domain), 4)
                if (
                    quad.score >= self.least_probability
                    if threshold is None
                    else score >= threshold
                ):
                    kept.append(quad._replace(score=score))
        return ParsedTarget(kept, candidates.target.notes)

    def to_json(self) -> dict[str, Any]:
        fields = dict(vars(self))
        cut = fields.pop("no_opinion_cut")
        return fields if math.isinf(cut) else {**fields, "silence": cut}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Calibration":
        others = {name: value for name, value in fields.items() if name != "silence"}
        return cls(**others, no_opinion_cut=fields.get("silence", math.inf))


def logit(probability: float) -> float:
    bounded = min(max(probability, 1e-5), 1 - 1e-5)
    return math.log(bounded / (1 - bounded))
