import subprocess
import sys

import pytest
import spacy


@pytest.mark.slow
def test_spacy_blank_finds_the_factory_and_loads_no_model_for_it():
    code = """
import sys, spacy
assert "spacy_acos" not in sys.modules
spacy.blank("en").add_pipe("acos_generator")
heavy = {"peft", "py3langid", "spacy_acos.model.assembly", "spacy_acos.training.trainer"}
assert not heavy & set(sys.modules), heavy & set(sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("registry", "name"),
    [
        ("readers", "Corpus"),
        ("scorers", "Scorer"),
        ("loggers", "Logger"),
        ("schedules", "WarmupDecay"),
        ("misc", "sentence_spans"),
    ],
)
def test_registry_names(registry, name):
    assert callable(spacy.registry.get(registry, f"spacy-acos.{name}.v1"))


def test_the_released_settings_and_their_defaults(nlp):
    released = {
        "model": "bundled", "domain": "auto", "device": "auto", "decoding": "greedy",
        "threshold": None, "spans_key": "acos", "beams": 5, "constrained": False,
        "normalization": "span", "engine": "auto", "max_words": 128,
        "get_spans": {"@misc": "spacy-acos.sentence_spans.v1"},
        "scorer": {"@scorers": "spacy-acos.Scorer.v1"},
    }  # fmt: skip
    defaults = nlp.get_factory_meta("acos_generator").default_config
    assert {name: defaults[name] for name in released} == released
