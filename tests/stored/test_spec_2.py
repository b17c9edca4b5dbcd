"""A model's acos.json in format version 2. It is never made again: later code must open it."""

from pathlib import Path

from spacy_acos.model.spec import ModelSpec


def test_a_calibrated_english_models_spec():
    spec = ModelSpec.load(Path(__file__).with_name("format-2") / "model")
    greedy = spec.calibration["greedy"]
    assert (spec.language, greedy.recall_first, greedy.least_probability) == ("en", True, 0.3)
    assert greedy.holds_opinion(0.5, "restaurant") and not greedy.holds_opinion(0.5, "general")
    assert len(spec.domains["general"].categories) == 16
