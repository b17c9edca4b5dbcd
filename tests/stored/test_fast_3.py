"""A fast model's files in format version 3. Never made again: later code must open them."""

from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from spacy_acos.model.pointer.pieces import CutSentence, Group
from spacy_acos.model.pointer.search import search
from spacy_acos.model.pointer.storing import load_fast
from spacy_acos.model.spec import ModelSpec

STORED = Path(__file__).with_name("format-3") / "model"


def test_its_spec():
    spec = ModelSpec.load(STORED)
    assert (spec.decoder, spec.calibration[spec.calibration_key("greedy")].slope) == (
        "pointer",
        0.5,
    )


def test_its_decoder_chooses_as_it_did():
    encoder = SimpleNamespace(encode=lambda sources: [torch.arange(20.0).view(5, 4).sin()])
    network = load_fast(STORED / "pointer.safetensors", encoder)
    sentence = CutSentence(None, [0] * 5, [(at, at + 1, 0) for at in range(1, 5)], 1)
    (found,) = search(network.decoder, network([Group([sentence])])[0], ["bikes"], 1)
    assert found.best.tokens[:7] == [1, 2, 3, 2, 3, 1, 0]
    assert found.no_opinion_probability == pytest.approx(0.6290, abs=1e-3)
