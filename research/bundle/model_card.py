"""The model card, with its tables filled in."""

from pathlib import Path

from spacy_acos.model.calibration import Calibration
from spacy_acos.text.domains import GENERAL
from spacy_acos.training.calibrate import CasesByDomain
from spacy_acos.training.cases import false_alarms, prf, silent_share

from ..command import markdown_table
from .calibrate import HEADLINE_DOMAINS
from .cases import calibration_error

_THRESHOLDS = (None, 0.3, 0.5, 0.7)


def model_card(
    template: Path,
    dev: CasesByDomain,
    test: CasesByDomain,
    calibration: Calibration,
    device: str,
    limit: int,
    vote_limit: int,
) -> str:
    return template.read_text("utf-8").format(
        device=device.upper(),
        limit=limit,
        vote_limit=vote_limit,
        scores=_scores_table(dev, test, calibration),
        dev_false_alarms=false_alarms(dev[GENERAL], calibration),
        test_false_alarms=false_alarms(test[GENERAL], calibration),
        thresholds=_threshold_table(test, calibration),
    )


def _scores_table(dev: CasesByDomain, test: CasesByDomain, calibration: Calibration) -> str:
    header = ["Domain", "Sentences", "Quad F1", "F1 without the category", "ECE", "Silent"]
    rows = [[*header, "Silent on dev"]]
    for domain in dev:
        cells = ["not scored", *[""] * 4]
        if cases := test.get(domain):
            cells = [
                str(len(cases)),
                f"{100 * prf(cases, calibration).fscore:.1f}",
                f"{100 * prf(cases, calibration, with_category=False).fscore:.1f}",
                f"{calibration_error(cases, calibration):.3f}",
                f"{silent_share(cases, calibration):.1%}",
            ]
        rows.append([f"`{domain}`", *cells, f"{silent_share(dev[domain], calibration):.1%}"])
    return markdown_table(rows)


def _threshold_table(test: CasesByDomain, calibration: Calibration) -> str:
    rows = [["`threshold`", *(f"`{domain}`" for domain in HEADLINE_DOMAINS)]]
    for threshold in _THRESHOLDS:
        scores = (prf(test[domain], calibration, threshold) for domain in HEADLINE_DOMAINS)
        cells = (f"{100 * s.precision:.0f} / {100 * s.recall:.0f}" for s in scores)
        rows.append([str(threshold or "default"), *cells])
    return markdown_table(rows)
