"""spaCy's tokenizer, mended for runs with no spaces.

It strips one mark at a time from such a run, and searches the whole run again for each. And it
takes a clause of Chinese for one token, so that no Span could cover a term.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import regex
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from .normalize import HAN_AND_KANA, SOUTHEAST_ASIAN

# A run is cut after this many characters that are no letter or digit, or this many in all.
_MOST_MARKS = 100
_MOST_CHARS = 2000
_LONG_RUN = re.compile(rf"(?<!\S)\S{{{_MOST_MARKS + 1},}}")
_UNSPACED = regex.compile(f"[{HAN_AND_KANA}{SOUTHEAST_ASIAN}]")
_LETTER_OR_REST = regex.compile(
    rf"{_UNSPACED.pattern}\p{{M}}*|\p{{Po}}(?<![!-~])|(?:(?!{_UNSPACED.pattern})(?:[!-~]|\P{{Po}}))+"
)


def make_doc(nlp: Language, text: str) -> Doc:
    """As `nlp.make_doc`, with further token boundaries inside runs with no spaces."""
    # The class's method, since `guard_tokenizer` replaces the object's.
    tokenize = partial(type(nlp).make_doc, nlp)
    if not isinstance(nlp.tokenizer, Tokenizer) or len(text) > nlp.max_length:
        return tokenize(text)
    if not (cuts := list(_cuts(text))):
        return _with_letters_apart(tokenize(text), text)
    parts = [tokenize(text[start:end]) for start, end in pairwise([0, *cuts, len(text)])]
    # With every attribute, each part would start a sentence.
    return _with_letters_apart(Doc.from_docs(parts, ensure_whitespace=False, attrs=["NORM"]), text)


def _with_letters_apart(doc: Doc, text: str) -> Doc:
    """As spaCy's own Chinese tokenizer has them."""
    if text.isascii() or not _UNSPACED.search(text):
        return doc
    words, spaces = list[str](), list[bool]()
    for token in doc:
        is_run = _UNSPACED.search(token.text) and not token.text.startswith(("http", "www."))
        parts = _LETTER_OR_REST.findall(token.text) if is_run else [token.text]
        words += parts
        spaces += [False] * (len(parts) - 1) + [bool(token.whitespace_)]
    return Doc(doc.vocab, words=words, spaces=spaces)


def guard_tokenizer(nlp: Language) -> None:
    """Make `nlp(text)` and `nlp.pipe` use `make_doc`. This is pickled, but not saved to disk."""
    vars(nlp).setdefault("make_doc", partial(make_doc, nlp))


def _cuts(text: str) -> Iterator[int]:
    for run in _LONG_RUN.finditer(text):
        start, marks = run.start(), 0
        for at, char in enumerate(run[0], start):
            if marks == _MOST_MARKS or at - start == _MOST_CHARS:
                yield at
                start, marks = at, 0
            marks += not char.isalnum()
