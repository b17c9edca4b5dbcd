from dataclasses import replace

import pytest
from pydantic import TypeAdapter

from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.formats.codec import ParsedTarget
from spacy_acos.model.calibration import Calibration, Candidates

RECALL_FIRST = Calibration(
    least_probability=0.3, no_opinion_cuts={"": 0.5, "hotel": 0.9}, recall_first=True
)


def kept(calibration, probabilities, no_opinion=0.1, domain="general", threshold=None):
    quads = [CharQuad(None, "A", None, "negative", value) for value in probabilities]
    found = calibration.select(Candidates(ParsedTarget(quads), no_opinion), domain, threshold)
    return [quad.score for quad in found.quads]


def test_by_default_an_opinionated_passage_keeps_at_least_its_best_quad():
    assert kept(RECALL_FIRST, [0.1, 0.8, 0.4]) == [0.8, 0.4]
    assert kept(RECALL_FIRST, [0.1, 0.2]) == [0.2]
    assert kept(replace(RECALL_FIRST, recall_first=False), [0.1, 0.2]) == []
    assert kept(RECALL_FIRST, [0.1, 0.2], threshold=0.25) == []


def test_each_domain_has_its_cut_which_a_threshold_of_0_ignores():
    assert kept(RECALL_FIRST, [0.4], no_opinion=0.6) == []
    assert kept(RECALL_FIRST, [0.4], no_opinion=0.6, domain="hotel") == [0.4]
    assert kept(RECALL_FIRST, [0.1, 0.4], no_opinion=0.6, threshold=0) == [0.1, 0.4]


def test_format_1_keeps_its_meaning():
    stored = {"slope": 2.0, "intercepts": {"": 0.0}, "least_probability": 0.3, "silence": 0.2}
    calibration = TypeAdapter(Calibration).validate_python(stored)
    assert kept(calibration, [0.75, 0.2]) == [pytest.approx(0.9)]
    assert kept(calibration, [0.2]) == kept(calibration, [0.75], no_opinion=0.2) == []


def test_praise_does_not_hide_a_doubtful_complaint():
    found = [(0.9, "positive"), (0.2, "positive"), (0.1, "negative"), (0.05, "negative")]
    quads = [CharQuad(None, "A", None, sentiment, value) for value, sentiment in found]
    selected = RECALL_FIRST.select(Candidates(ParsedTarget(quads), 0.0), "general", None)
    assert selected.quads == [quads[0], quads[2]]


def test_a_rival_beams_sentiment_is_no_reason_to_keep_its_quad():
    quads = [CharQuad(None, "A", None, *x) for x in [("positive", 0.2), ("negative", 0.01)]]
    pooled = Candidates(ParsedTarget(quads), 0.0, is_pooled=True)
    assert RECALL_FIRST.select(pooled, "general", None).quads == quads[:1]
