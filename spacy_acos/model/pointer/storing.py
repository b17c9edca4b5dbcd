"""The files of the pointer decoder and of the small model. Each holds its labels too."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from ...atomic import replacing
from ...errors import check_version
from ..hub import Pretrained
from .choices import Labels
from .decoder import PointerDecoder
from .small import SmallNetwork

FORMAT_VERSION = 1
_ENCODER, _SCALE = "encoder.", ".scale"


def save_pointer(decoder: PointerDecoder, path: Path) -> None:
    _save({name: x.half() for name, x in decoder.state_dict().items()}, decoder.labels, path)


def load_pointer(path: Path) -> PointerDecoder:
    labels, tensors = _labels(_fields(path)), load_file(path)
    width, encoder_width = tensors["project.weight"].shape
    decoder = PointerDecoder(labels, encoder_width, width)
    decoder.load_state_dict(tensors)
    return decoder.eval().requires_grad_(False)


def save_small(network: SmallNetwork, path: Path) -> None:
    """Of the encoder, only what training changed. A matrix's change is small, so int8 holds it."""
    tensors = {}
    for name, tensor in network.state_dict().items():
        if not name.startswith(_ENCODER):
            tensors[name] = tensor.half()
            continue
        change = tensor.cpu() - network.encoder.pretrained(name.removeprefix(_ENCODER))
        if change.any() and change.dim() == 1:
            tensors[name] = change.half()
        elif change.any():
            scale = (change.abs().amax(1, keepdim=True) / 127).clamp(min=1e-12)
            tensors |= {name: (change / scale).round().to(torch.int8), name + _SCALE: scale}
    _save(tensors, network.decoder.labels, path, encoder=network.base._asdict())


@torch.no_grad()
def load_small(path: Path) -> SmallNetwork:
    network = SmallNetwork(base_of(path), _labels(_fields(path)))
    stored = load_file(path)
    for name, tensor in network.state_dict().items():
        if not name.startswith(_ENCODER):
            tensor.copy_(stored[name])
        elif name in stored:
            tensor += stored[name] * stored.get(name + _SCALE, 1)
    return network.eval()


def base_of(path: Path) -> Pretrained:
    """The encoder that a small model was trained from."""
    return Pretrained(**_fields(path)["encoder"])


def _save(tensors: dict[str, Tensor], labels: Labels, path: Path, **more: Any) -> None:
    fields = {"format_version": FORMAT_VERSION, "domains": labels.domains}
    metadata = json.dumps(fields | {"sentiments": labels.sentiments} | more)
    with replacing(path) as unfinished:
        save_file({name: x.cpu() for name, x in tensors.items()}, unfinished, {"pointer": metadata})


def _fields(path: Path) -> dict[str, Any]:
    with safe_open(path, "pt") as file:
        fields = dict(json.loads(file.metadata()["pointer"]))
    check_version(fields["format_version"], FORMAT_VERSION, str(path))
    return fields


def _labels(fields: dict[str, Any]) -> Labels:
    return Labels(fields["domains"], fields["sentiments"])
