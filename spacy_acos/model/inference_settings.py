"""Which model to load, and how to decode with it."""

from dataclasses import dataclass

from ..errors import AcosError, check_choice
from ..formats.codec import NORMALIZATIONS
from .checkpoint import BUNDLED

DECODINGS = ("greedy", "beam", "vote")
ENGINES = ("auto", "fp32", "reference")
MOST_BEAMS = 64


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    model: str = BUNDLED
    device: str = "auto"
    engine: str = "auto"

    def __post_init__(self) -> None:
        check_choice("engine", self.engine, ENGINES)


@dataclass(frozen=True, kw_only=True)
class DecodingSettings:
    decoding: str = "greedy"
    threshold: float | None = None
    beams: int = 5
    constrained: bool = False
    normalization: str = "span"

    def __post_init__(self) -> None:
        check_choice("decoding", self.decoding, DECODINGS)
        check_choice("normalization", self.normalization, NORMALIZATIONS)
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise AcosError(f"threshold must be from 0 to 1, not {self.threshold}.")
        if not 1 <= self.beams <= MOST_BEAMS:
            raise AcosError(f"beams must be from 1 to {MOST_BEAMS}, not {self.beams}.")
