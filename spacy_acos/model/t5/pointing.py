"""T5 beside the pointer decoder: its encoder under it, and its targets drafted by it."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from torch import Tensor

from ...doc.char_quad import CharQuad
from ..extractor import Request
from ..pointer.pieces import CutSentence
from .encoding import encode_sources
from .network import Network
from .verbalizer import Verbalizer

# The encoder's vectors for each source.
Memories = dict[tuple[int, ...], Tensor]


class FrozenT5:
    def __init__(self, verbalizer: Verbalizer, network: Network) -> None:
        self._verbalizer, self._network = verbalizer, network
        # Where this is set, each source's vectors are kept in it, and taken from it.
        self.memories: Memories | None = None

    def sentence(self, request: Request) -> CutSentence:
        (request,), tokenizer = self._verbalizer.respell([request]), self._verbalizer.tokenizer
        (ids,) = tokenizer.encode([self._verbalizer.source(request)])
        ends = list(accumulate(len(tokenizer.piece(token).replace(" ", "")) for token in ids))
        prompt, words = ends[-1] - len(request.passage.key), []
        for start, end in pairwise(request.passage.key_starts):
            first = min(bisect_right(ends, prompt + start), len(ids) - 1)
            words.append((first, max(first, bisect_left(ends, prompt + end)) + 1, 0))
        return CutSentence(request.passage, ids, words, bisect_left(ends, prompt) + 1)

    def encode(self, sources: Sequence[Sequence[int]]) -> list[Tensor]:
        keys, known = list(map(tuple, sources)), {} if self.memories is None else self.memories
        new = sorted(dict.fromkeys(key for key in keys if key not in known), key=len)
        known.update(zip(new, encode_sources(self._network, new), strict=True))
        return [known[key] for key in keys]


def draft(
    verbalizer: Verbalizer, request: Request, quads: list[CharQuad], is_silent: bool
) -> list[int]:
    """The likeliest target, and after its end what would follow if it were wrong to end."""
    codec = verbalizer.codec(request.domain)
    target, silence = (codec.write(found, request.passage) for found in (quads, []))
    more = getattr(codec.format, "separator", "").lstrip() + target
    first, second = verbalizer.tokenizer.encode([silence, target] if is_silent else [target, more])
    return first + second
