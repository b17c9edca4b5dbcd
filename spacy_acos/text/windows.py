"""Cutting a Doc into the passages that the model reads."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from math import ceil
from operator import attrgetter

import catalogue
from spacy.tokens import Doc, Span

from .markup import Edit, markup_edits
from .normalize import Passage, normalize
from .sentences import sentence_starts

SpanGetter = Callable[[list[Doc]], list[list[Span]]]

# The label of a span in which a sentence may end inside a token, as in "cold.<br>The".
_UNDIVIDED = "SENTENCES"
_CLAUSE_MARKS = {".", "!", "?", ";", ",", ":", "…", "。", "、", "،", "؛", "।"}
_CONJUNCTIONS = {"but", "and", "so", "because", "although", "however", "then", "while"}
# Bounds a window's length in pieces where its "words" are URLs or keyboard mashing.
_CHARS_PER_WORD = 8


# spacy-transformers' registry, reached by name since importing that package takes seconds.
@catalogue.Registry(("spacy", "span_getters")).register("spacy-acos.sentence_spans.v1")
def create_sentence_spans() -> SpanGetter:
    return sentence_spans


def sentence_spans(docs: list[Doc]) -> list[list[Span]]:
    """The Doc's own sentences where it has any, otherwise ours. The Doc is not changed."""
    return [
        list(_annotated_sentences(doc) if doc.has_annotation("SENT_START") else _sentences(doc))
        for doc in docs
    ]


def _annotated_sentences(doc: Doc) -> Iterator[Span]:
    for sentence in doc.sents:
        has_markup = any(markup_edits(sentence.text))
        yield Span(doc, sentence.start, sentence.end, _UNDIVIDED) if has_markup else sentence


def _sentences(doc: Doc) -> Iterator[Span]:
    starts = sentence_starts(doc.text)
    tokens = {token.idx: token.i for token in doc} if starts else {}
    first, label = 0, ""
    for start in starts:
        if start in tokens:
            yield Span(doc, first, tokens[start], label)
            first, label = tokens[start], ""
        else:
            label = _UNDIVIDED
    yield Span(doc, first, len(doc), label)


def passages(spans: list[Span], max_words: int) -> list[Passage]:
    """Normalise one Doc's spans and split the over-long ones. No word is left out."""
    text = spans[0].doc.text if spans else ""
    markup, whole = list(markup_edits(text)), []
    for span in spans:
        start, end = (_past_markup(at, markup) for at in (span.start_char, span.end_char))
        cuts = sentence_starts(text[start:end]) if span.label_ == _UNDIVIDED else []
        bounds = pairwise([start, *(start + cut for cut in cuts), end])
        whole += [normalize(text[a:b], a) for a, b in bounds]
    return [part for passage in whole if passage.words for part in split(passage, max_words)]


def _past_markup(at: int, markup: list[Edit]) -> int:
    """Tokens, and so spans, can end in the middle of a tag, whose halves would read as words."""
    begun = bisect_left(markup, at, key=attrgetter("start"))
    return max(at, markup[begun - 1].end) if begun else at


def split(passage: Passage, max_words: int) -> Iterator[Passage]:
    max_chars = max_words * _CHARS_PER_WORD
    if len(passage.words) <= max_words and len(passage.key) <= max_chars:
        yield passage
        return
    passage = _chop_words(passage, max_chars)
    words, starts, start = passage.words, passage.key_starts, 0
    while start < len(words):
        left = len(words) - start
        # Even parts, so that the last is not a scrap with no context.
        end = start + ceil(left / ceil(left / max_words))
        while starts[end] - starts[start] > max_chars:
            end -= 1
        if end < len(words):
            end = max(range(end, (start + end) // 2, -1), key=partial(_fitness_as_cut, passage))
        yield passage.part(start, end)
        start = end


def _fitness_as_cut(passage: Passage, at: int) -> tuple[bool, ...]:
    words, offsets = passage.words, passage.offsets
    return (
        not passage.is_inside_symbol(at),
        words[at - 1] in _CLAUSE_MARKS,
        words[at] in _CONJUNCTIONS,
        offsets[at - 1][1] < offsets[at][0],
    )


def _chop_words(passage: Passage, most: int) -> Passage:
    words, offsets = [], []
    for word, (start, end) in zip(passage.words, passage.offsets, strict=True):
        # Even parts, so that no scrap passes for a word.
        size = ceil(len(word) / ceil(len(word) / most))
        for at in range(0, len(word), size):
            words.append(word[at : at + size])
            stop = end if at + size >= len(word) else min(start + at + size, end)
            offsets.append((min(start + at, end - 1), stop))
    return Passage(words, offsets)
