"""What a model needs beside its weights: formats, schemes and calibration, in `acos.json`."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..doc.char_quad import ELEMENTS
from ..errors import AcosError, check_version
from ..formats.scheme import Scheme
from .calibration import Calibration
from .integrity import damaged, read_json_object

FORMAT_VERSION = 4
SPEC_FILE = "acos.json"
WORDS_FILE = "domain_words.json"
T5, POINTER, SMALL = "t5", "pointer", "small"
# A model has the lowest version that can hold it, so that others keep their fingerprint.
_VERSIONS = {T5: 2, POINTER: 3, SMALL: FORMAT_VERSION}

_NUMBER = (int, float)
_KIND_NAMES = {
    bool: "true or false",
    dict: "an object",
    int: "a whole number",
    list: "a list",
    str: "a string",
    _NUMBER: "a number",
}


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
    # Which decoder gives the quads. The calibration may have entries for each.
    decoder: str = T5
    # Those that the small model reads, whether it is this model or stands beside it.
    small_languages: list[str] = field(default_factory=list)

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
            "format_version": _VERSIONS[self.decoder],
            "formats": self.formats,
            "domains": {name: asdict(scheme) for name, scheme in self.domains.items()},
            "max_target_length": self.max_target_length,
            "language": self.language,
            "calibration": {name: fitted.to_json() for name, fitted in self.calibration.items()},
        }
        if self.decoder != T5:
            fields["decoder"] = self.decoder
        if self.small_languages:
            fields["small_languages"] = self.small_languages
        return {
            SPEC_FILE: json.dumps(fields, indent=1) + "\n",
            WORDS_FILE: json.dumps(self.domain_words, separators=(",", ":")) + "\n",
        }

    def save(self, folder: Path) -> None:
        for name, content in self.to_files().items():
            (folder / name).write_text(content)

    @classmethod
    def load(cls, folder: Path) -> "ModelSpec":
        fields = read_json_object(folder / SPEC_FILE)
        with _naming_faults(folder / SPEC_FILE):
            version = _typed(fields["format_version"], int, "format_version")
            check_version(version, FORMAT_VERSION, f"The model in {folder}")
            formats = _list_of(fields["formats"], dict, "formats")
            stored_domains = _values_of(fields["domains"], dict, "domains")
            domains = {name: _read_scheme(x, name) for name, x in stored_domains.items()}
            length = _typed(fields["max_target_length"], int, "max_target_length")
            stored_fits = _values_of(fields["calibration"], dict, "calibration")
            calibration = {name: _read_calibration(x, name) for name, x in stored_fits.items()}
            language = fields.get("language")
            _require(isinstance(language, str | None), "language must be a string or null")
            decoder = fields.get("decoder", T5)
            _require(decoder in _VERSIONS, f"decoder must be one of {', '.join(_VERSIONS)}")
            small_languages = _list_of(fields.get("small_languages", []), str, "small_languages")
            _require(formats, "formats is empty")
            _require(any(scheme.listed for scheme in domains.values()), "it lists no domain")
            _require(length > 0, "max_target_length must be at least 1")
        words = read_json_object(folder / WORDS_FILE)
        with _naming_faults(folder / WORDS_FILE):
            for name, counts in words.items():
                least = min(_values_of(counts, _NUMBER, name).values(), default=0)
                _require(least >= 0, f"{name} has a negative count")
        return cls(formats, domains, length, calibration, words, language, decoder, small_languages)


def _read_scheme(fields: dict[str, Any], domain: str) -> Scheme:
    at = f"domains.{domain}"
    elements = tuple(_list_of(fields["elements"], str, f"{at}.elements"))
    _require(
        elements and set(elements) <= set(ELEMENTS),
        f"{at}.elements must be some of {', '.join(ELEMENTS)}",
    )
    _values_of(fields["categories"], str, f"{at}.categories")
    _typed(fields["sentiments"], list, f"{at}.sentiments")
    scheme = Scheme(**{**fields, "elements": elements})
    _typed(scheme.listed, bool, f"{at}.listed")
    return scheme


def _read_calibration(fields: dict[str, Any], decoding: str) -> Calibration:
    at, fitted = f"calibration.{decoding}", Calibration.from_json(fields)
    intercepts = _values_of(fitted.intercepts, _NUMBER, f"{at}.intercepts")
    cuts = _values_of(fitted.no_opinion_cuts, _NUMBER, f"{at}.no_opinion_cuts")
    _typed(fitted.recall_first, bool, f"{at}.recall_first")
    numbers = [fitted.slope, fitted.least_probability, *intercepts.values(), *cuts.values()]
    _require(not any(map(math.isnan, _list_of(numbers, _NUMBER, at))), f"{at} holds NaN")
    return fitted


@contextmanager
def _naming_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise damaged(path, f"the field {error} is missing") from None
    except TypeError as error:
        # From the checks below, or from a constructor that was given an unknown field.
        raise damaged(path, error) from None


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise TypeError(fault)


def _typed(value: Any, kind: Any, name: str) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"{name} has {value!r:.40} where {_KIND_NAMES[kind]} belongs")
    return value


def _list_of(value: Any, kind: Any, name: str) -> list[Any]:
    return [_typed(item, kind, name) for item in _typed(value, list, name)]


def _values_of(value: Any, kind: Any, name: str) -> dict[str, Any]:
    return {key: _typed(item, kind, name) for key, item in _typed(value, dict, name).items()}
