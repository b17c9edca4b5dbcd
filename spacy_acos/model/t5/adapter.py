"""Which adapters are accepted: plain LoRA on the projections, all at one rank and scale.

The engines and the trainer compute `weight + scaling × lora_B × lora_A` themselves, so whatever
else an adapter did would be lost.
"""

import re
from collections.abc import Collection, Mapping
from typing import Any

from ...errors import AcosError, summarize

_PROJECTION_TENSOR = re.compile(r".*\.(q|k|v|o|wi|wi_0|wi_1|wo)\.lora_[AB]\.weight")
# These choose the projections and the scale, or have no effect on them.
_PLAIN_OPTIONS = {
    "auto_mapping",
    "ensure_weight_tying",
    "eva_config",
    "exclude_modules",
    "fan_in_fan_out",
    "inference_mode",
    "init_lora_weights",
    "layers_pattern",
    "layers_to_transform",
    "target_modules",
    "use_rslora",
}
# The others, such as PiSSA, also change the base model's weights.
_PLAIN_INITIALIZATIONS = (True, False, "gaussian", "eva", "orthogonal")
_REMEDY = (
    "Merge it into its base with peft's merge_and_unload(), and save that with its tokenizer "
    "as a whole T5."
)


def check_adapter_config(config: Mapping[str, Any], origin: str) -> None:
    if (kind := config.get("peft_type")) != "LORA":
        raise AcosError(f"The adapter in {origin} is of type {kind}, and only LORA is supported.")
    # peft switches each variant on by a flag or a collection, so later ones are refused too.
    refused = [
        name
        for name, value in config.items()
        if value and isinstance(value, bool | dict | list) and name not in _PLAIN_OPTIONS
    ]
    if (start := config.get("init_lora_weights", True)) not in _PLAIN_INITIALIZATIONS:
        refused.append(f"init_lora_weights={start!r}")
    if refused:
        raise AcosError(
            f"The adapter in {origin} uses {', '.join(refused)}, and only plain LoRA is "
            f"supported. {_REMEDY}"
        )


def check_adapter_tensors(stored: Collection[str], expected: Collection[str], origin: str) -> None:
    """`expected` are the names that its config calls for. peft at most warns of a difference."""
    if others := sorted(name for name in stored if not _PROJECTION_TENSOR.fullmatch(name)):
        heading = f"The adapter in {origin} changes more than the projections. {_REMEDY} It holds"
        raise AcosError(summarize(heading, others, most=3))
    if unmatched := sorted({*stored} ^ {*expected}):
        heading = (
            f"The adapter in {origin} does not fit its config and its base model. These tensors "
            "are missing or have no place"
        )
        raise AcosError(summarize(heading, unmatched, most=3))
