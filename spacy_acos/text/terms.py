"""Where a term starts and ends. Ranges here count words."""

import re

from ..doc.char_quad import Range
from .normalize import Passage

_CLITICS = {"t", "s", "d", "m", "ll", "re", "ve"}
_AUXILIARY = "(?:ai|are|ca|could|did|do|does|had|has|have|is|must|should|was|were|wo|would)"
_CONTRACTION = rf"{_AUXILIARY}(?: ?n ' t|n ?t)"
_NEGATOR = (
    rf"{_CONTRACTION}|not|cannot|never|no|no longer|neither|nor|nothing|without|hardly|barely"
    "|far from|anything but|less than|nowhere near|by no means"
)
# What may stand between a negator and its opinion: "not all that good", "can't say that I liked".
_DEGREE = (
    "a|an|the|all|at all|any|as|especially|even|ever|exactly|overly|particularly"
    "|quite|really|so|terribly|that|too|very"
)
_HEDGE = "(?:say|think|believe)(?: that)? (?:i|we|it)(?: would| will| was| is| ' [ds])?"
_NEGATION = re.compile(rf"(?:^| )((?:{_NEGATOR})(?: {_HEDGE})?(?: (?:{_DEGREE})){{0,3}})$")
_LONGEST_NEGATION = 14


def complete(
    aspect: Range | None, opinion: Range | None, passage: Passage
) -> tuple[Range | None, Range | None]:
    """Both terms as whole words, and the opinion with its negator."""
    aspect = aspect and _whole_words(aspect, passage)
    return aspect, opinion and _with_negator(_whole_words(opinion, passage), aspect, passage)


def _whole_words(term: Range, passage: Passage) -> Range:
    """Mend a term that starts or ends inside a contraction. "chef" may leave out its "'s"."""
    (start, end), words = term, passage.words
    for at in (start, start - 1):
        if _joins_clitic(passage, at):
            # "'t bright" needs its "isn", and "'s bright" does not need its "it".
            start = at - 1 if words[at + 1] == "t" or at + 2 >= end else at + 2
    if _joins_clitic(passage, end - 1):
        end += 1
    elif _joins_clitic(passage, end) and words[end + 1] == "t":
        end += 2
    return start, end


def _joins_clitic(passage: Passage, at: int) -> bool:
    words, offsets = passage.words, passage.offsets
    if not 0 < at < len(words) - 1 or words[at] != "'" or words[at + 1] not in _CLITICS:
        return False
    # Where a data set has spaces in "isn ' t", each part is a word, and its labels cut there.
    if offsets[at - 1][1] != offsets[at][0] or offsets[at][1] != offsets[at + 1][0]:
        return False
    return words[at - 1].endswith("n") if words[at + 1] == "t" else words[at - 1].isalpha()


def _with_negator(opinion: Range, aspect: Range | None, passage: Passage) -> Range:
    """The opinion, from the negator before it where there is one. It stays clear of its aspect."""
    start, end = opinion
    first = max(start - _LONGEST_NEGATION, aspect[1] if aspect and aspect[0] < start else 0)
    negation = _NEGATION.search(" ".join(passage.words[first:start]))
    return (start - len(negation[1].split()), end) if negation else opinion
