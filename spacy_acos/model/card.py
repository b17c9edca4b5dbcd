"""What a model needs beside its weights: formats, schemes and calibration, in `acos.json`."""

import json
import math
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..errors import check_version
from ..formats.scheme import Scheme

FORMAT_VERSION = 1
CARD_FILE = "acos.json"
WORDS_FILE = "domain_words.json"


@dataclass
class Calibration:
    """Turns one decoding's probabilities into scores, and says which quads to keep."""

    slope: float = 1.0
    # By domain, with "" for those that had no dev data.
    intercepts: dict[str, float] = field(default_factory=dict)
    least_probability: float = 0.0
    # No quads where "no opinion" is at least this probable.
    silence: float = math.inf

    def score(self, probability: float, domain: str) -> float:
        intercept = self.intercepts.get(domain, self.intercepts.get("", 0.0))
        return 1 / (1 + math.exp(-self.slope * logit(probability) - intercept))


def logit(probability: float) -> float:
    bounded = min(max(probability, 1e-5), 1 - 1e-5)
    return math.log(bounded / (1 - bounded))


@dataclass
class Card:
    # The first format is the model's own. Any others are further views for voting.
    formats: list[dict[str, Any]]
    domains: dict[str, Scheme]
    max_target_length: int = 256
    calibration: dict[str, Calibration] = field(default_factory=dict)
    domain_words: dict[str, dict[str, int]] = field(default_factory=dict)

    @property
    def listed_domains(self) -> list[str]:
        return [name for name, scheme in self.domains.items() if scheme.listed]

    def prompt(self, domain: str, view: int = 0) -> str:
        """What goes before the passage. A model for one domain gets none, as in the papers."""
        words = [domain] * (len(self.domains) > 1) + [f"view {view + 1}"] * (view > 0)
        return f"{' '.join(words)}: " if words else ""

    def save(self, folder: Path) -> None:
        fields = asdict(self)
        words = fields.pop("domain_words")
        for calibration in fields["calibration"].values():
            if math.isinf(calibration["silence"]):
                del calibration["silence"]
        card = json.dumps({"format_version": FORMAT_VERSION, **fields}, indent=1)
        (folder / CARD_FILE).write_text(card + "\n")
        (folder / WORDS_FILE).write_text(json.dumps(words, separators=(",", ":")) + "\n")

    @classmethod
    def load(cls, folder: Path) -> "Card":
        fields = json.loads((folder / CARD_FILE).read_bytes())
        check_version(fields["format_version"], FORMAT_VERSION, "This model")
        return cls(
            fields["formats"],
            {
                name: Scheme(**{**scheme, "elements": tuple(scheme["elements"])})
                for name, scheme in fields["domains"].items()
            },
            fields["max_target_length"],
            {name: Calibration(**values) for name, values in fields["calibration"].items()},
            json.loads((folder / WORDS_FILE).read_bytes()),
        )
