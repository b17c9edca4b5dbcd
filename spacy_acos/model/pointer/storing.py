"""The pointer decoder's file, which holds its labels and sizes too."""

import json
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import load_file, save_file

from ...atomic import replacing
from ...errors import check_version
from .choices import Labels
from .decoder import PointerDecoder

FORMAT_VERSION = 1


def save_pointer(decoder: PointerDecoder, path: Path) -> None:
    fields = {
        "format_version": FORMAT_VERSION,
        "domains": decoder.labels.domains,
        "sentiments": decoder.labels.sentiments,
    }
    tensors = {name: tensor.half().cpu() for name, tensor in decoder.state_dict().items()}
    with replacing(path) as unfinished:
        save_file(tensors, unfinished, {"pointer": json.dumps(fields)})


def load_pointer(path: Path) -> PointerDecoder:
    with safe_open(path, "pt") as file:
        fields = json.loads(file.metadata()["pointer"])
    check_version(fields["format_version"], FORMAT_VERSION, str(path))
    tensors = load_file(path)
    width, encoder_width = tensors["project.weight"].shape
    decoder = PointerDecoder(Labels(fields["domains"], fields["sentiments"]), encoder_width, width)
    decoder.load_state_dict(tensors)
    return decoder.eval().requires_grad_(False)
