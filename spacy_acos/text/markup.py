"""HTML's tags and entities, and BBCode, as a browser would show them, with a way back."""

import html
import html.entities
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..doc.char_quad import Range

_BLOCKS = (
    "article|blockquote|body|center|dd|div|dl|dt|footer|h[1-6]|head|header|hr|html|li|ol|p|pre"
    "|section|table|tbody|td|th|thead|title|tr|ul"
)
_INLINE = "a|abbr|b|big|code|del|em|font|i|img|ins|mark|o:p|small|span|strike|strong|sub|sup|u|wbr"
# Only HTML's own names, and attributes with values, so that "a <b and c> d" loses no words.
_ATTRIBUTES = r"""(?:\s++[\w:-]++\s*+=\s*+(?:"[^"<>]*+"|'[^'<>]*+'|[^\s"'<>]++))*+"""
_BB_BLOCKS = "center|h[1-6]|hr|o?list|quote|table|t[dhr]"
_BB_INLINE = "b|code|color|font|i|img|noparse|s|size|spoiler|strike|u|url"
_MARKUP = re.compile(
    rf"""
    </?(?:(?P<line>br)|(?P<block>{_BLOCKS})|{_INLINE}){_ATTRIBUTES}\s*+/?>(?(line)\r?\n?)
    | \[/?(?:(?P<bb_block>{_BB_BLOCKS})|{_BB_INLINE})(?:=[^\[\]\n]*+)?\]
    | (?P<bb_item>\[\*\])
    | (?P<escaped_line>&lt;br\ ?/?&gt;)
    | <!(?:--|doctype\ )[^<>]*+>
    | &(?:amp;){{0,3}}(?P<entity>\#\d{{1,7}}|\#x[\da-f]{{1,6}}|[a-z][a-z\d]{{1,30}});
    | &\ (?P<tokenized>\#\ \d{{1,7}}|amp|apos|gt|lt|nbsp|quot)\ ;
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str


class Rewritten(NamedTuple):
    text: str
    # One for each character. None while the text is the original.
    origins: list[Range] | None = None

    def origin(self, start: int, end: int) -> Range:
        """The original's characters that a range of this text stands for."""
        if self.origins is None:
            return start, end
        return self.origins[start][0], self.origins[end - 1][1]

    def apply(self, edits: Iterable[Edit]) -> "Rewritten":
        """The edits come in order, and do not overlap."""
        if not (edits := list(edits)):
            return self
        before = self.origins or [(at, at + 1) for at in range(len(self.text))]
        parts, origins, done = [], [], 0
        for start, end, replacement in edits:
            parts += [self.text[done:start], replacement]
            origins += before[done:start] + [self.origin(start, end)] * len(replacement)
            done = end
        return Rewritten("".join(parts) + self.text[done:], origins + before[done:])


def shown(text: str) -> Rewritten:
    return Rewritten(text).apply(markup_edits(text))


def markup_edits(text: str) -> Iterator[Edit]:
    for match in _MARKUP.finditer(text):
        if name := match["entity"] or match["tokenized"]:
            if name[0] == "#" or f"{name};" in html.entities.html5:
                yield Edit(*match.span(), html.unescape(f"&{name.replace(' ', '')};"))
        elif match["bb_item"]:
            is_first = text[max(match.start() - 1, 0)] in "\n["
            yield Edit(*match.span(), "•" if is_first else "\n•")
        elif match["block"] or match["bb_block"]:
            yield Edit(*match.span(), "\n\n")
        else:
            yield Edit(*match.span(), "\n" if match["line"] or match["escaped_line"] else "")
