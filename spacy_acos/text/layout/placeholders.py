"""What people write where a side has nothing on it: "N/A", or "I have no cons for this job"."""

import re

from ...doc.char_quad import Range
from .lexicon import NEGATORS, SIDE_HINTS, SIDE_NAMES, is_plain_verdict, plain_words, word_set
from .marks import NEGATIVE, POSITIVE

_NOTHING = word_set(
    """nothing none na nil nada nichts nix keine keiner keins rien aucun aucune ras néant ninguno
    ninguna ningún nenhum nenhuma niente nulla nessuno nessuna niets niks geen nvt brak nic yok
    hiçbiri inget ingen ingenting ничего нет нету немає нічого 无 無 没有 沒有 暂无 暂时没有
    暂时没发现 なし 特になし 特にない 特にありません ない 없음 없어요 없습니다 ไม่มี"""
)
_DENIALS = NEGATORS | word_set(
    "nope cant cannot couldnt havent hasnt hadnt werent arent zero tbd n 0 لا"
)
# What a placeholder may go on with: "None that I can think of", "Nichts zu bemängeln".
_PADDING = word_set(
    """a v t i we it there s is was are were really honestly absolutely at all so far yet much
    many any anything one thing that this to of about in particular major significant can could
    think thought find found ve have had come comes came mind say add report note mention
    mentioning speak complain fault applicable comment comments whatsoever for now the moment me
    else currently as today truly actually such atm offhand stay here gar überhaupt bisher
    bislang zu bemängeln beanstanden meckern es gab gibt du tout à signaler redire dire de
    particulier spécial pour l instant le en especial que destacar objetar absoluto por ahora
    hay momento declarar reclamar até agora tem di da segnalare ma ada пока не обнаружено
    выявлено нашел нашла заметил заметила 딱히 يوجد شيء"""
)
# These are only padding beside "nothing" or a side's name. "Not worth it" is a complaint.
_WEAK_PADDING = word_set("time big real right special serious worth current")
_NONE = _NOTHING | _DENIALS
# What may stand before a side's name, in a clause that denies it.
_LEAD_IN = (
    _NONE
    | _PADDING
    | _WEAK_PADDING
    | word_set("do did has see seen face faced experience experienced notice noticed too lot would")
)
_SIDE_NOUNS = {"con": NEGATIVE, "complaints": NEGATIVE, "pro": POSITIVE}
_THINGS = word_set("nothing anything")
_SIDE_ADJECTIVES = {NEGATIVE: word_set("bad negative wrong"), POSITIVE: word_set("good positive")}
_TOKEN = re.compile(r"\S+")


def is_placeholder(text: str, sentiment: str | None) -> bool:
    """Whether it only says that there is nothing on this side. With no side, it must be plain."""
    words = plain_words(text)
    if sentiment is None:
        return " ".join(words) in ("nothing", "none", "n a", "nichts", "no negative", "no positive")
    said = set(words) - _PADDING
    own = {word for word in said if (SIDE_NAMES.get(word) or SIDE_HINTS.get(word)) == sentiment}
    if own or said & _NOTHING or {"at", "time"} <= {*words} or "think" in words:
        said -= _WEAK_PADDING
    # "Nothing I didn't like" and "Nothing wrong".
    if sentiment == NEGATIVE and said & _NOTHING:
        own |= said & ({"wrong"} | ({"like"} if said & NEGATORS else set()))
    # "Not good" is a complaint wherever it stands.
    if own & {"good", "great", "bad", "helpful", "useful", "works"} and not said & _NOTHING:
        return False
    return bool(said - own) and said - own <= _NONE


def denial_in(text: str, clause: Range, sentiment: str) -> Range | None:
    """The clause, or its start, where that says that there is nothing on this side."""
    if is_placeholder(text[slice(*clause)], sentiment):
        return clause
    said, tokens = set[str](), list(_TOKEN.finditer(text, *clause))
    for token in tokens:
        words = set(plain_words(token[0]))
        is_named = any((SIDE_NAMES.get(x) or _SIDE_NOUNS.get(x)) == sentiment for x in words)
        is_thing = bool(said & _THINGS) and _SIDE_ADJECTIVES[sentiment] & words
        if (is_named or is_thing or (token is tokens[-1] and words == {"any"})) and said & _NONE:
            rest = plain_words(text[token.end() : clause[1]])
            # "No cons loved it here" goes on to an opinion, and "No cons for this job" does not.
            goes_on = any(is_plain_verdict(x, pole) for x in rest for pole in _SIDE_ADJECTIVES)
            return (clause[0], token.end()) if goes_on else clause
        if not words <= _LEAD_IN:
            break
        said |= words
    return None
