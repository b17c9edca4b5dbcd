"""Choosing the cuts and the scores' calibration on dev data, with recall first."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import mean

import numpy
from scipy.optimize import minimize

from ..model.calibration import Calibration, logit
from .cases import Case, prf, silent_share

CUTS = [step / 100 for step in range(5, 100)]
MOST_SILENT = 0.05
_PROBABILITIES = [step / 20 for step in range(13)]

CasesByDomain = Mapping[str, list[Case]]


def calibrate_domain(domain: str, cases: list[Case]) -> Calibration:
    """For a model of one domain. The cut starts at even odds, as a few texts cannot show better."""
    cut = lowest_cut(cases, least=0.5, most_silent=MOST_SILENT)
    return fit_scores({domain: cases}, choose_least_probability([cases], cut_at(cut)))


def cut_at(cut: float) -> Calibration:
    return Calibration(no_opinion_cuts={"": cut}, recall_first=True)


def lowest_cut(cases: list[Case], *, least: float, most_silent: float) -> float:
    higher = (cut for cut in CUTS if cut >= least)
    return next((x for x in higher if silent_share(cases, cut_at(x)) <= most_silent), CUTS[-1])


def choose_least_probability(sets: Sequence[list[Case]], cuts: Calibration) -> Calibration:
    options = (replace(cuts, least_probability=least) for least in _PROBABILITIES)
    return max(options, key=lambda option: mean(prf(cases, option).fscore for cases in sets))


def fit_scores(dev: CasesByDomain, cuts: Calibration) -> Calibration:
    """Platt scaling, with one slope and an intercept for each domain."""
    raw, domains = replace(cuts, slope=1.0, intercepts={}), ["", *dev]
    rows = [
        ([logit(probability), *(other in ("", domain) for other in domains)], key in case.gold)
        for domain, cases in dev.items()
        for case in cases
        for key, probability in case.kept(raw).items()
    ]
    if not rows:
        return raw
    features, labels = zip(*rows, strict=True)
    # Drawn toward the raw probabilities, and with a slope that keeps their order.
    start = numpy.eye(1 + len(domains))[0]
    slope, shared, *offsets = logistic_regression(features, labels, start, least_first=0.05)
    intercepts = (round(shared + offset, 4) for offset in (0.0, *offsets))
    return replace(cuts, slope=slope, intercepts=dict(zip(domains, intercepts, strict=True)))


def logistic_regression(
    features: Iterable[list[float]],
    labels: Iterable[bool],
    start: numpy.ndarray,
    least_first: float | None = None,
) -> list[float]:
    """Weights that are drawn toward `start`. The first is at least `least_first`."""
    inputs, signs = numpy.array([*features], float), 2.0 * numpy.array([*labels]) - 1

    def loss(weights: numpy.ndarray) -> float:
        errors = numpy.logaddexp(0, -signs * (inputs @ weights))
        return float(errors.sum() + numpy.square(weights - start).sum() / 2)

    bounds = [(least_first, None), *[(None, None)] * (len(start) - 1)]
    return [round(weight, 4) for weight in minimize(loss, start, bounds=bounds).x.tolist()]
