"""Stored quads on a review that may have been edited since. Removed words stay removed."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from rapidfuzz.fuzz import partial_ratio_alignment

from ..doc.char_quad import TERMS, Range, extent, stripped
from .results import TOPIC

# How alike, from 0 to 100, a stretch must be to a lost sentence to count as its edited form.
_LEAST_LIKENESS = 60
_SENTENCE_END = re.compile(r"(?<=[.!?…])\s|(?<=[。！？])|\n")

Quad = Mapping[str, Any]


def lost_sentences(quads: Sequence[Quad], text: str) -> list[str]:
    """The quads' sentences that are not in the text, which show that it was edited."""
    sentences = {(quad["sent"], quad["sent_start"]) for quad in quads if quad["sent"]}
    return [sent for sent, start in sentences if not _find(sent, text, (0, len(text)), start)]


def fit_quads(quads: Sequence[Quad], text: str) -> tuple[list[dict[str, Any]], int]:
    """The quads with only the words that the text still has, and how many of them lost any."""
    found = [_find(quad["sent"], text, (0, len(text)), quad["sent_start"]) for quad in quads]
    # A sentence that is still there is not the edited form of another.
    rest = text
    for start, end in set(filter(None, found)):
        rest = rest[:start] + "\n" * (end - start) + rest[end:]
    fitted, losses = [], 0
    for quad, sent in zip(quads, found, strict=True):
        is_edited = bool(quad["sent"]) and not sent
        if is_edited:
            sent = _closest(quad["sent"], rest)
        fields = _placed("sent", text, sent)
        for name in TERMS:
            if quad[name] or is_edited:
                fields |= _fit_term(quad, name, text, sent, is_edited)
        is_cut = is_edited or any(quad[name] and not fields[name] for name in TERMS)
        # A topic's name can be the very word that was removed.
        fields |= {TOPIC: None} if is_cut and TOPIC in quad else {}
        losses += is_cut
        fitted.append({**quad, **fields})
    return fitted, losses


def _fit_term(quad: Quad, name: str, text: str, sent: Range | None, is_edited: bool) -> Quad:
    moved_by = sent[0] - (quad["sent_start"] or 0) if sent else 0
    near = (quad[f"{name}_start"] or 0) + moved_by
    chars = _find(quad[name], text, sent, near) if sent else None
    if not (chars or is_edited):
        chars = _find(quad[name], text, (0, len(text)), near)
    # A person typed it under an untouched sentence, so it never was in the review.
    is_typed = not is_edited and _fills_offsets(quad, "sent") and not _fills_offsets(quad, name)
    fields = _placed(name, text, chars)
    return fields | {name: quad[name]} if is_typed and not chars else fields


def _fills_offsets(quad: Quad, name: str) -> bool:
    words, start, end = (quad[name + suffix] for suffix in ("", "_start", "_end"))
    return None not in (words, start, end) and end - start == len(words)


def _placed(name: str, text: str, chars: Range | None) -> dict[str, Any]:
    start, end = chars or (None, None)
    return {name: chars and text[start:end], f"{name}_start": start, f"{name}_end": end}


def _find(words: str | None, text: str, within: Range, near: int | None) -> Range | None:
    """A spreadsheet may have changed the line breaks, and a person the case."""
    if not words:
        return None
    near = near or 0
    if near >= within[0] and text.startswith(words, near, within[1]):
        return near, near + len(words)
    pattern = re.compile(r"\s+".join(map(re.escape, words.split())), re.IGNORECASE)
    places = (match.span() for match in pattern.finditer(text, *within))
    whole_words = (chars for chars in places if not any(_is_in_word(text, x) for x in chars))
    return min(whole_words, key=lambda chars: abs(chars[0] - near), default=None)


def _is_in_word(text: str, edge: int) -> bool:
    """Only in scripts with cases, since most of the others put no spaces between words."""
    pair = text[edge - 1 : edge + 1]
    return len(pair) == 2 and all(letter.lower() != letter.upper() for letter in pair)


def _closest(sentence: str, text: str) -> Range | None:
    found = partial_ratio_alignment(sentence, text, score_cutoff=_LEAST_LIKENESS)
    if not found:
        return None
    edges = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    # The stretch is as long as the old sentence, so it may stop short or reach into the next.
    covered = [
        stripped(text[start:end], start)
        for start, end in pairwise(edges)
        if text[start:end].strip()
        and 2 * (min(end, found.dest_end) - max(start, found.dest_start))
        >= min(end - start, len(sentence))
    ]
    return extent(covered) if covered else None


def merge_readings(
    old: Sequence[Quad], before: str, new: Sequence[Quad], now: str
) -> list[dict[str, Any]]:
    """Sentences that an author left as they were keep their old quads, which may be corrected."""
    same = _sentences(before) & _sentences(now)

    def is_untouched(quad: Quad) -> bool:
        if quad["sent"]:
            return _sentences(quad["sent"]) <= same
        # A row that was typed in.
        return all(any(quad[name] in x for x in same) for name in TERMS if quad[name]) and bool(
            same
        )

    kept = fit_quads([*filter(is_untouched, old)], now)[0]
    quads = [*kept, *(dict(quad) for quad in new if not is_untouched(quad))]
    return sorted(quads, key=lambda quad: quad["sent_start"] or 0)


def _sentences(text: str) -> set[str]:
    return {*filter(None, map(str.strip, _SENTENCE_END.split(text)))}
