"""Choosing a decoding's cuts and its score's calibration, on dev data."""

from dataclasses import replace
from itertools import product
from math import inf
from statistics import mean

import numpy
from sklearn.linear_model import LogisticRegression

from spacy_acos.model.spec import Calibration, logit

from .findings import Cases, false_alarms, prf

# Below the 20% that users are promised, since other data will differ.
MOST_FALSE_ALARMS = 0.18
# OATS's long opinion phrases rarely match exactly, so its F1 would favour keeping next to nothing.
_TUNED_DOMAINS = ("restaurant", "laptop", "hotel", "clothing", "book")
_PROBABILITIES = [step / 20 for step in range(1, 14)]
_SILENCES = [inf, 0.5, 0.3, 0.2, 0.1, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002]


def calibrate(dev: Cases) -> Calibration:
    return fit_scores(dev, choose_cuts(dev))


def dev_f1(dev: Cases, calibration: Calibration) -> float:
    return mean(prf(dev.labelled[domain], calibration).fscore for domain in _TUNED_DOMAINS)


def choose_cuts(dev: Cases) -> Calibration:
    """The best F1 among the cuts that are quiet enough, or else the quietest."""

    def merit(cuts: Calibration) -> tuple[float, float]:
        noise = mean(false_alarms(cases, cuts) for cases in dev.opinion_free.values())
        return -max(noise, MOST_FALSE_ALARMS), dev_f1(dev, cuts)

    grid = product(_PROBABILITIES, _SILENCES)
    return max((Calibration(least_probability=p, silence=s) for p, s in grid), key=merit)


def fit_scores(dev: Cases, cuts: Calibration) -> Calibration:
    """Platt scaling, with one slope and an intercept for each domain."""
    domains = list(dev.labelled)
    rows = [
        ([logit(probability), *(domain == other for other in domains)], key in case.gold)
        for domain, cases in dev.labelled.items()
        for case in cases
        for key, probability in case.kept(cuts).items()
    ]
    if len({right for _, right in rows}) < 2:
        return cuts
    model = LogisticRegression(C=10, max_iter=1000).fit(*map(numpy.array, zip(*rows, strict=True)))
    slope, *offsets = model.coef_[0].tolist()
    intercepts = {
        domain: round(float(model.intercept_[0]) + offset, 4)
        for domain, offset in zip(["", *domains], [0.0, *offsets], strict=True)
    }
    return replace(cuts, slope=round(slope, 4), intercepts=intercepts)
