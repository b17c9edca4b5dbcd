"""The language of each sentence of a review, by telling words and by py3langid."""

import json
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

import regex

from .markup import shown

ENGLISH = "en"
# spaCy's code for a pipeline of no one language.
_ANY = "xx"
# For some languages in Latin letters, the words of their reviews that others' hardly ever hold.
TELLING_WORDS = Path(__file__).with_name("telling_words.json")

_ADDRESS = regex.compile(r"(?:https?://|www\.|[@#])\S+")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]{0,100}")
_NOT_LATIN = regex.compile(r"[\p{L}--\p{Latin}][\p{L}\p{M}--\p{Latin}]*", regex.V1)
_HAN = regex.compile(r"[\p{Han}\p{Hangul}]")
# Fewer letters of another script, or words of another language, may be a dish or a name.
_LEAST_LETTERS, _LEAST_TELLING_WORDS, _LEAST_WORDS = 4, 2, 4
_COMMONEST = 100
_LEAST_ODDS_AGAINST_ENGLISH = 100
# Nigerian Pidgin, Scots and "no language": what the detector makes of untidy English.
_NOT_FOREIGN = {ENGLISH, "pcm", "sco", "zxx"}
_DIALECTS = {"arz": "ar", "ary": "ar", "wuu": "zh", "yue": "zh", "nn": "no"}
# For a sentence to be in the same language as the rest of its review.
_REVIEW_ODDS = 100
# Short text fits a rare neighbour about as well, so the usual languages of reviews get these odds.
_USUAL_ODDS = 20
_USUAL = "ar cs da de el es fa fi fr he hi hu id it ja ko nl pl pt ro ru sv th tr uk vi zh".split()  # noqa: SIM905


class Language(NamedTuple):
    # ISO 639. None for a sentence with no letters, in a review that shows no language.
    code: str | None
    # A sentence that mixes English with another language has the other's code.
    has_english: bool


class _Evidence(NamedTuple):
    # Those that are not tellingly English, in another script if it has enough of those.
    words: list[str]
    english: int
    is_foreign: bool
    is_other_script: bool


def identify(sentences: Sequence[str], usual: str = ENGLISH) -> list[Language]:
    """A sentence that shows no language goes with its review, and else with the usual one."""
    found = [_weigh(words_of(sentence)) for sentence in sentences]
    # By whether they are in another script. Together they name their language more surely.
    foreign: dict[bool, list[str]] = defaultdict(list)
    for evidence in found:
        if evidence.is_foreign:
            foreign[evidence.is_other_script] += evidence.words
    if not (is_clear := bool(foreign)) and _is_foreign_together(found):
        foreign[False] = [word for evidence in found for word in evidence.words]
    codes = {script: _name(words) for script, words in foreign.items()}
    has_letters = any(evidence.words or evidence.english for evidence in found)
    usual = ENGLISH if usual == _ANY or any(evidence.english for evidence in found) else usual
    unclear = next(iter(codes.values()), usual if has_letters else None)

    def code(evidence: _Evidence) -> str | None:
        if evidence.is_foreign:
            shared = codes[evidence.is_other_script]
            is_alone = evidence.words == foreign[evidence.is_other_script]
            return shared if is_alone else _name(evidence.words, shared)
        if evidence.english and (is_clear or not codes):
            return ENGLISH
        return codes.get(False, unclear)

    return [Language(code(evidence), evidence.english > 0) for evidence in found]


def foreign_language(text: str) -> str | None:
    """None for English, and wherever there is doubt."""
    code = identify([text])[0].code
    return None if code == ENGLISH else code


def words_of(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", _ADDRESS.sub(" ", shown(text).text)).lower())


def _weigh(words: list[str]) -> _Evidence:
    rest = [word for word in words if ENGLISH not in _telling_words().get(word, ())]
    english = len(words) - len(rest)
    other_script = _NOT_LATIN.findall(" ".join(word for word in rest if not word.isascii()))
    letters = sum(map(len, other_script))
    # An emoticon such as ಠ_ಠ is made of lone letters.
    is_mostly = 2 * letters > sum(map(len, words)) and any(
        len(x) > 1 or _HAN.match(x) for x in other_script
    )
    if is_mostly or sum(len(x) for x in other_script if len(x) > 1) >= _LEAST_LETTERS:
        return _Evidence(other_script, english, True, True)
    # A foreign dish is made of nouns, and a foreign clause has its language's commonest words.
    commonest = max(_votes(rest, _COMMONEST).values(), default=0)
    is_unlike_english = 6 * english < len(words) and not _votes(words, _COMMONEST)[ENGLISH]
    is_foreign = (
        commonest >= _LEAST_TELLING_WORDS
        or (commonest > english and max(_votes(rest).values()) >= _LEAST_TELLING_WORDS)
        or (len(words) >= _LEAST_WORDS and is_unlike_english and _is_detected(words))
    )
    return _Evidence(rest, english, is_foreign, False)


def _is_foreign_together(found: Sequence[_Evidence]) -> bool:
    """For a review with no clear sentence, less evidence will do if little of it is English."""
    words = [word for evidence in found for word in evidence.words]
    english, votes = sum(x.english for x in found), max(_votes(words).values(), default=0)
    if english:
        return votes > 2 * english or (votes > english and _is_detected(words))
    # Taking a name or a typo for foreign would cost an English user a download.
    is_enough = len(words) >= _LEAST_WORDS or not "".join(words).isascii()
    return 2 * votes >= len(words) > 0 or (is_enough and _is_detected(words))


def _votes(words: list[str], most_rank: float = inf) -> Counter[str]:
    ranks = (pair for word in set(words) for pair in _telling_words().get(word, {}).items())
    return Counter(code for code, rank in ranks if rank < most_rank)


def _is_detected(words: list[str]) -> bool:
    ranked = _detector().rank(" ".join(words))
    code, probability = ranked[0]
    least = _LEAST_ODDS_AGAINST_ENGLISH * dict(ranked)[ENGLISH]
    return code not in _NOT_FOREIGN and probability >= least


def _name(words: list[str], likely: str | None = None) -> str:
    votes, odds = _votes(words), defaultdict[str, float](float)
    for code, probability in _detector().rank(" ".join(words)):
        if code not in _NOT_FOREIGN:
            code = _DIALECTS.get(code, code)
            # A language with no telling words of its own must not lose by a few shared ones.
            weight = _USUAL_ODDS ** (
                (code in _USUAL) / 2 + min(1, 2 * votes[code] / len(set(words)))
            )
            odds[code] += probability * weight * (_REVIEW_ODDS if code == likely else 1)
    return max(odds, key=odds.__getitem__)


@cache
def _telling_words() -> dict[str, dict[str, int]]:
    """Each word's rank in each language that it tells of."""
    ranks: dict[str, dict[str, int]] = defaultdict(dict)
    for code, words in json.loads(TELLING_WORDS.read_bytes()).items():
        for rank, word in enumerate(words.split()):
            ranks[word][code] = rank
    return dict(ranks)


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
