"""Passages in, scored quads out."""

from collections.abc import Sequence

from ..formats.codec import ParsedTarget
from .calibration import Calibration, Candidates
from .constraints import token_constraint
from .generation import Engine, Generation, Hypothesis
from .settings import DecodingSettings
from .verbalizer import Request, Verbalizer
from .voting import MAJORITY, vote


class Extractor:
    def __init__(self, verbalizer: Verbalizer, engine: Engine) -> None:
        self._verbalizer, self._engine = verbalizer, engine

    def extract(
        self, requests: Sequence[Request], settings: DecodingSettings
    ) -> list[ParsedTarget]:
        uncalibrated = MAJORITY if settings.decoding == "vote" else Calibration()
        calibration = self._verbalizer.spec.calibration.get(settings.decoding, uncalibrated)
        return [
            calibration.select(candidates, request.domain, settings.threshold)
            for request, candidates in zip(requests, self.propose(requests, settings), strict=True)
        ]

    def propose(self, requests: Sequence[Request], settings: DecodingSettings) -> list[Candidates]:
        """Everything that the model writes, before calibration."""
        spell = self._verbalizer.tokenizer.spell
        requests = [Request(passage.respell(spell), domain) for passage, domain in requests]
        count = len(self._verbalizer.spec.formats) if settings.decoding == "vote" else 1
        views = [self._generate(requests, settings, view) for view in range(count)]
        return [
            self._candidates(generations, request, settings)
            for request, *generations in zip(requests, *views, strict=True)
        ]

    def _candidates(
        self, views: list[Generation], request: Request, settings: DecodingSettings
    ) -> Candidates:
        def parse(hypothesis: Hypothesis, view: int) -> ParsedTarget:
            return self._verbalizer.parse(hypothesis, request, settings.normalization, view)

        if settings.decoding == "vote":
            return vote(views, parse)
        return Candidates(parse(views[0].best, 0), views[0].no_opinion_probability)

    def _generate(
        self, requests: Sequence[Request], settings: DecodingSettings, view: int
    ) -> list[Generation]:
        verbalizer, tokenizer = self._verbalizer, self._verbalizer.tokenizer
        texts = [verbalizer.source(request, view) for request in requests]
        # A repeated sentence is read once.
        distinct = dict(zip(texts, requests, strict=True))
        sources = dict(zip(distinct, tokenizer.encode(list(distinct)), strict=True))
        search = verbalizer.search(
            beams=1 if settings.decoding == "greedy" else settings.beams,
            # GAS's own normalisation is measured on a model that is free to write any word.
            shortlisted=settings.normalization == "span",
        )
        generations = self._engine.generate([*sources.values()], search)
        results = dict(zip(sources, generations, strict=True))
        if settings.constrained:
            # Constraints change nothing where the free result is valid, so only the rest pay.
            faulty = {
                t: r for t, r in distinct.items() if self._is_faulty(results[t].best, r, view)
            }
            constraints = [
                token_constraint(verbalizer.codec(domain, view).grammar(passage), tokenizer)
                for passage, domain in faulty.values()
            ]
            again = self._engine.generate([sources[text] for text in faulty], search, constraints)
            results.update(zip(faulty, again, strict=True))
        return [results[text] for text in texts]

    def _is_faulty(self, hypothesis: Hypothesis, request: Request, view: int) -> bool:
        notes = self._verbalizer.parse(hypothesis, request, "none", view).notes
        return hypothesis.finished and bool(notes)
