"""The component's settings. Their defaults here are the factory's."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from ..errors import AcosError
from ..model.inference_settings import DecodingSettings, ModelSettings
from ..topics.categories import CategoriesSetting

AUTO = "auto"
# Attention's memory grows with the square of a window's length.
MOST_WORDS = 4096


@dataclass(frozen=True, kw_only=True)
class Settings:
    domain: str = AUTO
    spans_key: str | None = "acos"
    max_words: int = 128
    categories: CategoriesSetting | None = None
    model: ModelSettings = field(default_factory=ModelSettings)
    decoding: DecodingSettings = field(default_factory=DecodingSettings)

    def __post_init__(self) -> None:
        if not 1 <= self.max_words <= MOST_WORDS:
            raise AcosError(f"max_words must be from 1 to {MOST_WORDS}, not {self.max_words}.")

    def to_config(self) -> dict[str, Any]:
        """Flat, as in a spaCy config."""
        config = dict(vars(self))
        model, decoding = config.pop("model"), config.pop("decoding")
        return asdict(model) | asdict(decoding) | config

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> "Settings":
        """Takes its own keys from `config`, and ignores the rest."""

        def values_for(settings: type) -> dict[str, Any]:
            return {setting.name: config[setting.name] for setting in fields(settings)}

        model = ModelSettings(**values_for(ModelSettings))
        decoding = DecodingSettings(**values_for(DecodingSettings))
        values = values_for(cls)
        values.update(model=model, decoding=decoding)
        return cls(**values)
