"""What is matched with a topic: a quad in its clause, or a clause that has no quad."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from ..doc.char_quad import TERMS, Range, overlap, stripped
from ..text.sentences import sentence_ranges
from .encoder import plain
from .terms import QuadDict, has_other_script, is_foreign, label_words, model_category

_CLAUSE_END = regex.compile(
    r"[,;:!?()\n。，；！？]+|\.+(?!\d)|\s[-–—]+\s"
    r"|\s(?=(?:and|but|so|although|though|however|whereas|while|aber|mais|pero|maar)\s)",
    regex.IGNORECASE,
)
# "When I log in," says what the clause after it is about.
_CONDITION = regex.compile(
    r"\s*(?:(?:and|but|so)\s+)?(?:when|whenever|if|after|since|e(?:very|ach) ?time)\b[^,]*,",
    regex.IGNORECASE,
)
_OWN_SUBJECT = regex.compile(
    r"(?:(?:and|so) )?(?:but|although|though|however|whereas|while"
    r"|i|we|he|she|they|you|there|the|my|our|an?)\b",
    regex.IGNORECASE,
)
_RELATIVE = regex.compile(r" (?:who|which|that) ", regex.IGNORECASE)
_LETTER = regex.compile(r"\p{L}")


class Statement(NamedTuple):
    clause: str
    sentence: str
    is_foreign: bool
    # Where the sentence is in its review, and each part of the clause.
    sentence_start: int
    parts: tuple[Range, ...]
    # Empty where there is no quad. A referent stands for an implicit aspect.
    aspect: str = ""
    opinion: str = ""
    label: str = ""
    score: float = 0.0

    @property
    def terms(self) -> str:
        return f"{self.aspect} {self.opinion}".strip() or self.clause

    @property
    def is_fragment(self) -> bool:
        """Whether its clause only goes on from another, as "and slow to log in" does."""
        return not (self.is_foreign or _OWN_SUBJECT.match(self.clause))


def clause_ranges(sentence: str, start: int) -> Iterator[Range]:
    """Those that hold a word, where the `sentence` is at `start`."""
    cuts = [0]
    for end in _CLAUSE_END.finditer(sentence):
        if not _CONDITION.fullmatch(sentence, cuts[-1], end.end()):
            cuts.append(end.end())
    for first, last in pairwise([*cuts, len(sentence)]):
        if _LETTER.search(sentence, first, last):
            yield stripped(sentence[first:last], start + first)


def quad_statement(quad: QuadDict) -> Statement:
    """Its clause is where its opinion is, or else its aspect, or else the whole sentence."""
    sentence, start = quad.get("sent") or "", quad.get("sent_start") or 0
    places = [(quad.get(f"{name}_start"), quad.get(f"{name}_end")) for name in reversed(TERMS)]
    terms = [(first, last) for first, last in places if first is not None and last is not None]
    parts = [
        part for part in clause_ranges(sentence, start) if not terms or overlap(part, terms[0])
    ]
    if len(terms) == 2 and parts:
        (opinion, _), (_, aspect_end) = terms
        # "The waiter who brought the soup was rude" does not judge the soup.
        if parts[0][0] < aspect_end < opinion and _RELATIVE.match(sentence, aspect_end - start):
            parts[0] = opinion, parts[0][1]
    score = quad.get("score")
    return Statement(
        " ".join(sentence[first - start : last - start] for first, last in parts),
        sentence,
        is_foreign(quad),
        start,
        tuple(parts),
        plain(quad.get("aspect") or quad.get("referent")),
        plain(quad.get("opinion")),
        label_words(model_category(quad)),
        1.0 if score is None else score,
    )


def review_statements(text: str, lang: str | None, quads: Sequence[QuadDict]) -> list[Statement]:
    """One for each of the `quads`, in their order, and then the rest of the `text`."""
    statements = [quad_statement({"lang": lang, **quad}) for quad in quads]
    is_covered = bytearray(len(text))
    for first, last in (part for statement in statements for part in statement.parts):
        is_covered[first:last] = b"\1" * len(is_covered[first:last])
    for start, end in sentence_ranges(text):
        for first, last in clause_ranges(text[start:end], start):
            if not all(is_covered[first:last]):
                clause = text[first:last]
                foreign = lang not in (None, "", "en") or has_other_script(clause)
                statements.append(
                    Statement(clause, text[start:end], foreign, start, ((first, last),))
                )
    return statements
