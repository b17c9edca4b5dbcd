"""spaCy's tokenizer, at a cost in proportion to the text's length.

It strips one mark at a time from a run with no spaces, and searches the whole run again for each.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

# A run is cut after this many characters that are no letter or digit, or this many in all.
_MOST_MARKS = 100
_MOST_CHARS = 2000
_LONG_RUN = re.compile(rf"(?<!\S)\S{{{_MOST_MARKS + 1},}}")


def make_doc(nlp: Language, text: str) -> Doc:
    """As `nlp.make_doc`, with further token boundaries inside very long runs."""
    # The class's method, since `guard_tokenizer` replaces the object's.
    tokenize = partial(type(nlp).make_doc, nlp)
    if not isinstance(nlp.tokenizer, Tokenizer) or len(text) > nlp.max_length:
        return tokenize(text)
    if not (cuts := list(_cuts(text))):
        return tokenize(text)
    parts = [tokenize(text[start:end]) for start, end in pairwise([0, *cuts, len(text)])]
    # With every attribute, each part would start a sentence.
    return Doc.from_docs(parts, ensure_whitespace=False, attrs=["NORM"])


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
