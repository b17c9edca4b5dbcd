"""What a model needs beside its weights: formats, schemes and calibration, in `acos.json`."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..errors import AcosError, check_version
from ..formats.scheme import Scheme
from .calibration import Calibration

FORMAT_VERSION = 2
SPEC_FILE = "acos.json"
WORDS_FILE = "domain_words.json"


@dataclass(frozen=True)
class ModelSpec:
    # The first format is the model's own. Any others are further views for voting.
    formats: list[dict[str, Any]]
    domains: dict[str, Scheme]
    max_target_length: int = 256
    calibration: dict[str, Calibration] = field(default_factory=dict)
    domain_words: dict[str, dict[str, int]] = field(default_factory=dict)
    # "en" for a model that reads nothing else, so that other text is noted and not guessed at.
    language: str | None = None

    @property
    def listed_domains(self) -> list[str]:
        return [name for name, scheme in self.domains.items() if scheme.listed]

    def check_domain(self, domain: str) -> None:
        if domain not in self.domains:
            known = ", ".join(self.listed_domains)
            raise AcosError(f"Unknown domain {domain!r}. This model knows: {known}.")

    def prompt(self, domain: str, view: int = 0) -> str:
        """What goes before the passage. A model for one domain gets none, as in the papers."""
        words = [domain] * (len(self.domains) > 1) + [f"view {view + 1}"] * (view > 0)
        return f"{' '.join(words)}: " if words else ""

    def to_files(self) -> dict[str, str]:
        fields = {
            "format_version": FORMAT_VERSION,
            "formats": self.formats,
            "domains": {name: asdict(scheme) for name, scheme in self.domains.items()},
            "max_target_length": self.max_target_length,
            "language": self.language,
            "calibration": {name: fitted.to_json() for name, fitted in self.calibration.items()},
        }
        return {
            SPEC_FILE: json.dumps(fields, indent=1) + "\n",
            WORDS_FILE: json.dumps(self.domain_words, separators=(",", ":")) + "\n",
        }

    def save(self, folder: Path) -> None:
        for name, content in self.to_files().items():
            (folder / name).write_text(content)

    @classmethod
    def load(cls, folder: Path) -> "ModelSpec":
        fields = json.loads((folder / SPEC_FILE).read_bytes())
        check_version(fields["format_version"], FORMAT_VERSION, "This model")
        return cls(
            fields["formats"],
            {
                name: Scheme(**{**scheme, "elements": tuple(scheme["elements"])})
                for name, scheme in fields["domains"].items()
            },
            fields["max_target_length"],
            {name: Calibration.from_json(x) for name, x in fields["calibration"].items()},
            json.loads((folder / WORDS_FILE).read_bytes()),
            fields.get("language"),
        )
