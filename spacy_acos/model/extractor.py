"""Passages in, scored labels out: prompting, decoding, voting and thresholds."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from math import exp
from typing import Any, NamedTuple

from ..formats.codec import Reading
from ..formats.grammar import Grammar, State
from ..label import Label, Range
from ..text.normalize import Passage
from .card import Calibration
from .generation import Constraint, Engine, Generation, Hypothesis, Search
from .language import TargetLanguage

DECODINGS = ("greedy", "beam", "vote")

# Without calibration, a vote is won by a majority.
_UNCALIBRATED = {"vote": Calibration(least_probability=0.5)}


@dataclass
class Decoding:
    method: str = "greedy"
    beams: int = 5
    constrained: bool = False
    normalization: str = "span"
    threshold: float | None = None


class Request(NamedTuple):
    passage: Passage
    domain: str


class Finding(NamedTuple):
    """Labels with the model's raw probabilities, and how probable "no opinion" is."""

    reading: Reading
    silence: float


class Extractor:
    def __init__(self, language: TargetLanguage, engine: Engine) -> None:
        self.language, self.engine = language, engine

    def extract(self, requests: Sequence[Request], decoding: Decoding) -> list[Reading]:
        calibration = self.language.card.calibration.get(decoding.method)
        calibration = calibration or _UNCALIBRATED.get(decoding.method) or Calibration()
        return [
            decide(finding, request.domain, calibration, decoding.threshold)
            for request, finding in zip(requests, self.find(requests, decoding), strict=True)
        ]

    def find(self, requests: Sequence[Request], decoding: Decoding) -> list[Finding]:
        spell = self.language.tokenizer.spell
        requests = [Request(passage.respell(spell), domain) for passage, domain in requests]
        if decoding.method != "vote":
            generations = self._generate(requests, decoding, 0)
            return [
                Finding(self._read(generation.best, request, decoding, 0), generation.watched)
                for request, generation in zip(requests, generations, strict=True)
            ]
        count = len(self.language.card.formats)
        views = [self._generate(requests, decoding, view) for view in range(count)]
        return [
            self._vote(generations, request, decoding)
            for request, *generations in zip(requests, *views, strict=True)
        ]

    def _generate(
        self, requests: Sequence[Request], decoding: Decoding, view: int
    ) -> list[Generation]:
        language = self.language
        texts = [language.card.prompt(domain, view) + passage.text for passage, domain in requests]
        # A repeated sentence is read once.
        distinct = dict(zip(texts, requests, strict=True))
        sources = dict(zip(distinct, language.tokenizer.encode(list(distinct)), strict=True))
        search = language.search(
            beams=1 if decoding.method == "greedy" else decoding.beams,
            # GAS's own normalisation is measured on a model that is free to write any word.
            shortlisted=decoding.normalization == "span",
        )
        results = dict(zip(sources, self.engine.generate([*sources.values()], search), strict=True))
        if decoding.constrained:
            # Constraints change nothing where the free result is valid, so only the rest pay.
            faulty = [t for t, r in distinct.items() if self._is_faulty(results[t].best, r, view)]
            grammars = (
                language.codec(distinct[t].domain, view).grammar(distinct[t].passage)
                for t in faulty
            )
            constraints = [_constraint(g, language.tokenizer.piece, search) for g in grammars]
            again = self.engine.generate([sources[text] for text in faulty], search, constraints)
            results.update(zip(faulty, again, strict=True))
        return [results[text] for text in texts]

    def _is_faulty(self, hypothesis: Hypothesis, request: Request, view: int) -> bool:
        reading = self._read(hypothesis, request, Decoding(normalization="none"), view)
        return hypothesis.finished and bool(reading.notes)

    def _read(
        self, hypothesis: Hypothesis, request: Request, decoding: Decoding, view: int
    ) -> Reading:
        pieces = list(map(self.language.tokenizer.piece, hypothesis.tokens))
        text = "".join(pieces)
        target = text.strip()
        ends = list(accumulate(map(len, pieces), initial=len(text.lstrip()) - len(text)))[1:]

        def probability(chars: Range) -> float:
            first = bisect_right(ends, chars[0]) if chars[0] else 0
            return exp(sum(hypothesis.log_probs[first : bisect_left(ends, chars[1]) + 1]))

        return self.language.codec(request.domain, view).read(
            target,
            request.passage,
            normalization=decoding.normalization,
            probability=probability,
            truncated=not hypothesis.finished,
        )

    def _vote(self, views: list[Generation], request: Request, decoding: Decoding) -> Finding:
        """A quad gets the share of the beams' probability that is on targets with it."""
        shares: dict[tuple[Any, ...], float] = defaultdict(float)
        for view, generation in enumerate(views):
            totals = [sum(hypothesis.log_probs) for hypothesis in generation.hypotheses]
            weights = [exp(total - max(totals)) for total in totals]
            for hypothesis, weight in zip(generation.hypotheses, weights, strict=True):
                for label in self._read(hypothesis, request, decoding, view).labels:
                    shares[label[:4]] += weight / sum(weights) / len(views)
        labels = [Label(*key, share) for key, share in shares.items()]  # type: ignore[call-arg]
        notes = self._read(views[0].best, request, decoding, 0).notes
        return Finding(Reading(labels, notes), sum(view.watched for view in views) / len(views))


def decide(
    finding: Finding, domain: str, calibration: Calibration, threshold: float | None
) -> Reading:
    """Score the labels and keep those that pass. A threshold of 0 keeps them all."""
    kept = []
    if threshold == 0 or finding.silence < calibration.silence:
        for label in finding.reading.labels:
            score = round(calibration.score(label.score, domain), 4)
            if (
                label.score >= calibration.least_probability
                if threshold is None
                else score >= threshold
            ):
                kept.append(label._replace(score=score))
    return Reading(kept, finding.reading.notes)


def _constraint(grammar: Grammar, piece: Callable[[int], str], search: Search) -> Constraint:
    def text(token: int, is_first: bool) -> str:
        return piece(token).removeprefix(" ") if is_first else piece(token)

    @cache
    def state_after(tokens: tuple[int, ...]) -> State:
        if not tokens:
            return grammar.start
        return grammar.advance(state_after(tokens[:-1]), text(tokens[-1], len(tokens) == 1))

    def allowed(tokens: Sequence[int], candidates: Sequence[int]) -> list[bool]:
        state = state_after(tuple(tokens))
        return [
            grammar.is_complete(state)
            if token == search.end_token
            else bool(piece(token) and grammar.advance(state, text(token, not tokens)))
            for token in candidates
        ]

    return allowed
