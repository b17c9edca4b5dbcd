"""Spellings of one aspect: "Fries", "fry" and "the fries"."""

import re

from ..text.normalize import normalize

_IRREGULAR = {
    "children": "child",
    "feet": "foot",
    "knives": "knife",
    "leaves": "leaf",
    "loaves": "loaf",
    "men": "man",
    "mice": "mouse",
    "shelves": "shelf",
    "teeth": "tooth",
    "women": "woman",
}
# Singular and plural only need to meet in one key, which need not be a word.
_ENDINGS = [
    (re.compile(r"(?<=..)(ies|ie)$"), "y"),
    (re.compile(r"(ss|x|z|ch|sh|o)(es|e)$"), r"\1"),
    (re.compile(r"(?<=..)([^s])s$"), r"\1"),
]


def aspect_key(aspect: str) -> str:
    words = [word for word in normalize(aspect).words if word.isalnum()] or [aspect]
    if len(words) > 1 and words[0] in ("the", "a", "an"):
        del words[0]
    last = _IRREGULAR.get(words[-1], words[-1])
    stems = (pattern.sub(stem, last) for pattern, stem in _ENDINGS if pattern.search(last))
    return "".join([*words[:-1], next(stems, last)])
