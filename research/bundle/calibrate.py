"""The calibration of a model that has the general domain and the special ones."""

from spacy_acos.model.calibration import Calibration
from spacy_acos.text.domains import GENERAL
from spacy_acos.training.calibrate import (
    MOST_SILENT,
    CasesByDomain,
    choose_least_probability,
    fit_scores,
    lowest_cut,
)

# Lower, since a special domain has no opinion-free dev sentences to weigh against.
_MOST_SILENT_ELSEWHERE = 0.02
# The others have few dev sentences, or long opinions that rarely match exactly.
HEADLINE_DOMAINS = (GENERAL, "restaurant", "laptop")


def calibrate(dev: CasesByDomain, cuts: Calibration | None = None) -> Calibration:
    """`cuts` gives the no-opinion cuts, where there are too few cases to choose them."""
    cuts = cuts or Calibration(no_opinion_cuts=choose_no_opinion_cuts(dev), recall_first=True)
    return fit_scores(dev, choose_least_probability([dev[x] for x in HEADLINE_DOMAINS], cuts))


def choose_no_opinion_cuts(dev: CasesByDomain) -> dict[str, float]:
    """The lowest that leave few enough silent. Another domain's is no lower than the general."""
    general = lowest_cut(dev[GENERAL], least=0, most_silent=MOST_SILENT)
    return {"": general} | {
        domain: lowest_cut(cases, least=general, most_silent=_MOST_SILENT_ELSEWHERE)
        for domain, cases in dev.items()
        if domain != GENERAL
    }
