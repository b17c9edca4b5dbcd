import pytest

from spacy_acos.model.calibration import Calibration
from spacy_acos.model.settings import DecodingSettings
from spacy_acos.model.verbalizer import Request
from spacy_acos.text.normalize import normalize


@pytest.mark.parametrize("decoding", ["greedy", pytest.param("beam", marks=pytest.mark.slow)])
def test_under_the_cut_the_model_may_not_write_no_opinion(nlp, decoding):
    extractor = nlp.get_pipe("acos_generator").loaded_model.extractor
    settings = DecodingSettings(decoding=decoding, beams=2, constrained=True)

    def propose(cut):
        calibration = Calibration(no_opinion_cuts={"": cut}, recall_first=True)
        request = Request(normalize("We came by bus."), "restaurant")
        return extractor.propose([request], settings, calibration)[0]

    free, forced = propose(0.5), propose(1.0)
    assert not free.target.quads and forced.target.quads
    assert forced.no_opinion_probability == pytest.approx(free.no_opinion_probability)
    assert forced.target.quads[0].score < 1 - free.no_opinion_probability
