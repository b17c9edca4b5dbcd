"""What a review asks for, found by the words with which people ask."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

_GOOD = r"(?:nice|great|good|better|helpful|useful|cool|awesome|amazing|perfect|handy|lovely|ideal)"
_ADVERBS = r"(?:(?:also|really|very|so|much|even|just|definitely|please|maybe|at\ least)\ )*+"
_MAKER = r"(?:they|you\ guys|(?:the\ )?(?:dev|developer|team|company|management|brand)s?)"
# Where a clause begins with no subject, as in "Should offer more sizes".
_OPENING = r"(?<=^\W*|[,;:-]\ |\b(?:but|just|only|also)\ )"
_CHANGE = (
    r"(?:add|allow|bring|include|provide|offer|enable|introduce|implement|integrate|increase|reduce"
    r"|lower|remove|extend|expand|put|make\ (?:it|the|an?|them)|let\ (?:us|me|users?)(?!\ know)"
    r"|give\ (?:us|users|an?\ option|the\ option|more))\b"
)
_USE = (
    r"(?:add|adjust|change|connect|control|create|customi[sz]e|delete|disable|edit|export|filter"
    r"|hide|import|move|order|pick|play|save|search|see|select|set|share|sort|sync|use|view)\b"
)
# How the product could be otherwise. What "I", "people" or "the doctor" might do asks for nothing.
_OTHERWISE = rf"""(?=(?:it|this|there|their|they)\b|you\ (?:could|had|would|guys|{_CHANGE})
    |(?:i|we)\ could\ (?:\w+ly\ |just\ |also\ )?{_USE}
    |(?!i\ |we\ |you\ |people|\w+one\ |\w+body\ |my\ )(?:\w+\ ){{1,4}}
        (?:was|were|is|are|could|would|came|\w{{3,}}ed|had(?!\ \w+ed\b))\b)"""
# A rule for each kind of request. What follows it is what is asked for.
_CUES = (
    rf"(?:\b(?:i|we)\ (?:do\ |only\ )?|{_OPENING}){_ADVERBS}wish\ (?:that\ )?+{_OTHERWISE}",
    rf"\b(?:please|pls|plz|kindly),?\ {_ADVERBS}(?:try\ to\ |consider\ )?(?={_CHANGE}|adding)",
    rf"""(?<!\b(?:why|how)\ )\b(?:can|could|would|hope|hoping|suggest|request)\ (?:that\ )?
        (?:you|u|{_MAKER})\ (?:(?:can|could|will|would|to)\ )?{_ADVERBS}(?={_CHANGE})""",
    # "You should" is more often advice to other customers.
    rf"""(?:\b(?:{_MAKER}|it|app)\ {_ADVERBS}(?:should|needs?\ to|ought\ to)|{_OPENING}should)
        \ {_ADVERBS}(?={_CHANGE}|come\ with|have\ (?:an?|more|some)\ |support\ )""",
    rf"\bthere\ (?:should|needs\ to)\ {_ADVERBS}be\ (?=(?:an?|more|some|options?)\ )",
    rf"""(?:would|[’' ]d|will)\ {_ADVERBS}be\ {_ADVERBS}{_GOOD}
        \ (?:if\ {_OTHERWISE}|to\ (?:have|see|be\ able\ to)\ |to\ (?={_CHANGE}))""",
    rf"""\b(?:would|d)\ {_ADVERBS}(?:love|like|appreciate|prefer)\ (?:it\ )?
        (?:if\ {_OTHERWISE}|to\ (?:see|be\ able\ to)\ |(?=(?:an?|the)\ (?:option|ability|feature)
        |a\ way|more\ ))""",
    rf"""(?:\b(?:it|app|game|{_MAKER})\ {_ADVERBS}|{_OPENING})(?:needs|could\ use)
        \ (?=(?:an?\ (?:option|way)|more)\ )""",
    r"""\b(?:feature\ request|(?:my|one|only)\ (?:request|wish)|(?:one|only)\ suggestion)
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
    rf"(?<!\b(?:it|this|that|which|they|i|you|app|game))\ would\ {_ADVERBS}be\ {_ADVERBS}"
    rf"(?!better|perfect|ideal)(?:{_GOOD}|appreciated|welcome)(?:\ too)?\W*$",
    regex.VERBOSE | regex.IGNORECASE,
)
# To ask that a fault be mended is a complaint, and to ask for more of the same is praise.
_NOT_WANTED = regex.compile(
    r"\b(?:fix\w*|bugs?|crash\w*|refund\w*|resolve\w*|solve\w*|stars?|work(?:s|ed|ing)?\b(?! with)"
    r"|(?:was|were|did)(?:n.?t| not)|improv\w*|issues?|problems?|errors?|reliable|stable"
    r"|never|sooner|earlier|luck|like (?:this|you|him|her|(?-i:[A-Z]))|in (?:this|the) world)",
    regex.IGNORECASE,
)
# A sentence with one of these tells of what was expected, or advises other customers.
_NOT_TO_MAKER = regex.compile(
    r"\b(?:what i wish|thought|expected|knew|said|told|asked|whether"
    r"|if (?:you|u)(?:[’' ]re| are| want| like| have| need| do))\b",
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


class Wish(NamedTuple):
    """Ranges of characters in the review."""

    sentence: tuple[int, int]
    # From the words that ask to the end of what is asked for.
    whole: tuple[int, int]
    wanted: tuple[int, int]


def find_requests(text: str) -> Iterator[Wish]:
    """At most one in each sentence."""
    for sentence in _SENTENCE.finditer(text):
        words, offset = sentence[0], sentence.start()
        if not _HINT.search(words) or _NOT_TO_MAKER.search(words):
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
        if end - start > 2 and not _NOT_WANTED.search(words, start, whole[1]):
            ranges = ((0, len(words)), whole, (start, end))
            yield Wish(*((offset + first, offset + last) for first, last in ranges))
