"""Stored quads on a review that may have been edited since. Removed words stay removed."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from rapidfuzz.fuzz import partial_ratio_alignment

from ..doc.char_quad import TERMS, Range, extent, stripped
from .results import REFERENT_FIELDS, TOPIC

# How alike, from 0 to 100, a stretch must be to a lost sentence to count as its edited form.
_LEAST_LIKENESS = 60
_SENTENCE_END = re.compile(r"(?<=[.!?…])\s|(?<=[。！？])|\n")

Quad = Mapping[str, Any]


def lost_words(quads: Sequence[Quad], text: str, name: str = "sent") -> list[str]:
    """The quads' sentences or referents that are not in the text, which show that it was edited."""
    placed = {(quad[name], quad[f"{name}_start"]) for quad in quads if quad[name]}
    return [words for words, start in placed if not _find(words, text, (0, len(text)), start)]


def sentences_of(text: str) -> list[Range]:
    edges = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    return [stripped(text[a:b], a) for a, b in pairwise(edges) if text[a:b].strip()]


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
        if referent := quad.get("referent"):
            # It stands before its sentence, and only for an aspect that is implicit.
            before = (0, sent[0] if sent and not quad["aspect"] else 0)
            near = quad.get("referent_start")
            chars = _find(referent, text, before, before[1] if near is None else near)
            fields |= _placed("referent", text, chars)
            is_cut |= not (chars or quad["aspect"])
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
    # The stretch is as long as the old sentence, so it may stop short or reach into the next.
    covered = [
        (start, end)
        for start, end in sentences_of(text)
        if 2 * (min(end, found.dest_end) - max(start, found.dest_start))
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
        terms = [quad[name] for name in TERMS if quad[name]]
        return bool(same) and all(any(term in sentence for sentence in same) for term in terms)

    untouched = [*filter(is_untouched, old)]
    kept = fit_quads(untouched, now)[0]
    fresh = {(quad["sent_start"], quad["opinion_start"]): quad for quad in new}
    for was, quad in zip(untouched, kept, strict=True):
        # After other words, "it" may stand for another thing.
        is_moved = before[: was["sent_start"]] != now[: quad["sent_start"]]
        again = fresh.get((quad["sent_start"], quad["opinion_start"]))
        if is_moved and again and not quad["aspect"]:
            quad |= {name: again[name] for name in (*REFERENT_FIELDS, TOPIC) if name in again}
    quads = [*kept, *(dict(quad) for quad in new if not is_untouched(quad))]
    return sorted(quads, key=lambda quad: quad["sent_start"] or 0)


def _sentences(text: str) -> set[str]:
    return {text[start:end] for start, end in sentences_of(text)}
