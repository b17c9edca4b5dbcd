"""What a model needs beside its weights: formats, schemes and calibration, in `acos.json`."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveInt,
    TypeAdapter,
    ValidationError,
)

from ..errors import AcosError, check_version
from ..formats.scheme import Scheme
from .calibration import Calibration, Number
from .integrity import damaged, read_json_object

FORMAT_VERSION = 4
SPEC_FILE = "acos.json"
WORDS_FILE = "domain_words.json"
T5, POINTER, SMALL = "t5", "pointer", "small"
# A model has the lowest version that can hold it, so that others keep their fingerprint.
_VERSIONS = {T5: 2, POINTER: 3, SMALL: FORMAT_VERSION}
# These have defaults in code, but a file without them has lost something.
_REQUIRED = ("format_version", "max_target_length", "calibration")
_WordCounts = dict[str, dict[str, NonNegativeInt | NonNegativeFloat]]


@dataclass(frozen=True)
class ModelSpec:
    # The first format is the model's own. Any others are further views for voting.
    formats: Annotated[list[dict[str, Any]], Field(min_length=1)]
    domains: dict[str, Scheme]
    max_target_length: PositiveInt = 256
    calibration: dict[str, Calibration] = field(default_factory=dict)
    domain_words: dict[str, dict[str, int]] = field(default_factory=dict)
    # "en" for a model that reads nothing else, so that other text is noted and not guessed at.
    language: str | None = None
    # Which decoder gives the quads. The calibration may have entries for each.
    decoder: Annotated[str, Field(pattern=f"^({'|'.join(_VERSIONS)})$")] = T5
    # Those that the small model reads, whether it is this model or stands beside it.
    small_languages: list[str] = field(default_factory=list)
    # With these weights, the pointer decoder beside T5 has a say in the quads.
    weighing: dict[str, Number] = field(default_factory=dict)
    # Whether T5 is given a misspelt word as the one of `domain_words` that was meant.
    mends_spelling: bool = False

    def reads(self, lang: str) -> bool:
        if self.decoder == SMALL:
            return lang in self.small_languages
        return self.language != "en" or lang == "en"

    def calibration_key(self, decoding: str) -> str:
        return decoding if self.decoder == T5 else f"{self.decoder} {decoding}"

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
        fields: dict[str, Any] = {
            "format_version": FORMAT_VERSION if self.weighing else _VERSIONS[self.decoder],
            "formats": self.formats,
            "domains": {name: asdict(scheme) for name, scheme in self.domains.items()},
            "max_target_length": self.max_target_length,
            "language": self.language,
            "calibration": {name: asdict(fitted) for name, fitted in self.calibration.items()},
        }
        if self.decoder != T5:
            fields["decoder"] = self.decoder
        if self.small_languages:
            fields["small_languages"] = self.small_languages
        if self.weighing:
            fields["weighing"] = self.weighing
        if self.mends_spelling:
            fields["mends_spelling"] = True
        return {
            SPEC_FILE: json.dumps(fields, indent=1) + "\n",
            WORDS_FILE: json.dumps(self.domain_words, separators=(",", ":")) + "\n",
        }

    def save(self, folder: Path) -> None:
        for name, content in self.to_files().items():
            (folder / name).write_text(content)

    @classmethod
    def load(cls, folder: Path) -> "ModelSpec":
        """Read the files in `folder`, and check them against the fields' annotations."""
        path, words_path = folder / SPEC_FILE, folder / WORDS_FILE
        fields = dict.fromkeys(_REQUIRED) | read_json_object(path)
        version = _validated(dict[str, int], {"format_version": fields["format_version"]}, path)
        check_version(version["format_version"], FORMAT_VERSION, f"The model in {folder}")
        spec = _validated(cls, fields, path)
        if not spec.listed_domains:
            raise damaged(path, "it lists no domain")
        words = _validated(_WordCounts, read_json_object(words_path), words_path)
        return replace(spec, domain_words=words)


def _validated(kind: Any, value: Any, path: Path) -> Any:
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        fault = error.errors()[0]
        raise damaged(path, f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
