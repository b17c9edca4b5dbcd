"""The settings under `[initialize.components.acos_generator]`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import signature
from typing import Any, TypeVar

from ..errors import AcosError

Method = TypeVar("Method", bound=Callable[..., Any])


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    format: dict[str, Any] | None = None
    extra_formats: Sequence[dict[str, Any]] = ()
    # 0 trains all of T5.
    lora_rank: int = 16
    sentiment_weight: float = 0.05
    aspect_weight: float = 0.05
    opinion_weight: float = 0.05
    temperature: float = 0.25
    descriptions: str | dict[str, str] | None = None
    max_target_length: int | None = None
    skip_bad: bool = False
    # The lowest encoder layers, through which no gradient then has to go.
    frozen_layers: int = 0
    # Score only the tokens that decoding could choose, and not the whole vocabulary.
    short_output: bool = False
    # On a CPU that has bf16 instructions. A GPU always uses it.
    cpu_bf16: bool = False
    resume_file: str | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, int | float) and not value >= 0:
                raise AcosError(f"{name} must be 0 or more, not {value}.")
        if not self.temperature:
            raise AcosError("temperature must be above 0.")

    @property
    def formats(self) -> list[dict[str, Any]]:
        return [self.format, *self.extra_formats] if self.format else []

    @property
    def loss_weights(self) -> tuple[float, ...]:
        """In the order of `objective.LOSSES`."""
        return 1.0, self.sentiment_weight, self.aspect_weight, self.opinion_weight


def takes_training_settings(method: Method) -> Method:
    """Spells out the `**settings` of `method`, since spaCy checks a config against those."""
    own = signature(method)
    *named, _ = own.parameters.values()
    parameters = [*named, *signature(TrainingSettings).parameters.values()]
    method.__signature__ = own.replace(parameters=parameters)  # type: ignore[attr-defined]
    return method
