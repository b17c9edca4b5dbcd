import pytest
from spacy.schemas import ConfigSchemaTraining
from spacy.util import load_config, load_model_from_config, registry

from research.configs import CONFIGS, whole_configs
from spacy_acos.corpus.docs import write_docs
from spacy_acos.training.hyperparameters import TrainingSettings


def test_the_whole_configs_are_current():
    """If this fails, run `python -m research.configs`."""
    assert {path: path.read_text("utf-8") for path in CONFIGS.glob("*.cfg")} == whole_configs()


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("*.cfg")), ids=lambda path: path.stem)
def test_a_config_resolves_with_its_overrides(path, gold, blank, tmp_path):
    write_docs([gold("We came by bus.")] * 4, tmp_path / "train.spacy")
    overrides = {
        "paths.train": str(tmp_path / "train.spacy"),
        "training.max_epochs": 1,
        "training.batcher.size": 2,
        "training.optimizer.learn_rate.learn_rate": 0.5,
        "initialize.components.acos_generator.temperature": 0.1,
    }
    nlp = load_model_from_config(load_config(path, overrides), vocab=blank.vocab, auto_fill=True)
    config = nlp.config.interpolate()
    training = registry.resolve(config["training"], schema=ConfigSchemaTraining)
    assert training["optimizer"].learn_rate == 0.5
    assert list(training["batcher"]("abcd")) == [["a", "b"], ["c", "d"]]
    settings = TrainingSettings(**config["initialize"]["components"]["acos_generator"])
    assert settings.temperature == 0.1
