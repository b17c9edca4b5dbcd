"""Cutting a Doc into the passages that the model reads."""

import re
from collections.abc import Callable, Iterator
from math import ceil

from spacy.tokens import Doc, Span

from .normalize import Passage, normalize

SpanGetter = Callable[[list[Doc]], list[list[Span]]]

_STOP = re.compile(r"[.!?…。！？]+")
_CLOSING = re.compile(r"[)\]”’]+|[\"']")
_ABBREVIATIONS = {"dr", "mr", "mrs", "ms", "st", "vs", "approx", "oz", "lb", "lbs", "min", "ave"}
_CLAUSE_MARKS = {".", "!", "?", ";", ",", ":", "…"}
_CONJUNCTIONS = {"but", "and", "so", "because", "although", "however", "then", "while"}
# Bounds a window's length in pieces where its "words" are URLs or keyboard mashing.
_CHARS_PER_WORD = 8


def sentence_spans(docs: list[Doc]) -> list[list[Span]]:
    """The Doc's own sentences where it has any, otherwise ours. The Doc is not changed."""
    from spacy_transformers.span_getters import get_sent_spans

    return [
        get_sent_spans([doc])[0] if doc.has_annotation("SENT_START") else list(_sentences(doc))
        for doc in docs
    ]


def _sentences(doc: Doc) -> Iterator[Span]:
    words = [token.text for token in doc]
    start, stop = 0, None
    for i, word in enumerate(words):
        if _STOP.fullmatch(word):
            stop = i
        elif word.isspace():
            if "\n" in word and not _is_wrapped_line(words, i):
                yield doc[start : i + 1]
                start, stop = i + 1, None
        elif stop is not None and not (_CLOSING.fullmatch(word) and not doc[i - 1].whitespace_):
            if _ends_sentence(words, stop, word):
                yield doc[start:i]
                start = i
            stop = None
    if start < len(words):
        yield doc[start:]


def _is_wrapped_line(words: list[str], i: int) -> bool:
    if not 0 < i < len(words) - 1 or words[i].count("\n") > 1:
        return False
    return words[i + 1][0].islower() and not _STOP.fullmatch(words[i - 1])


def _ends_sentence(words: list[str], stop: int, following: str) -> bool:
    before = words[stop - 1] if stop else ""
    if following[0] in ",;)":
        return False
    if words[stop] == "." and before != ".":
        # Tokenised text spells "9.50" and "a.m." with spaces.
        is_number = before[-1:].isdigit() and following[0].isdigit()
        is_initial = len(before) == 1 and before.isalpha() and words[stop - 2] != "'"
        return not (is_number or is_initial or before.lower() in _ABBREVIATIONS)
    # An ellipsis is a pause, unless a capital follows.
    return words[stop][-1] not in ".…" or following[0].isupper()


def passages(spans: list[Span], max_words: int) -> list[Passage]:
    """Normalise the spans and split the over-long ones. No word is left out."""
    whole = (normalize(span.text, span.start_char) for span in spans)
    return [part for passage in whole if passage.words for part in split(passage, max_words)]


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
            cuts = range(end, (start + end) // 2, -1)
            end = max(
                cuts, key=lambda i: (words[i - 1] in _CLAUSE_MARKS, words[i] in _CONJUNCTIONS)
            )
        yield passage.part(start, end)
        start = end


def _chop_words(passage: Passage, size: int) -> Passage:
    words, offsets = [], []
    for word, (start, end) in zip(passage.words, passage.offsets, strict=True):
        for at in range(0, len(word), size):
            words.append(word[at : at + size])
            stop = end if at + size >= len(word) else min(start + at + size, end)
            offsets.append((min(start + at, end - 1), stop))
    return Passage(words, offsets)
