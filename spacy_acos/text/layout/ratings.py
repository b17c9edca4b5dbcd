"""Ratings such as "Service 1/5", "4 out of 5" and rows of stars, and what each one rates."""

import re
from typing import NamedTuple

import regex

from ...doc.char_quad import Range
from .lexicon import plain_words, word_set
from .marks import NEGATIVE, NEUTRAL, POSITIVE, LayoutPoint

_NUMBERS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
_STARS = r"(?:\ ?(?:stars?|sternen?|étoiles?|estrellas?|estrelas?|stelle|sterren)\b)"
_RATING = re.compile(
    rf"""
    (?<![0-9a-z/$€£#])(?<!\d[.,:-])(?<!\d\ /\ )
    (?:
        (?P<value>(?:100|[1-9]?\d)(?:[.,]\d\d?)?|{"|".join(_NUMBERS)})
        (?:
            (?:\ ?/\ ?|{_STARS}?\ (?:out\ of|von|sur|sobre|su|op|из|(?P<vague>de|of|on|van))\ )
            (?P<scale>100|10|5|five|ten)(?:\.0)?(?P<unit>{_STARS})?
          | (?P<stars>{_STARS})
        )
        (?![0-9a-z%]|\ ?/\ ?\d|[.,:-]\d)
    )
    | (?<![\d.])(?P<points>[0-5一二两三四五](?:\.5)?)
      (?:[颗顆]?星(?![期级級])|(?<=[:：]\d)分(?![钟鐘]))
    | (?:(?<=[:：]\ )|(?<=[^\d][:：]))(?P<figure>[1-5])
      (?=[ \t]*+(?:[\n\r|;]|,\ |$|\ ?(?-i:[A-Z])))
    | (?P<row>(?:[★⭐🌟☆✩]\ufe0f?\ ?){{0,9}}[★⭐🌟☆✩]\ufe0f?)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_RATED = re.compile(
    r"(?:servi[cçz]\w+|atmosph[eè]re|ambi[ae]n\w+|location|value|quality|cleanliness|comfort|ease"
    r"|staff|taste|overall)[\w ]*[:：] ?$",
    re.IGNORECASE,
)
_MAY_HOLD_ONE = re.compile(r"[\d星★⭐🌟☆✩]|out of|stars?\b", re.IGNORECASE)
_CLAUSE_START = regex.compile(
    r"(?r)[\n\r,;!?|•。，、；！]|\.(?!\d)|\s(?:and|but)\s|[:：](?=\s*\p{L})"
)
_LABEL = regex.compile(
    r"[^\p{L}]*+(?P<label>\p{L}.*?)?(?P<mark>[\s:：=(\[*_>→–—-]*+)$", regex.DOTALL
)
_NEXT_WORD = regex.compile(r"[ \t]*+(\p{L}+)")
_GIVEN = re.compile(
    r"\b(?:giv(?:e|es|ing)|gave|rate[ds]?|score[ds]?)\b(?: (?P<subject>.*?))??"
    r"(?: (?:an?|solid|full|only|just|about))*$",
    re.IGNORECASE,
)
_SAID_OF = re.compile(
    r"(?:(?P<subject>.*?) )??(?:is|was|are|were|gets?|deserves?|ist|est|es|it's|easily|an?|solid)"
    r"(?: (?:an?|solid|easily|only|just|about|like|definitely))*$",
    re.IGNORECASE,
)
_FOR = re.compile(
    r" (?:for|für|pour|para|voor) (?P<subject>\w+(?: [\w'’-]+){0,3}?)"
    r"(?= ?(?:[^\w\s'’-]|\n|$|(?:and|but|because|as)\b|\d))",
    re.IGNORECASE,
)
_WITHHELD = re.compile(
    r"\b(?:(?:would|could)(?:['’]ve| have)|wish|expected|used to"
    r"|(?:not|\w+n['’]t) (?:an?|give|worth))\b",
    re.IGNORECASE,
)
# Before a date or a share.
_NOT_LABELS = word_set(
    """on in since from until till by to at for of than between around about before after date
    update edit bought sent left due paid came took got only just day page part step level
    episode chapter season week monday tuesday wednesday thursday friday saturday sunday am vom seit
    bis le du depuis el desde dia em il op"""
)
# "Ordered", but not "Speed".
_PAST = re.compile(r"\w{3,}[^e]ed")
# A high figure for one of these is no praise.
_NOT_GRADES = word_set("pain anxiety nausea difficulty spiciness")
# After a rating. Any other word may be what is counted, as in "4 out of 5 dentists".
_FOLLOWERS = word_set(
    """would will wont for from overall recommend recommended highly and but because as at in with
    if i it the this very not no never definitely again easily imo tbh für pour para voor"""
)
_WHOLE = word_set(
    """overall rating ratings score total final verdict my our it this that them they you all in
    stars grade note nota gesamt fazit bewertung globale general geral итог оценка"""
)
_NOT_IN_NAMES = word_set("i we it would stars je j moi cela note ich wir es nur sterne doy dou ik")
_CHINESE_GIVE = "给"
_LONGEST_LABEL, _FARTHEST = 4, 80


class _Label(NamedTuple):
    """What stands before a figure in its clause."""

    text: str
    start: int
    words: list[str]
    # By a colon, a dash or a bracket.
    is_marked: bool

    @property
    def given(self) -> re.Match[str] | None:
        """As in "I give the lid a", but not "Rates:"."""
        return None if self.is_marked and len(self.words) == 1 else _GIVEN.search(self.text)


def find_ratings(text: str) -> list[LayoutPoint]:
    points, reached = [], 0
    matches = list(_RATING.finditer(text)) if _MAY_HOLD_ONE.search(text) else []
    # "Food: 4 Service: 5" is a form's, and "Adults: 2 Children: 1" is not.
    figures = [x for x in matches if x["figure"]]
    is_form = any(_RATED.search(text, max(x.start() - 30, 0), x.start()) for x in figures)
    if len(figures) < 2 or not is_form:
        matches = [x for x in matches if not x["figure"]]
    for at, match in enumerate(matches):
        # "★★★★★ (5/5)" says one thing.
        if reached and not re.search(r"[\w\n]", text[reached : match.start()]):
            continue
        label, share = _label(match, reached), _share(match)
        following = matches[at + 1].start() if at + 1 < len(matches) else None
        if share is None or _rules_out(label, match):
            continue
        if _stands_as_rating(match, label, following, len(matches)):
            sentiment = NEGATIVE if share < 0.5 else NEUTRAL if share <= 0.6 else POSITIVE
            points.append(LayoutPoint(subject := _subject(match, label), match.span(), sentiment))
            reached = max(match.end(), subject[1] if subject else 0)
    return points


def _share(match: re.Match[str]) -> float | None:
    if row := match["row"]:
        full, empty = (sum(map(row.count, stars)) for stars in ("★⭐🌟", "☆✩"))
        return full / max(full + empty, 5)
    value = _number(match["value"] or match["points"] or match["figure"])
    scale = _number(match["scale"] or "5")
    # People give 11/10.
    return value / scale if value <= scale or (scale == 10 and value in (11, 12, 100)) else None


def _number(text: str) -> float:
    word = text.lower().translate(str.maketrans("一二两三四五", "122345"))
    return _NUMBERS.index(word) if word in _NUMBERS else float(word.replace(",", "."))


def _label(match: re.Match[str], reached: int) -> _Label:
    text, start = match.string, max(reached, match.start() - _FARTHEST)
    if boundary := _CLAUSE_START.search(text, start, match.start()):
        start = boundary.end()
    found = _LABEL.match(text, start, match.start())
    if not (found and found["label"]):
        return _Label("", start, [], False)
    label = found["label"]
    return _Label(label, found.start("label"), plain_words(label), bool(found["mark"].strip()))


def _stands_as_rating(
    match: re.Match[str], label: _Label, following: int | None, count: int
) -> bool:
    """As opposed to a share, a hotel's class or an ornament. `count` is of the text's figures."""
    text, end = match.string, match.end()
    next_word = _NEXT_WORD.match(text, end)
    after = "".join(plain_words(next_word[1])) if next_word else ""
    # As in "Broth 10/10 noodles 8/10".
    gap = text[end:following] if following and following - end < _FARTHEST else "."
    is_in_series = len(gap.split()) <= _LONGEST_LABEL and not re.search(r"[.,\n]|\bof\b", gap)
    ends_entry = not after or is_in_series
    if row := match["row"]:
        stars = sum(map(row.count, "★⭐🌟☆✩"))
        # A single star is as often a bullet.
        is_opening = not match.start() and stars > 1 and count == 1
        is_listed = bool(label.words) and (label.is_marked or count > 1) and ends_entry
        return stars == 5 or is_opening or is_listed
    if match["points"] or match["figure"]:
        return label.is_marked or (not after and 0 < len(label.text) <= _LONGEST_LABEL)
    if match["stars"] or (match["vague"] and not match["unit"]):
        return (label.is_marked or (count > 1 and not match["stars"])) and ends_entry
    is_extreme = match["scale"] == "10" and match["value"] in ("0", "10", "11")
    is_announced = label.is_marked or is_extreme or label.given
    is_counted = after == "of" or re.search("[^s]s$", after)
    has_own_end = ends_entry or after in _FOLLOWERS or match["unit"]
    return bool(has_own_end or (is_announced and not is_counted))


def _rules_out(label: _Label, match: re.Match[str]) -> bool:
    """Whether the words before it show a date, a measure, or a rating that is not given."""
    if _NOT_GRADES & {*label.words} or (not label.is_marked and _WITHHELD.search(label.text)):
        return True
    if not label.words or label.given or match["row"] or match["unit"]:
        return False
    return label.words[-1] in _NOT_LABELS or bool(_PAST.fullmatch(label.words[-1]))


def _subject(match: re.Match[str], label: _Label) -> Range | None:
    """None for a rating of the whole."""
    text = match.string
    if rated := _FOR.match(text, match.end()):
        start, end = rated.span("subject")
    elif said := label.given or (not label.is_marked and _SAID_OF.match(label.text)):
        start, end = (label.start + at for at in said.span("subject"))
    else:
        start, end = label.start, label.start + len(label.text)
    words = plain_words(text[start:end])
    is_name = len(words) <= _LONGEST_LABEL + 1 and _NOT_IN_NAMES.isdisjoint(words)
    is_whole = _WHOLE.issuperset(words) or _CHINESE_GIVE in words[0]
    return (start, end) if is_name and not is_whole else None
