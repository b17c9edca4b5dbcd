import random

import pytest

from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.formats.codec import ParsedTarget
from spacy_acos.model.calibration import Candidates
from spacy_acos.training.calibrate import calibrate_domain
from spacy_acos.training.cases import Case, silent_share


def case(probability, is_right, no_opinion=0.0):
    target = ParsedTarget([CharQuad(None, "A", (0, 1), "negative", probability)])
    gold = {(None, "A" if is_right else "B", "x", "negative")}
    return Case("bikes", "x", gold, [Candidates(target, no_opinion)])


def test_an_overconfident_model_gets_scores_near_its_precision():
    rng = random.Random(0)
    cases = [case(rng.uniform(0.9, 1), i % 2, rng.uniform(0, 0.8)) for i in range(200)]
    calibration = calibrate_domain("bikes", cases)
    assert calibration.score(0.95, "bikes") == pytest.approx(0.5, abs=0.06)
    assert silent_share(cases, calibration) <= 0.05


def test_scores_keep_their_order_where_the_dev_set_says_the_opposite():
    calibration = calibrate_domain("bikes", [case(0.9, False), case(0.2, True)] * 30)
    assert calibration.score(0.9, "bikes") > calibration.score(0.2, "bikes")
