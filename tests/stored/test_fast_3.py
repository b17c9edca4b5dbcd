"""A fast model's files in format version 3. Never made again: later code must open them."""

from pathlib import Path

import pytest
import torch

from spacy_acos.model.pointer.search import search
from spacy_acos.model.pointer.storing import load_pointer
from spacy_acos.model.spec import ModelSpec

STORED = Path(__file__).with_name("format-3") / "model"


def test_its_spec():
    spec = ModelSpec.load(STORED)
    assert (spec.decoder, spec.calibration[spec.calibration_key("greedy")].slope) == (
        "pointer",
        0.5,
    )


def test_its_decoder_chooses_as_it_did():
    decoder = load_pointer(STORED / "pointer.safetensors")
    (found,) = search(decoder, [torch.arange(20.0).view(5, 4).sin()], ["bikes"], 1)
    assert found.best.tokens[:7] == [1, 2, 3, 2, 3, 1, 0]
    assert found.no_opinion_probability == pytest.approx(0.6290, abs=1e-3)
