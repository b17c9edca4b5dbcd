"""The files of the fast and the small model. Each holds its labels too."""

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
from .fast import FastNetwork, FrozenEncoder
from .heads import TermReader
from .small import SmallNetwork
from .table import QuadTable

FORMAT_VERSION = 2
_ENCODER, _SCALE = "encoder.", ".scale"


def save_fast(network: FastNetwork, path: Path) -> None:
    sizes = {"layers": len(network.layers), "term_readers": len(network.terms)}
    _save(network.state_dict(), network.decoder.labels, path, tables=len(network.tables), **sizes)


def load_fast(path: Path, encoder: FrozenEncoder) -> FastNetwork:
    fields, tensors = _fields(path), _load(path)
    width, encoder_width = tensors["project.weight"].shape
    if fields["format_version"] == 1:
        # It is a bare decoder, whose first step now comes before the layers of context.
        unchanged = {"mean": torch.zeros(width), "spread": torch.ones(width)}
        unchanged |= {"project.weight": torch.eye(width), "project.bias": torch.zeros(width)}
        first_step = {name: tensors[name] for name in unchanged}
        tensors = first_step | {f"decoder.{name}": x for name, x in (tensors | unchanged).items()}
    labels = _labels(fields)
    network = FastNetwork(encoder, labels, encoder_width, width, fields.get("layers", 0))
    network.terms.extend(TermReader(encoder_width) for _ in range(fields.get("term_readers", 0)))
    network.tables.extend(QuadTable(labels, encoder_width) for _ in range(fields.get("tables", 0)))
    network.load_state_dict(tensors)
    return network.eval()


def save_small(network: SmallNetwork, path: Path) -> None:
    """Of the encoder, only what training changed."""
    tensors = {}
    for name, tensor in network.state_dict().items():
        if name.startswith(_ENCODER):
            tensor = tensor.cpu() - network.encoder.pretrained(name.removeprefix(_ENCODER))
        if tensor.any() or not name.startswith(_ENCODER):
            tensors[name] = tensor
    encoder = {"encoder": network.base._asdict(), "dropped_layers": network.encoder.dropped}
    _save(tensors, network.decoder.labels, path, **encoder)


@torch.no_grad()
def load_small(path: Path) -> SmallNetwork:
    fields, stored = _fields(path), _load(path)
    network = SmallNetwork(base_of(path), _labels(fields))
    network.encoder.drop_layers(fields.get("dropped_layers", ()))
    for name, tensor in network.state_dict().items():
        if not name.startswith(_ENCODER):
            tensor.copy_(stored[name])
        elif name in stored:
            tensor += stored[name]
    return network.eval()


def base_of(path: Path) -> Pretrained:
    """The encoder that a small model was trained from."""
    return Pretrained(**_fields(path)["encoder"])


def _packed(name: str, tensor: Tensor) -> dict[str, Tensor]:
    """A layer's matrix in int8, with a scale for each row, and anything else in half precision."""
    if "weight" not in name or tensor.dim() != 2:
        return {name: tensor.half()}
    scale = (tensor.abs().amax(1, keepdim=True) / 127).clamp(min=1e-12)
    return {name: (tensor / scale).round().to(torch.int8), name + _SCALE: scale}


def _load(path: Path) -> dict[str, Tensor]:
    stored = load_file(path)
    names = (name for name in stored if not name.endswith(_SCALE))
    return {x: stored[x] * stored[x + _SCALE] if x + _SCALE in stored else stored[x] for x in names}


def _save(tensors: dict[str, Tensor], labels: Labels, path: Path, **more: Any) -> None:
    fields = {"format_version": FORMAT_VERSION, "domains": labels.domains}
    metadata = json.dumps(fields | {"sentiments": labels.sentiments} | more)
    packed = {key: x for name in tensors for key, x in _packed(name, tensors[name].cpu()).items()}
    with replacing(path) as unfinished:
        save_file(packed, unfinished, {"pointer": metadata})


def _fields(path: Path) -> dict[str, Any]:
    with safe_open(path, "pt") as file:
        fields = dict(json.loads(file.metadata()["pointer"]))
    check_version(fields["format_version"], FORMAT_VERSION, str(path))
    return fields


def _labels(fields: dict[str, Any]) -> Labels:
    return Labels(fields["domains"], fields["sentiments"])
