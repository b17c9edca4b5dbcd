"""The calibration of a model that has the general domain and the special ones."""

from spacy_acos.model.calibration import Calibration
from spacy_acos.text.domains import GENERAL
from spacy_acos.training.calibrate import (
    CUTS,
    MOST_SILENT,
    CasesByDomain,
    choose_least_probability,
    cut_at,
    fit_scores,
    lowest_cut,
)
from spacy_acos.training.cases import false_alarms, silent_share

# With `MOST_SILENT`, what the general domain must stay under.
MOST_FALSE_ALARMS = 0.30
# Lower, since a special domain has no opinion-free dev sentences to weigh against.
_MOST_SILENT_ELSEWHERE = 0.02
# The others have few dev sentences, or long opinions that rarely match exactly.
HEADLINE_DOMAINS = (GENERAL, "restaurant", "laptop")


def calibrate(dev: CasesByDomain, cuts: Calibration | None = None) -> Calibration:
    """`cuts` gives the no-opinion cuts, where there are too few cases to choose them."""
    cuts = cuts or Calibration(no_opinion_cuts=choose_no_opinion_cuts(dev), recall_first=True)
    return fit_scores(dev, choose_least_probability([dev[x] for x in HEADLINE_DOMAINS], cuts))


def choose_no_opinion_cuts(dev: CasesByDomain) -> dict[str, float]:
    """The general cut is the farthest from both limits. Another domain's is no lower than that."""

    def nearness_to_a_limit(cut: float) -> tuple[bool, float]:
        silent = silent_share(dev[GENERAL], cut_at(cut)) / MOST_SILENT
        return silent > 1, max(silent, false_alarms(dev[GENERAL], cut_at(cut)) / MOST_FALSE_ALARMS)

    general = min(CUTS, key=nearness_to_a_limit)
    return {"": general} | {
        domain: lowest_cut(cases, least=general, most_silent=_MOST_SILENT_ELSEWHERE)
        for domain, cases in dev.items()
        if domain != GENERAL
    }
