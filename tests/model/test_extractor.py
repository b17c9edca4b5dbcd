from math import log

import pytest

from spacy_acos.model.calibration import Calibration
from spacy_acos.model.extractor import Request
from spacy_acos.model.generation import Generation, Hypothesis
from spacy_acos.model.inference_settings import DecodingSettings
from spacy_acos.model.t5.generating import T5Extractor
from spacy_acos.text.normalize import normalize


class HesitantEngine:
    """Writes the first of its targets that it is allowed to start, and gives silence 0.4."""

    def __init__(self, tokenizer):
        self.targets = tokenizer.encode(["NONE", "waiting | THE bus IS late | negative"])

    def generate(self, sources, search, constraints=None):
        starts = [target[0] for target in self.targets]
        allowed = constraints[0]([], starts) if constraints else [True]
        tokens = self.targets[allowed.index(True)]
        log_probs = [log(0.25)] + [0.0] * (len(tokens) - 1)
        return [Generation([Hypothesis(tokens, log_probs, True)], 0.4)]


@pytest.mark.parametrize("constrained", [False, True])
@pytest.mark.parametrize(
    ("cut", "recall_first", "expected"), [(0.5, True, [0.25]), (0.3, True, []), (0.5, False, [])]
)
def test_under_the_cut_the_model_may_not_write_no_opinion(
    nlp, constrained, cut, recall_first, expected
):
    verbalizer = nlp.get_pipe("acos_generator").loaded_model.verbalizer
    (found,) = T5Extractor(verbalizer, HesitantEngine(verbalizer.tokenizer)).propose(
        [Request(normalize("The bus was late."), "general")],
        DecodingSettings(constrained=constrained),
        Calibration(no_opinion_cuts={"": cut}, recall_first=recall_first),
    )
    assert [quad.score for quad in found.target.quads] == pytest.approx(expected)
