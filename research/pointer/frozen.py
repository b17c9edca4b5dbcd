"""The fast model's start, and its frozen encoder's vectors, which are computed only once."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast
from uuid import uuid4

import torch
from spacy.util import minibatch
from tqdm import tqdm

from spacy_acos.atomic import replacing
from spacy_acos.model.loaded import LoadedModel
from spacy_acos.model.pointer.choices import Labels
from spacy_acos.model.pointer.fast import FastNetwork
from spacy_acos.model.pointer.storing import load_fast
from spacy_acos.model.t5.engine_choice import create_network
from spacy_acos.model.t5.pointing import FrozenT5, Memories
from spacy_acos.pipeline.loading import generator_of, load_pipeline
from spacy_acos.training.pointer_examples import PointerExample

_FOLDER = Path("corpus/fast")
_WIDTH, _LAYERS = 192, 3
_SHARD_SIZE = 500


class KeptT5(FrozenT5):
    """Its vectors are kept on disk, in half precision."""

    memories: Memories

    def __init__(self, model: LoadedModel, device: torch.device) -> None:
        network = create_network("auto", model.checkpoint, device, encoder_only=True)
        super().__init__(model.verbalizer, network)
        self.width, self._folder = (
            network.architecture.width,
            _FOLDER / model.checkpoint.fingerprint,
        )
        shards = map(torch.load, sorted(self._folder.glob("*.pt")))
        self.memories = {source: vectors for shard in shards for source, vectors in shard.items()}

    @torch.no_grad()
    def add(self, sources: set[tuple[int, ...]]) -> None:
        shards = list(minibatch(sorted(sources - self.memories.keys(), key=len), _SHARD_SIZE))
        for shard in tqdm(shards, unit=" shards"):
            found = {x: y.half().cpu() for x, y in zip(shard, self.encode(shard), strict=True)}
            self.memories.update(found)
            with replacing(self._folder / f"{uuid4().hex}.pt") as unfinished:
                torch.save(found, unfinished)


def first_fast_network(t5: str, start: Path | None, device: torch.device) -> FastNetwork:
    model = generator_of(load_pipeline(t5)).loaded_model
    encoder = KeptT5(model, device)
    network = FastNetwork(encoder, Labels.of(model.spec), encoder.width, _WIDTH, _LAYERS)
    if start:
        # It may have fewer layers.
        network.load_state_dict(load_fast(start, encoder).state_dict(), strict=False)
    return network


def encode_once(network: FastNetwork, examples: Sequence[PointerExample], *, is_new: bool) -> None:
    encoder = cast(KeptT5, network.encoder)
    encoder.add({tuple(x.ids) for example in examples for x in example.group.sentences})
    if is_new:
        memories = list(encoder.memories.values())
        sample = torch.cat(memories[:: 1 + len(memories) // 2000]).float()
        network.mean.copy_(sample.mean(0))
        network.spread.copy_(sample.std(0) + 1e-3)
