"""Emoji, emoticons and hashtags, as words that T5 knows."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

import regex

from ..doc.char_quad import Range
from .markup import Edit

# Stands on each side of an emoji's name, and is one piece to T5.
_EMOJI_MARK = "*"

# Tokenised text has a space between an emoticon's characters, and so one before it too.
_EYES = r"(?:[:=]-?|(?<!\S)[:=]\ (?:-\ )?)"
# "(c:)" and "C:/" name a drive.
_NO_DRIVE = r"(?<!\(\ ?[a-zA-Z]\ ?|\b[C-H])"
_SMILE = r"\)(?:\ ?\))*+"
# A bracket that is closed later is no mouth, as in "pros : ( 1 ) the price".
_FROWN = r"(?:(?<!\ )\(++(?![\w\"'$])|\((?:\ ?\()*+(?![^():;]{0,200}+\)))"
_UNITS = r"(?:sec|second|min|minute|h|hr|hour|day|week|month|year|yr|star|mile|km|kg|lb|gb|inch)s?"
_EMOTICONS = {
    "angry face": rf">\ ?{_EYES}{_FROWN}",
    "crying face": rf":\ ?['’]\ ?-?{_FROWN}|\bT_T\b|;_;",
    "smiling face": rf"{_NO_DRIVE}{_EYES}{_SMILE}|(?<!\S)\(-?:(?!\S)|\^_*\^(?![\w^])(?<!\^{{3}})",
    "sad face": (
        rf"{_EYES}{_FROWN}|;-?\(++(?!\S)|(?<!\S|(?i:drive|vitamin|plan|part|and)\ )D:(?=\s*+$)"
    ),
    "winking face": rf"(?<![;)])(?:;-?|(?<!\S);\ (?:-\ )?){_SMILE}",
    "grinning face": r"[:;=]-?D++\b|(?<!\S):-?d\b|\bxD++\b|(?<!\S):\ (?:-\ )?[dD](?=[\s.!]*+$)",
    "playful face": r"[:;]-?[pP]\b(?![.-]\w)|(?<!\S):\ (?:-\ )?[pP](?=[\s.!]*+$)",
    "confused face": (
        rf"{_NO_DRIVE}[:=]-?[/\\](?![\w/\\])|(?<!\S):\ (?:-\ )?/(?=[\s.!]*+$)|(?<!\w):-?[sS]\b"
    ),
    "neutral face": r"(?<!\S):-?\|(?!\S)",
    "surprised face": r"(?<!\w):-?[oO]\b(?!\))",
    "unamused face": r"(?<![\w-])-_++-(?![\w-])",
    "broken heart": r"</3++(?![\w>])",
    # Not "<30", "<33", "<3.5" or "<3 hours".
    "red heart": (
        rf"(?<![\d<])<3(?:33++)?(?![\w%$]|[.,:/-]\d|\ (?i:{_UNITS})\b)"
        r"|(?<=\b[iI]\ )<\ 3\b|(?<![\d\s]\ |\d)<\ 3$"
    ),
}
_NAMES = {f"emoticon{i}": name for i, name in enumerate(_EMOTICONS)}
_SYMBOL = regex.compile(
    # The look-ahead spares the alternatives at almost every character.
    r"(?=[-:;=<>(^#DTxhw]|[^\x00-\xff])(?:"
    r"(?P<url>\b(?:https?://|www\.)[!-~]++)"
    r"|(?P<emoji>\p{Regional_Indicator}{2}|(?=\p{Extended_Pictographic})\X)"
    r"|(?P<hashtag>(?<![&/]|(?<!\#\w{1,60})\w)\#\p{L}\w{0,59}+(?!\w))|"
    + "|".join(f"(?P<{group}>{_EMOTICONS[name]})" for group, name in _NAMES.items())
    + ")"
)
_VARIANTS = regex.compile(r"[\p{Emoji_Modifier}\p{Variation_Selector}]")
# Unicode counts these as emoji, and people type them as punctuation.
_PUNCTUATION = set("™‼⁉〰▪▫◾◽◼◻🔸🔹")
_HASHTAG_PART = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+|\d+|[^\p{Lu}\p{Ll}\d_]+")


def symbol_edits(text: str) -> list[Edit]:
    edits: list[Edit] = []
    for match in _SYMBOL.finditer(text):
        start, end = match.span()
        if match["hashtag"]:
            edits += _hashtag_edits(match[0], start)
        elif name := _emoji_name(match[0]) if match["emoji"] else _NAMES.get(str(match.lastgroup)):
            words = f" {_EMOJI_MARK} {name} {_EMOJI_MARK} "
            # A run of one emoji is read once.
            if edits and edits[-1].replacement == words and text[edits[-1].end : start] in " ":
                start = edits.pop().start
            edits.append(Edit(start, end, words))
    return edits


def emoji_ranges(text: str) -> list[Range]:
    """Where the emoji and emoticons are."""
    return [(start, end) for start, end, words in symbol_edits(text) if _EMOJI_MARK in words]


@lru_cache(maxsize=4096)
def _emoji_name(cluster: str) -> str | None:
    from emoji import EMOJI_DATA

    if cluster[0] in _PUNCTUATION:
        return None
    known = EMOJI_DATA.get(_VARIANTS.sub("", cluster)) or EMOJI_DATA.get(cluster[0])
    return " ".join(regex.findall(r"[^\W_]+", known["en"].replace("’", ""))) if known else None


def _hashtag_edits(hashtag: str, start: int) -> Iterator[Edit]:
    """A space before each word, so that each keeps its own characters."""
    parts = list(_HASHTAG_PART.finditer(hashtag, 1))
    is_camel_case = sum(part[0].isalpha() for part in parts) > 1 and not hashtag.islower()
    starts: set[int] = set()
    for part in parts:
        words = [part[0]] if is_camel_case else _split_run(part[0])
        starts.update(accumulate(map(len, words[:-1]), initial=part.start()))
    for at, char in enumerate(hashtag):
        if char == "_" or at in starts:
            yield Edit(start + at, start + at + 1, f" {char.strip('_')}")


@lru_cache(maxsize=4096)
def _split_run(run: str) -> list[str]:
    import wordninja

    return wordninja.split(run) if run.isascii() and run.isalpha() else [run]
