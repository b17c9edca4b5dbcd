"""The names that people give to the elements of a quad, and to the usual sentiments."""

from ..tables.vocabulary import name_key

# The best name first, for a table that has several.
_NAMES = {
    "aspect": "aspect aspectterm aspectword aspectphrase aspectspan aspecttext opiniontarget "
    "targetterm",
    "category": "category aspectcategory",
    "opinion": "opinion opinionterm opinionword opinionphrase opinionspan opiniontext "
    "opinionexpression sentimentterm sentimentword sentimentexpression",
    "sentiment": "sentiment polarity sentimentpolarity aspectsentiment aspectpolarity "
    "sentimentlabel",
}
# These may mean something else, so they count only where no better name is there.
_LOOSE_NAMES = {
    "aspect": "target term span aspekt aspecto aspetto aspek аспект 方面 方面词",
    "category": "topic theme kategorie catégorie categoría kategori категория 类别 カテゴリ",
    "opinion": "expression meinung opinião opinione opini мнение 观点 观点词",
    "sentiment": "label polarität polarité polaridad sentimiento sentimento sentimen тональность "
    "情感 极性",
}
_POLARITY_WORDS = {
    "positive": ("positive", "pos"),
    "neutral": ("neutral", "neu", "neut"),
    "negative": ("negative", "neg"),
}


def names_of(element: str, *, loose: bool = True) -> list[str]:
    """As `name_key` spells them, each followed by its plural."""
    names = map(name_key, f"{_NAMES[element]} {_LOOSE_NAMES[element] if loose else ''}".split())
    return [
        x for name in names for x in (name, f"{name[:-1]}ies" if name[-1] == "y" else f"{name}s")
    ]


_ELEMENT_OF = {name: element for element in _NAMES for name in names_of(element, loose=False)}


def element_of(name: str) -> str | None:
    return _ELEMENT_OF.get(name_key(name))


def polarity_of(label: str) -> str | None:
    """ "positive" for POS, Positive and the like, and None for a label that is no polarity."""
    word = label.strip().rstrip(".").casefold()
    return next((polarity for polarity, words in _POLARITY_WORDS.items() if word in words), None)
