"""An encoder of BERT's shape over rows of any lengths. Only a GPU's attention sees padding.

transformers' own multiplies the padding too, and holds 384 MB of word embeddings in memory.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors import safe_open
from torch import Tensor, nn

from ...errors import AcosError
from .. import int8
from ..integrity import check_weights_file, read_json_object

# Where each kind of encoder starts to count positions, and what its weights' names start with.
_KINDS = {"bert": (0, "bert."), "xlm-roberta": (2, "roberta.")}
_LAYER_PARTS = {
    "qkv": [f"attention.self.{name}" for name in ("query", "key", "value")],
    "mix": ["attention.output.dense"],
    "mix_norm": ["attention.output.LayerNorm"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
    "norm": ["output.LayerNorm"],
}
_LINEARS = ("qkv", "mix", "widen", "narrow")
# How far GELU goes below zero.
_GELU_DIP = 0.17
_GELU_BLOCKS = (256, 64, 16, 4, 1)

# Each piece's query, key and value -> what it finds among the pieces of its row.
Attend = Callable[[Tensor], Tensor]


def gelu(x: Tensor) -> Tensor:
    """torch hands a contiguous tensor to oneDNN, which keeps a kernel for each shape it meets."""
    return F.gelu(x.mT).mT


def _gelu_in_place(x: Tensor) -> Tensor:
    """oneDNN is the faster, so it gets blocks of rows, which come in few shapes."""
    rest = x
    for block in _GELU_BLOCKS:
        whole, rest = rest.tensor_split([len(rest) - len(rest) % block])
        torch.ops.aten.gelu_(whole)
    return x


class Gelu(nn.Module):
    forward = staticmethod(gelu)


class Layer(nn.Module):
    def __init__(self, width: int, inner: int, epsilon: float) -> None:
        super().__init__()
        self.qkv, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.widen, self.narrow = nn.Linear(width, inner), nn.Linear(inner, width)
        self.mix_norm, self.norm = nn.LayerNorm(width, epsilon), nn.LayerNorm(width, epsilon)
        self.drop = nn.Dropout(0)

    def forward(self, x: Tensor, attend: Attend) -> Tensor:
        x = self.mix_norm(self.drop(self.mix(attend(self.qkv(x)))).add_(x))
        activate = gelu if torch.is_grad_enabled() or not x.is_cpu else _gelu_in_place
        return self.norm(self.drop(self.narrow(activate(self.widen(x)))).add_(x))


class _Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, dip: float | None) -> None:
        super().__init__()
        self._multiply = int8.Int8Linear(*int8.quantize(linear.weight), signed=True, few_rows=False)
        self._bias, self._dip = linear.bias.detach(), dip

    def forward(self, x: Tensor) -> Tensor:
        return self._multiply(x, self._bias, self._dip)


class Encoder(nn.Module):
    positions: Tensor

    def __init__(self, folder: Path) -> None:
        super().__init__()
        config, self._file = read_json_object(folder / "config.json"), folder / "model.safetensors"
        if (kind := config.get("model_type")) not in _KINDS:
            raise AcosError(f"{folder} holds a {kind!r} model, and not a BERT or an XLM-R.")
        check_weights_file(self._file)
        self.width, self._heads = config["hidden_size"], config["num_attention_heads"]
        sizes = self.width, config["intermediate_size"], config["layer_norm_eps"]
        with torch.device("meta"):
            numbers = range(config["num_hidden_layers"])
            self.layers = nn.ModuleDict({str(number): Layer(*sizes) for number in numbers})
            self.norm = nn.LayerNorm(self.width, sizes[-1])
        self.dropped: list[int] = []
        first_position, prefix = _KINDS[kind]
        self._prefix = prefix if any(x.startswith(prefix) for x in self._open().keys()) else ""  # noqa: SIM118
        positions = self._read("embeddings.position_embeddings.weight")[first_position:]
        positions += self._read("embeddings.token_type_embeddings.weight")[0]
        self.register_buffer("positions", positions, persistent=False)
        self.load_state_dict({x: self.pretrained(x) for x in self.state_dict()}, assign=True)

    def drop_layers(self, numbers: Iterable[int]) -> None:
        """The others keep their numbers, by which their pretrained weights are found."""
        for number in sorted(set(numbers) - set(self.dropped)):
            if str(number) not in self.layers:
                raise AcosError(f"The encoder in {self._file.parent} has no layer {number}.")
            del self.layers[str(number)]
            self.dropped.append(number)

    def quantize(self) -> None:
        for layer in self.layers.values():
            for name in _LINEARS:
                dip = _GELU_DIP if name == "narrow" else None
                setattr(layer, name, _Int8Linear(getattr(layer, name), dip))

    def pretrained(self, name: str) -> Tensor:
        """A parameter as the encoder's makers left it."""
        *path, kind = name.split(".")
        if path == ["norm"]:
            return self._read(f"embeddings.LayerNorm.{kind}")
        return self._read(*(f"encoder.layer.{path[1]}.{x}.{kind}" for x in _LAYER_PARTS[path[2]]))

    def _read(self, *names: str) -> Tensor:
        return torch.cat([self._open().get_tensor(self._prefix + name) for name in names]).float()

    def _open(self) -> safe_open:
        """The file is mapped anew each time, so that the pages that were read leave memory."""
        return safe_open(self._file, "pt")

    def embed(self, ids: Sequence[int]) -> Tensor:
        table = self._open().get_tensor(f"{self._prefix}embeddings.word_embeddings.weight")
        return table[torch.tensor(ids)].to(self.positions)

    def forward(self, embedded: Tensor, lengths: Sequence[int]) -> Tensor:
        """(pieces of all the rows, width), in and out."""
        device, longest = embedded.device, max(lengths)
        places = torch.arange(longest, device=device).expand(len(lengths), -1)
        is_real = places < torch.tensor(lengths, device=device)[:, None]
        attend = self._run_by_run(lengths) if embedded.is_cpu else self._padded(is_real)
        x = self.norm(embedded + self.positions[places[is_real]])
        for layer in self.layers.values():
            x = layer(x, attend)
        return x

    def _run_by_run(self, lengths: Sequence[int]) -> Attend:
        """Neighbouring rows of one length attend together."""
        runs = [(len(list(rows)), length) for length, rows in groupby(lengths)]
        sizes = [rows * length for rows, length in runs]
        return lambda qkv: torch.cat(list(map(self._attend, qkv.split(sizes), runs)))

    def _padded(self, is_real: Tensor) -> Attend:
        real, mask = is_real.flatten().nonzero()[:, 0], is_real[:, None, None]
        # Padding repeats the piece before it, and the mask hides it.
        padded = is_real.flatten().cumsum(0) - 1
        return lambda qkv: self._attend(
            qkv.index_select(0, padded), is_real.shape, mask
        ).index_select(0, real)

    def _attend(self, qkv: Tensor, shape: Sequence[int], mask: Tensor | None = None) -> Tensor:
        query, key, value = qkv.view(*shape, 3, self._heads, -1).permute(2, 0, 3, 1, 4)
        mixed = F.scaled_dot_product_attention(query, key, value, mask)
        return mixed.transpose(1, 2).reshape(-1, self.width)
