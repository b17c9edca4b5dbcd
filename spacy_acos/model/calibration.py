"""From a model's raw probabilities to scores, and which quads are kept."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

from pydantic import ConfigDict, PlainValidator, model_validator

from ..doc.char_quad import CharQuad
from ..formats.codec import ParsedTarget


def _check_number(value: Any) -> float:
    """pydantic's own would turn 1 into 1.0, and so change the model's fingerprint."""
    if not isinstance(value, int | float) or math.isnan(value):
        raise ValueError(f"{value!r:.40} is not a number")
    return value


Number = Annotated[float, PlainValidator(_check_number)]


class Candidates(NamedTuple):
    """A passage's quads with their raw probabilities, and how probable "no opinion" is."""

    target: ParsedTarget
    no_opinion_probability: float
    # Whether they are from several targets, and so may be rival readings of one opinion.
    is_pooled: bool = False
    # Quads that are right but perhaps for their category, and so are kept whatever their score.
    sure: Sequence[CharQuad] = ()


@dataclass(frozen=True)
class Calibration:
    """For one decoding method. What is kept by domain has "" for those that had no dev data."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    slope: Number = 1.0
    intercepts: dict[str, Number] = field(default_factory=dict)
    least_probability: Number = 0.0
    # A passage gets no quads where "no opinion" is at least this probable.
    no_opinion_cuts: dict[str, Number] = field(default_factory=dict)
    # Whether a passage under that cut always gets one: the model is not allowed to write "no
    # opinion", and the best quad of each sentiment is kept however doubtful.
    recall_first: bool = False

    def score(self, probability: float, domain: str) -> float:
        intercept = _for_domain(self.intercepts, domain, 0.0)
        return 1 / (1 + math.exp(-self.slope * logit(probability) - intercept))

    def holds_opinion(self, no_opinion_probability: float, domain: str) -> bool:
        return no_opinion_probability < _for_domain(self.no_opinion_cuts, domain, math.inf)

    def insists(self, no_opinion_probability: float, domain: str) -> bool:
        """Whether the passage must get a quad, even if the model would give it none."""
        return self.recall_first and self.holds_opinion(no_opinion_probability, domain)

    def select(self, candidates: Candidates, domain: str, threshold: float | None) -> ParsedTarget:
        """Score the quads and keep those that pass. A threshold of 0 keeps them all."""
        quads, notes = candidates.target.quads, candidates.target.notes
        if threshold != 0 and not self.holds_opinion(candidates.no_opinion_probability, domain):
            return ParsedTarget([], notes)
        if threshold is None:
            ranked = sorted(quads, key=lambda quad: quad.score) if self.recall_first else []
            best = {candidates.is_pooled or quad.sentiment: quad for quad in ranked}.values()
            always = [*best, *candidates.sure]
            quads = [x for x in quads if x.score >= self.least_probability or x in always]
        scored = (quad._replace(score=round(self.score(quad.score, domain), 4)) for quad in quads)
        return ParsedTarget([quad for quad in scored if quad.score >= (threshold or 0)], notes)

    @model_validator(mode="before")
    @classmethod
    def _from_version_1(cls, fields: Any) -> Any:
        """It has one cut for all domains."""
        if isinstance(fields, dict) and "silence" in fields:
            fields = dict(fields)
            fields["no_opinion_cuts"] = {"": fields.pop("silence")}
        return fields


def _for_domain(values: Mapping[str, float], domain: str, default: float) -> float:
    return values.get(domain, values.get("", default))


def logit(probability: float) -> float:
    bounded = min(max(probability, 1e-5), 1 - 1e-5)
    return math.log(bounded / (1 - bounded))
