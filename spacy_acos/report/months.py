"""The names of the months in many languages, from Babel's copy of the Unicode CLDR."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache

# Where two languages fit a column equally well, the earlier is taken.
_LOCALES = (
    "en en_GB de de_AT fr fr_CA es pt it nl ru pl tr sv da nb fi cs sk hu ro bg uk el hr sr "
    "sr_Latn sl lt lv et ca id ms fil hi bn ta th ar he fa ur sw af"
)


def _key(name: str) -> str:
    """Without stops or Latin accents. The marks of other scripts tell months apart."""
    return re.sub("[.\u0300-\u036f॰׳]", "", unicodedata.normalize("NFKD", name).casefold())


@cache
def _names(locale: str) -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        _key(name): number
        for width in ("wide", "abbreviated")
        # Russian, for one, has "март" alone and "марта" in a date.
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, locale).items()
    }


def month_numbers(words: Collection[str]) -> dict[str, int]:
    """For those words of one column that name a month.

    "listopad" is November in Polish and October in Croatian, so the other words decide.
    """
    keys = {word: _key(word) for word in words}
    found: dict[str, int] = {}
    for names in sorted(
        map(_names, _LOCALES.split() if words else ()),
        key=lambda names: -sum(key in names for key in keys.values()),
    ):
        found = {word: names[key] for word, key in keys.items() if key in names} | found
    return found
