"""Quads from the targets that T5 writes."""

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from ...formats.codec import ParsedTarget
from ..calibration import Calibration, Candidates
from ..extractor import Extractor, Request
from ..generation import Constraint, Engine, Generation, Hypothesis, Search
from ..inference_settings import DecodingSettings
from ..voting import vote
from .constraints import not_starting_with, token_constraint
from .drafts import DraftChecker, Drafted
from .fast_engine import FastEngine
from .pointing import Memories
from .verbalizer import Verbalizer


class Drafts(NamedTuple):
    """What the pointer decoder leaves for T5, which then only has to check it."""

    memories: Memories
    # One for each request.
    targets: Sequence[list[int]]


class T5Extractor(Extractor):
    def __init__(self, verbalizer: Verbalizer, engine: Engine) -> None:
        super().__init__(verbalizer.spec)
        self.verbalizer, self.engine, self._checker = verbalizer, engine, None
        if isinstance(engine, FastEngine) and engine.network.device.type == "cpu":
            self._checker = cache(partial(DraftChecker, engine.network))

    @property
    def takes_drafts(self) -> bool:
        return self._checker is not None

    def propose(
        self,
        requests: Sequence[Request],
        settings: DecodingSettings,
        calibration: Calibration,
        drafts: Drafts | None = None,
    ) -> list[Candidates]:
        requests = self.verbalizer.respell(requests)
        count = len(self.verbalizer.spec.formats) if settings.decoding == "vote" else 1
        views = [
            self._generate(requests, settings, calibration, view, None if view else drafts)
            for view in range(count)
        ]
        return [
            self._candidates(generations, request, settings)
            for request, *generations in zip(requests, *views, strict=True)
        ]

    def _candidates(
        self, views: list[Generation], request: Request, settings: DecodingSettings
    ) -> Candidates:
        def parse(hypothesis: Hypothesis, view: int) -> ParsedTarget:
            return self.verbalizer.parse(hypothesis, request, settings.normalization, view)

        if settings.decoding == "vote":
            return vote(views, parse)
        return Candidates(parse(views[0].best, 0), views[0].no_opinion_probability)

    def _generate(
        self,
        requests: Sequence[Request],
        settings: DecodingSettings,
        calibration: Calibration,
        view: int,
        drafts: Drafts | None,
    ) -> list[Generation]:
        verbalizer, tokenizer = self.verbalizer, self.verbalizer.tokenizer
        texts = [verbalizer.source(request, view) for request in requests]
        # A repeated sentence is read once.
        distinct = dict(zip(texts, requests, strict=True))
        sources = dict(zip(distinct, tokenizer.encode(list(distinct)), strict=True))
        search = verbalizer.search(
            beams=1 if settings.decoding == "greedy" else settings.beams,
            # GAS's own normalisation is measured on a model that is free to write any word.
            shortlisted=settings.normalization == "span",
        )
        if drafts and self._checker and search.beams == 1 and search.shortlist is not None:
            targets = dict(zip(texts, drafts.targets, strict=True))
            drafted = [
                Drafted(x, drafts.memories[*x], targets[text]) for text, x in sources.items()
            ]
            generations = self._checker(search).generate(drafted)
        else:
            generations = self.engine.generate([*sources.values()], search)
        results = dict(zip(sources, generations, strict=True))
        # A constraint changes nothing where the free result meets it, so only the rest pay.
        constraints: dict[str, Constraint] = {}
        for text, request in distinct.items():
            # In a vote, the other beams already hold quads.
            insists = settings.decoding != "vote" and _is_wrongly_silent(
                results[text], request.domain, calibration, search
            )
            if settings.constrained and (insists or self._is_faulty(results[text], request, view)):
                grammar = verbalizer.codec(request.domain, view).grammar(request.passage)
                constraints[text] = token_constraint(grammar, tokenizer, needs_quad=insists)
            if insists:
                constraints[text] = not_starting_with(
                    search.no_opinion_token, constraints.get(text)
                )
        if constraints:
            retried = [sources[text] for text in constraints]
            again = self.engine.generate(retried, search, [*constraints.values()])
            results.update(zip(constraints, again, strict=True))
        return [results[text] for text in texts]

    def _is_faulty(self, generation: Generation, request: Request, view: int) -> bool:
        notes = self.verbalizer.parse(generation.best, request, "none", view).notes
        return generation.best.finished and bool(notes)


def _is_wrongly_silent(
    generation: Generation, domain: str, calibration: Calibration, search: Search
) -> bool:
    """Silence can be the likeliest start and still improbable, as categories share the rest."""
    is_silent = generation.best.tokens[0] == search.no_opinion_token
    return is_silent and calibration.insists(generation.no_opinion_probability, domain)
