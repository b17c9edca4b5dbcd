"""Choosing the cuts and the scores' calibration on dev data, with recall first."""

from collections.abc import Mapping
from dataclasses import replace
from statistics import mean

import numpy
from sklearn.linear_model import LogisticRegression

from spacy_acos.model.calibration import Calibration, logit
from spacy_acos.text.domains import GENERAL

from .cases import Case, false_alarms, prf, silent_share

# What the general domain must stay under.
MOST_SILENT, MOST_FALSE_ALARMS = 0.05, 0.30
# Lower, since a special domain has no opinion-free dev sentences to weigh against.
_MOST_SILENT_ELSEWHERE = 0.02
# The others have few dev sentences, or long opinions that rarely match exactly.
HEADLINE_DOMAINS = (GENERAL, "restaurant", "laptop")
_PROBABILITIES = [step / 20 for step in range(13)]
_CUTS = [step / 100 for step in range(5, 100)]

CasesByDomain = Mapping[str, list[Case]]


def calibrate(dev: CasesByDomain) -> Calibration:
    cuts = Calibration(no_opinion_cuts=choose_no_opinion_cuts(dev), recall_first=True)
    return fit_scores(dev, choose_least_probability(dev, cuts))


def _cut_at(cut: float) -> Calibration:
    return Calibration(no_opinion_cuts={"": cut}, recall_first=True)


def choose_no_opinion_cuts(dev: CasesByDomain) -> dict[str, float]:
    """The general cut is the farthest from both limits. Another domain's is no lower than that."""

    def nearness_to_a_limit(cut: float) -> tuple[bool, float]:
        silent = silent_share(dev[GENERAL], _cut_at(cut)) / MOST_SILENT
        return silent > 1, max(silent, false_alarms(dev[GENERAL], _cut_at(cut)) / MOST_FALSE_ALARMS)

    general = min(_CUTS, key=nearness_to_a_limit)
    cuts = {"": general}
    for domain in (name for name in dev if name != GENERAL):
        higher = (cut for cut in _CUTS if cut >= general)
        enough = (
            c for c in higher if silent_share(dev[domain], _cut_at(c)) <= _MOST_SILENT_ELSEWHERE
        )
        cuts[domain] = next(enough, _CUTS[-1])
    return cuts


def choose_least_probability(dev: CasesByDomain, cuts: Calibration) -> Calibration:
    options = (replace(cuts, least_probability=least) for least in _PROBABILITIES)
    return max(options, key=lambda x: mean(prf(dev[name], x).fscore for name in HEADLINE_DOMAINS))


def fit_scores(dev: CasesByDomain, cuts: Calibration) -> Calibration:
    """Platt scaling, with one slope and an intercept for each domain."""
    raw, domains = replace(cuts, slope=1.0, intercepts={}), list(dev)
    rows = [
        ([logit(probability), *(domain == other for other in domains)], key in case.gold)
        for domain, cases in dev.items()
        for case in cases
        for key, probability in case.kept(raw).items()
    ]
    if len({right for _, right in rows}) < 2:
        return raw
    model = LogisticRegression(max_iter=1000).fit(*map(numpy.array, zip(*rows, strict=True)))
    slope, *offsets = model.coef_[0].tolist()
    intercepts = {
        domain: round(float(model.intercept_[0]) + offset, 4)
        for domain, offset in zip(["", *domains], [0.0, *offsets], strict=True)
    }
    return replace(cuts, slope=round(slope, 4), intercepts=intercepts)
