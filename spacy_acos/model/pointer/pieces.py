"""Text as the small model reads it: cased words, their pieces, and sentences side by side."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import regex
from sentencepiece import SentencePieceProcessor

from ...doc.char_quad import Range
from ...errors import AcosError
from ...text.normalize import SOUTHEAST_ASIAN, Passage
from ..hub import PIECES_FILE

# XLM-R's special pieces. Its other ids are one above SentencePiece's.
START, END, _UNKNOWN = 0, 2, 3
# The sentence before a group is read again as its context, unless it is longer than this.
_CONTEXT_PIECES = 32
# A passage has whole runs of these letters as words, and a term may start at any of them.
_UNSPACED = regex.compile(f"[{SOUTHEAST_ASIAN}]")
_UNSPACED_PART = regex.compile(rf"(?={_UNSPACED.pattern})\X|(?:(?!{_UNSPACED.pattern})\X)+")
_CLOSING_MARKS = set(".,!?;:)")
# The pieces have nothing for these.
_UNSEEN = regex.compile(r"[\p{Cf}\p{Cs}\s\ufffd]")
_WORD_START = "▁"


class CutSentence(NamedTuple):
    # With the words that can be pointed at.
    passage: Passage
    ids: list[int]
    # Each word's range of `ids`, and how it cuts them: 1 if it starts inside one, 2 if it ends so.
    words: list[tuple[int, int, int]]
    # The pieces of a prompt before the words, without a piece that is only the space after it.
    prompt: int = 0


class Group(NamedTuple):
    """Sentences of one review, which the encoder reads as one row."""

    sentences: Sequence[CutSentence]
    # How many at its start are only there as context.
    context: int = 0

    @property
    def own(self) -> Sequence[CutSentence]:
        return self.sentences[self.context :]

    @property
    def ids(self) -> list[int]:
        return [*(piece for x in self.sentences for piece in (START, *x.ids)), END]


class PieceCutter:
    def __init__(self, folder: Path) -> None:
        if not (path := folder / PIECES_FILE).exists():
            raise AcosError(f"{path} is missing. The encoder must have XLM-R's vocabulary.")
        self._model = SentencePieceProcessor(model_proto=path.read_bytes())
        self._cut_run = lru_cache(maxsize=20_000)(self._cut)

    def sentence(self, passage: Passage, text: str) -> CutSentence:
        """`text` is what the passage's offsets point into."""
        words, offsets, spelled = map(list, zip(*_cased_words(passage, text), strict=True))
        gaps = (at for at in range(1, len(words)) if offsets[at - 1][1] != offsets[at][0])
        # A space before a mark costs a piece, and says nothing.
        gaps = (at for at in gaps if words[at] not in _CLOSING_MARKS)
        ids: list[int] = []
        places: list[tuple[int, int, int]] = []
        for start, end in pairwise([0, *gaps, len(words)]):
            pieces, found = self._cut_run(tuple(spelled[start:end]))
            places += [(first + len(ids), last + len(ids), cut) for first, last, cut in found]
            ids += pieces
        return CutSentence(Passage(words, offsets), ids, places)

    def _cut(self, run: tuple[str, ...]) -> tuple[list[int], list[tuple[int, int, int]]]:
        """Words with no space between them, whose edges need not be those of their pieces."""
        run = tuple(_UNSEEN.sub("", unicodedata.normalize("NFKC", word)) for word in run)
        pieces = self._model.encode("".join(run), out_type=str) or [_WORD_START]
        ends = list(accumulate(len(piece.replace(_WORD_START, "")) for piece in pieces))
        edges, places = {0, *ends}, []
        for start, end in pairwise(accumulate(map(len, run), initial=0)):
            first = min(bisect_right(ends, start), len(pieces) - 1)
            last = min(max(first, bisect_left(ends, end)), len(pieces) - 1)
            places.append((first, last + 1, (start not in edges) + 2 * (end not in edges)))
        return [x + 1 if x else _UNKNOWN for x in map(self._model.piece_to_id, pieces)], places


def _cased_words(passage: Passage, text: str) -> Iterator[tuple[str, Range, str]]:
    """Each word, its characters, and its spelling for the encoder."""
    for word, (start, end) in zip(passage.words, passage.offsets, strict=True):
        typed = text[start:end]
        if not word.isascii() and _UNSPACED.search(word) and _UNSPACED.search(typed):
            for part in _UNSPACED_PART.finditer(typed):
                yield part[0].lower(), (start + part.start(), start + part.end()), part[0]
        else:
            # The encoder has few pieces for shouting.
            keeps_case = typed.lower() == word and not (len(word) > 2 and typed.isupper())
            yield word, (start, end), typed if keeps_case else word


def grouped(review: Sequence[CutSentence], most_pieces: int) -> Iterator[Group]:
    sentences: list[CutSentence] = []
    context = length = 0
    for sentence in review:
        if sentences and length + len(sentence.ids) >= most_pieces:
            yield Group(sentences, context)
            sentences = [x for x in sentences[-1:] if len(x.ids) <= _CONTEXT_PIECES]
            context, length = len(sentences), sum(1 + len(x.ids) for x in sentences)
        sentences.append(sentence)
        length += 1 + len(sentence.ids)
    if sentences:
        yield Group(sentences, context)
