"""What a review asks for, found by the words with which people ask."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

_GOOD = r"(?:nice|great|good|better|helpful|useful|cool|awesome|amazing|perfect|handy|lovely|ideal)"
_ADVERBS = r"(?:(?:also|really|very|so|much|even|just|definitely|please|maybe|at\ least)\ )*+"
_WOULD = r"(?:would|[’' ]d|will)"
_MAKER = r"(?:you|u|they|you\ guys|(?:the\ )?(?:dev|developer|team|company|management)s?)"
_CHANGE = (
    r"(?:add|allow|bring|include|provide|offer|enable|introduce|implement|integrate|increase|reduce"
    r"|lower|remove|extend|expand|put|make\ (?:it|the|an?|them)|let\ (?:us|me|users?)"
    r"|give\ (?:us|users|an?\ option|the\ option|more))\b"
)
_USE = (
    r"(?:add|adjust|change|connect|control|create|customi[sz]e|delete|disable|edit|export|filter"
    r"|hide|import|move|order|pick|play|save|search|see|select|set|share|sort|sync|use|view)\b"
)
# What follows one of these is what is asked for.
_CUES = (
    # "I wish I had known" regrets, and "I wish I could give no stars" complains.
    rf"""(?:\b(?:i|we)\ (?:do\ |only\ )?{_ADVERBS}|^|,\ |\b(?:but|just|only|really|do)\ )
        wish\ (?:that\ )?(?=it\b|there|the\b|this|they|you\ (?:could|had|would|guys)
        |(?:i|we)\ could\ (?:\w+ly\ |just\ |also\ )?{_USE}
        |(?!i\ |we\ |every|all\ )\w+\ (?:was|were|had|could|would)\b)""",
    rf"""\b(?:please|pls|plz|kindly),?\ {_ADVERBS}
        (?:(?:(?:can|could)\ (?:you|u)\ |try\ to\ )?(?={_CHANGE})|consider\ (?=\w+ing))""",
    rf"""(?<!\b(?:why|how)\ )\b(?:can|could|would|hope|hoping|suggest|request)\ (?:that\ )?{_MAKER}
        \ (?:(?:can|could|will|would|to)\ )?{_ADVERBS}(?={_CHANGE})""",
    rf"""(?<!\b(?:i|we|you|u|t|no|not)\ (?:\w+\ )?)
        \b(?:should|needs?\ to|ought\ to)\ {_ADVERBS}(?={_CHANGE})""",
    rf"\b(?:you|u)\ (?:guys\ )?should\ {_ADVERBS}(?={_CHANGE})",
    rf"\bthere\ (?:should|needs\ to)\ {_ADVERBS}be\ (?!no\b)",
    rf"""\b(?:it|this|they|app)\ should\ {_ADVERBS}
        (?=come\ with|have\ (?:an?|more|some)\ |support\ )""",
    rf"""{_WOULD}\ {_ADVERBS}be\ {_ADVERBS}{_GOOD}
        \ (?:if\ (?!you\ (?!could|can|would|guys|add|had|made))
        |to\ (?:have|see|be\ able\ to)\ |to\ (?={_CHANGE}))""",
    rf"""\b(?:would|d)\ {_ADVERBS}(?:love|like|appreciate|prefer)\ (?:it\ )?
        (?:if\ |to\ (?:see|be\ able\ to)
        \ |(?=(?:an?|the)\ (?:option|ability|way|feature)|more\ ))""",
    r"""(?<!\b(?:my|our|who)\ )\b(?:needs|could\ use)
        \ (?=(?:an?\ (?:option|way)|more)\ )""",
    r"""\b(?:feature\ request|(?:my|one|only)\ (?:suggestion|request|wish))
        \ ?(?::|is|would\ be)\ (?:that\ |to\ )?""",
    r"""\b(?:wünsche?\ (?:ich\ )?mir|würde\ (?:ich\ )?mir\ wünschen|(?:schön|toll|gut)\ wäre
        |wäre\ (?:es\ )?(?:schön|toll|gut|super|wünschenswert))(?:\ es)?,?\ (?:wenn\ |dass\ )?""",
    r"""\b(?:sería\ (?:bueno|genial|ideal)|me\ gustaría\ que|deberían|seria\ (?:bom|ótimo)|deveriam)
        \ (?:que\ )?""",
    r"\b(?:(?:ce|il)\ serait\ (?:bien|bon|utile|souhaitable)|j[’']aimerais\ (?:que|pouvoir))\s",
    r"(?:希望|建议)(?:商家|店家|老板)|希望(?:能|可以)(?=改|增|多|加|提)",
)
_BEFORE = regex.compile("|".join(_CUES), regex.VERBOSE | regex.IGNORECASE)
# What stands before this is what is asked for.
_AFTER = regex.compile(
    rf"(?<!\b(?:it|this|that|which|they|i|you|thought))\ would\ {_ADVERBS}be\ {_ADVERBS}"
    rf"(?:{_GOOD}|appreciated|welcome)(?:\ too)?\W*$",
    regex.VERBOSE | regex.IGNORECASE,
)
# To ask that a fault be mended, or that the past had been otherwise, is a complaint.
_NO_REQUEST = regex.compile(
    r"\b(?:fix\w*|bugs?|crash\w*|refund\w*|resolve\w*|solve\w*|stars?|work(?:s|ed|ing)?\b(?! with)"
    r"|(?:was|were|did)(?:n.?t| not)"
    r"|improv\w*|issues?|problems?|errors?|reliable|stable|thought|expected|never|sooner|earlier|luck)\b",
    regex.IGNORECASE,
)
# Most sentences hold none of these, and need no closer look.
_HINT = regex.compile(
    r"wish|pl[esz]|kindly|ould|d (?:be|l)|will |can |hop|need|ought|sugg|request|[^\0-\x7f]|seria"
    r"|deveriam|serait|aimerais",
    regex.IGNORECASE,
)
_SENTENCE = regex.compile(r"[^\s.!?。！？](?:[^\n.!?。！？]|\.(?=\d))*[.!?。！？]*")
_CLAUSE_END = regex.compile(
    r"[,;:(，.!?。！？]| (?:but|because|so that|as it|since|otherwise|-) |$"
)
_MOST_CHARACTERS = 80


class Request(NamedTuple):
    """Ranges of characters in the review."""

    sentence: tuple[int, int]
    # From the words that ask to the end of what is asked for.
    whole: tuple[int, int]
    wanted: tuple[int, int]


def find_requests(text: str) -> Iterator[Request]:
    """At most one in each sentence."""
    for sentence in _SENTENCE.finditer(text):
        words, offset = sentence[0], sentence.start()
        if not _HINT.search(words):
            continue
        if cue := _BEFORE.search(words):
            start = cue.end()
            end = next(_CLAUSE_END.finditer(words, start)).start()
            whole = (cue.start(), end)
        elif cue := _AFTER.search(words):
            ends = [stop.end() for stop in _CLAUSE_END.finditer(words, 0, cue.start())]
            start, end = max((e for e in ends if e < cue.start()), default=0), cue.start()
            whole = (start, len(words))
        else:
            continue
        start += len(words[start:end]) - len(words[start:end].lstrip())
        if end - start > _MOST_CHARACTERS:
            end = max(words.rfind(" ", start, start + _MOST_CHARACTERS), start + 20)
        if end - start > 2 and not _NO_REQUEST.search(words, start, whole[1]):
            ranges = ((0, len(words)), whole, (start, end))
            yield Request(*((offset + first, offset + last) for first, last in ranges))
