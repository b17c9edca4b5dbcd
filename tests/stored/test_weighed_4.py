"""A weighed model in format 4, with a pointer file in format 2. Never made again."""

from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from spacy_acos.model.pointer.pieces import CutSentence, Group
from spacy_acos.model.pointer.search import search
from spacy_acos.model.pointer.storing import load_fast
from spacy_acos.model.spec import ModelSpec

STORED = Path(__file__).with_name("format-4") / "model"


def test_its_spec():
    spec = ModelSpec.load(STORED)
    assert (spec.weighing, spec.mends_spelling) == ({"bias": -2.5, "T5, has it": 0.5}, True)


def test_it_reads_a_second_sentence_as_it_did():
    encoder = SimpleNamespace(encode=lambda sources: [torch.arange(20.0).view(5, 4).sin()] * 2)
    network = load_fast(STORED / "pointer.safetensors", encoder)
    sentence = CutSentence(None, [0] * 5, [(at, at + 1, 0) for at in range(1, 5)], 1)
    (found,) = search(network.decoder, network([Group([sentence] * 2)])[0][1:], ["bikes"], 1)
    assert found.best.tokens[:7] == [1, 4, 4, 0, 0, 0, 1]
    assert found.no_opinion_probability == pytest.approx(0.4615, abs=1e-3)
