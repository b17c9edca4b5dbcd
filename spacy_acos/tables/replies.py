"""Columns that hold the business's replies, which are longer and kinder than its reviews."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from .vocabulary import name_key


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile("|".join(map(name_key, words.split())))


_REPLY = _any_of("reply replies replied 回复 回覆 返信 답글")
# In a survey, these are the customer's.
_ANSWER = _any_of(
    "response answer antwort réponse respuesta resposta risposta reactie antwoord odpowiedź yanıt "
    "cevap ответ 답변"
)
_CUSTOMER = _any_of("customer user guest client respondent")
_BUSINESS = _any_of(
    "owner manage developer host seller merchant vendor business company hotel property restaurant "
    "store shop brand staff agent admin support official inhaber betreiber entwickler unternehmen "
    "propriétaire établissement propietario proprietário empresa eigenaar владел компани"
)
_BY_BUSINESS = re.compile(
    "(owner|developer|management|host|seller|merchant)s?(comment|message|text)"
)
_OPENING = re.compile(
    r"\W*(dear\b|(hi|hello)\b.{0,30}(thank|sorry)|thanks?( you)?( so| very)?( much)? for (your|"
    r"taking|staying|sharing|choosing|letting|telling)|we('re| are) (\w+ )?(sorry|glad|delighted)"
    r"|we apologi|sehr geehrte|vielen dank für (ihr|dein)|merci (beaucoup )?pour votre"
    r"|(muchas )?gracias por (su|tu)|obrigad[oa] pel[ao] (sua|seu)|尊敬的|感谢您)",
    re.IGNORECASE,
)


def without_replies(
    columns: Mapping[str, Sequence[Any]], named: Sequence[str]
) -> dict[str, Sequence[Any]]:
    """`named` are the columns whose headings say that they hold reviews."""

    def is_reply(name: str, values: Sequence[Any]) -> bool:
        # A survey may well ask about the staff's response.
        key = "" if "?" in name or len(name.split()) > 5 else name_key(name)
        if _BY_BUSINESS.search(key) or (_REPLY.search(key) and not _CUSTOMER.match(key)):
            return True
        if _ANSWER.search(key) and (_BUSINESS.search(key) or set(named) - {name}):
            return True
        openings = sum(isinstance(value, str) and bool(_OPENING.match(value)) for value in values)
        return name not in named and 2 * openings > len(values)

    return {name: values for name, values in columns.items() if not is_reply(name, values)}
