"""Each method of the papers as a config and its switches."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as spacy_train
from spacy.util import load_config

from spacy_acos.errors import AcosError

from .configs import CONFIGS
from .prepare import corpus_path

COMPONENT = "components.acos_generator"
INITIALIZE = f"initialize.{COMPONENT}"


@dataclass(frozen=True)
class Method:
    config: str
    # Keys of the component's [initialize] block.
    switches: dict[str, Any] = field(default_factory=dict)


def _weights(value: float) -> dict[str, float]:
    return {f"{name}_weight": value for name in ("sentiment", "aspect", "opinion")}


def _nat_without(*parts: str) -> Method:
    return Method("paper", {f"format.{part}": False for part in parts})


METHODS = {
    "gen-scl-nat": Method("paper"),
    "paraphrase": Method(
        "paper", {"format": {"name": "spacy-acos.Paraphrase.v1"}, **_weights(0.0)}
    ),
    # The authors' released loss is the paper's equation times 0.25 / 0.07.
    "released-scl-weight": Method("paper", _weights(0.18)),
    "no-sentiment-scl": Method("paper", {"sentiment_weight": 0.0}),
    "no-aspect-scl": Method("paper", {"aspect_weight": 0.0}),
    "no-opinion-scl": Method("paper", {"opinion_weight": 0.0}),
    "no-scl": Method("paper", _weights(0.0)),
    "no-scan-order": _nat_without("scan_order"),
    "no-natural-categories": _nat_without("natural_categories"),
    "no-element-order": _nat_without("element_order"),
    "no-nat": Method("paper", {"format": {"name": "spacy-acos.Paraphrase.v1"}}),
    "gas-extraction": Method("gas"),
    "gas-annotation": Method("gas", {"format.name": "spacy-acos.GasAnnotation.v1"}),
}


@dataclass(frozen=True)
class Scale:
    """Departures from a paper's recipe, for less hardware. Their results are kept apart."""

    model: str | None = None
    epochs: int | None = None
    learn_rate: float | None = None
    lora: bool = False
    batch_size: int | None = None

    @staticmethod
    def add_options(parser: ArgumentParser) -> None:
        parser.add_argument("--model", help="another checkpoint, such as google-t5/t5-small")
        parser.add_argument("--epochs", type=int)
        parser.add_argument("--learn-rate", type=float)
        parser.add_argument("--batch-size", type=int)
        parser.add_argument(
            "--lora", action="store_true", help="the base config's recipe in place of `paper`"
        )

    @classmethod
    def of(cls, args: Namespace) -> "Scale":
        return cls(args.model, args.epochs, args.learn_rate, args.lora, args.batch_size)

    @property
    def name(self) -> str:
        parts = [
            self.model and Path(self.model).name,
            self.lora and "lora",
            self.epochs and f"{self.epochs}-epochs",
            self.learn_rate and f"rate-{self.learn_rate:g}",
            self.batch_size and f"batch-{self.batch_size}",
        ]
        return "_".join(str(part) for part in parts if part) or "as-published"

    @property
    def overrides(self) -> dict[str, Any]:
        values = {
            f"{COMPONENT}.model": self.model,
            "training.max_epochs": self.epochs,
            "training.optimizer.learn_rate.learn_rate": self.learn_rate,
            "training.batcher.size": self.batch_size,
        }
        return {key: value for key, value in values.items() if value}


def overrides_for(method: str, dataset: str) -> dict[str, Any]:
    # Table 5 of GEN-SCL-NAT, and section 3.1 of GAS.
    switches = (_weights(0.005) if dataset == "laptop-l1" else {}) | METHODS[method].switches
    epochs = {"training.max_epochs": 30} if dataset.startswith("tasd") else {}
    return {
        "paths.train": str(corpus_path(dataset, "train")),
        "paths.dev": str(corpus_path(dataset, "dev")),
        **epochs,
        **{f"{INITIALIZE}.{key}": value for key, value in switches.items()},
    }


def train(config: str, overrides: dict[str, Any], seed: int, device: str) -> Language:
    """`spacy train`, keeping the last step as the papers do, with no pauses to score dev."""
    fixed = {
        "system.seed": seed,
        f"{COMPONENT}.device": device,
        "training.eval_frequency": 10**9,
        "corpora.dev.limit": 1,
    }
    nlp = init_nlp(load_config(CONFIGS / f"{config}.cfg", overrides=fixed | overrides))
    # The log's scores are of that one dev text, so only the progress is shown.
    return spacy_train(nlp, stdout=StringIO(), stderr=sys.stderr)[0]


def recipe(method: str, dataset: str, scale: Scale) -> tuple[str, dict[str, Any]]:
    """The config's name, and what is changed in it."""
    config, overrides = METHODS[method].config, overrides_for(method, dataset) | scale.overrides
    if not scale.lora:
        return config, overrides
    if config != "paper":
        raise AcosError(f"--lora stands in for the paper config, which {method} does not use.")
    return "base", overrides | {f"{COMPONENT}.decoding": "beam"}
