"""The rule for a referent: it lies before its quad's sentence, and the aspect is implicit."""

from functools import lru_cache

from ..errors import AcosError
from ..text.sentences import sentence_ranges
from .char_quad import CharQuad, Range, extent, overlap, stripped


@lru_cache(maxsize=1)
def _sentences(text: str) -> list[Range]:
    return [stripped(text[start:end], start) for start, end in sentence_ranges(text)]


def sentence_after(text: str, earlier: Range, opinion: Range | None) -> Range | None:
    """The opinion's sentence, if it starts after `earlier`. With no opinion, all that do."""
    own = [x for x in _sentences(text) if opinion is None or overlap(x, opinion)]
    later = [x for x in own if x[0] >= earlier[1]]
    return extent(later) if later and (opinion is None or later == own) else None


def checked_sentence(text: str, quad: CharQuad, sentence: Range | None) -> Range | None:
    """The quad's sentence. One with a referent needs one, which is found if none is given."""
    if not quad.referent:
        return sentence
    words = text[slice(*quad.referent)]
    if quad.aspect:
        raise AcosError(f"a quad has both an aspect and the referent {words!r}; keep one of them")
    sentence = sentence or sentence_after(text, quad.referent, quad.opinion)
    if not sentence or extent([sentence, *quad.ranges])[0] < quad.referent[1]:
        raise AcosError(f"the referent {words!r} is not in an earlier sentence; make it the aspect")
    return sentence
