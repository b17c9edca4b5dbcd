"""The columns over which a review may be spread: its title, what was liked, and what was not."""

import re
from collections.abc import Iterable

from ..text.layout.lexicon import Certainty, heading_of
from .vocabulary import REVIEW_WORDS, Vocabulary

_TITLE_WORDS = (
    "title headline heading summary titel überschrift titre título titolo tytuł başlık "
    "заголовок 标题 標題 タイトル 제목"
)
_TITLE = Vocabulary(f"{_TITLE_WORDS} subject", REVIEW_WORDS)
# Alone, it heads a study's participants or a help desk's tickets.
_SUBJECT = Vocabulary("subject")
_BARE_TITLE = Vocabulary(_TITLE_WORDS)
_QUESTION_NUMBER = re.compile(r"^\W*[a-z]?\d+[a-z]?\W+|\(.*?\)", re.IGNORECASE)


def is_title_name(name: str) -> bool:
    return name in _TITLE and name not in _SUBJECT


def may_name_a_product(title_name: str) -> bool:
    """As "title" may, and "review_title" may not."""
    return title_name in _BARE_TITLE and not title_name.lower().startswith("review")


def sides_by_heading(names: Iterable[str]) -> dict[str, str]:
    """Each column's sentiment. A vague heading such as "good" counts only beside its opposite."""
    found = {name: heading for name in names if (heading := heading_of(_as_words(name)))}
    is_paired = len({heading.sentiment for heading in found.values()}) > 1
    return {
        name: heading.sentiment
        for name, heading in found.items()
        if is_paired or heading.certainty > Certainty.HINT
    }


def _as_words(name: str) -> str:
    name = name if " " in name else name.rpartition(".")[2]
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _QUESTION_NUMBER.sub("", name))
