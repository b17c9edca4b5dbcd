"""Whether a text is in another language than English, by py3langid."""

import unicodedata
from functools import cache
from typing import Any

import regex

from .markup import shown

_ADDRESS = regex.compile(r"(?:https?://|www\.|[@#])\S+")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}'’]{0,100}")
_NOT_LATIN = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
# A few of these make a sentence English, however foreign its dishes and names are.
_ENGLISH = frozenset(
    """
    the and with were are this that it it's they very really not you have had would from good
    great nice love loved amazing awesome awful delicious tasty lovely worst poor
    """.split()  # noqa: SIM905
)
_LEAST_ENGLISH = 0.1
# Fewer words in Latin letters may be a dish or a name.
_LEAST_WORDS = 4
_LEAST_PROBABILITY = 0.3
_LEAST_ODDS_AGAINST_ENGLISH = 100
# Nigerian Pidgin, Scots and "no language": what the detector makes of untidy English.
_NOT_FOREIGN = {"en", "pcm", "sco", "zxx"}


def foreign_language(text: str) -> str | None:
    """An ISO 639 code. None for English, and wherever there is doubt."""
    text = _ADDRESS.sub(" ", shown(text).text)
    words = [unicodedata.normalize("NFKC", word) for word in _WORD.findall(text)]
    lowered = [word.lower() for word in words]
    if sum(word in _ENGLISH for word in lowered) >= _LEAST_ENGLISH * len(words):
        return None
    letters = "".join(words)
    is_other_script = len(_NOT_LATIN.findall(letters)) > max(len(letters) / 2, 1)
    if len(words) < _LEAST_WORDS and not is_other_script:
        return None
    ranked = _detector().rank(" ".join(words))
    language, probability = ranked[0]
    if language in _NOT_FOREIGN or probability < _LEAST_ODDS_AGAINST_ENGLISH * dict(ranked)["en"]:
        return None
    if is_other_script:
        return language
    # As in "Gnocchi alla sorrentina was divine". German and Dutch have these words too.
    has_english_verb = language not in ("de", "nl", "af") and {"is", "was"} & {*lowered}
    return language if probability >= _LEAST_PROBABILITY and not has_english_verb else None


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
