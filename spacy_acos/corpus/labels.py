"""Categories and sentiments: one spelling for each, and none missing or unknown."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from ..errors import AcosError
from ..formats.scheme import plain_words
from ..tables.text import DEFAULT_ENCODING, open_text
from ..text.normalize import normalize
from .record import Fault, Item, Record, Remark, quads_of

_SIGNS = {"-1": "negative", "0": "neutral", "1": "positive", "+1": "positive"}
_NUMBERED = {"0": "negative", "1": "neutral", "2": "positive"}
_POLARITIES = {
    **dict.fromkeys(("positive", "pos"), "positive"),
    **dict.fromkeys(("neutral", "neu", "neut"), "neutral"),
    **dict.fromkeys(("negative", "neg"), "negative"),
}


def polarity_of(label: str) -> str | None:
    """ "positive" for POS, Positive and the like, and None for a `label` that is no polarity."""
    return _POLARITIES.get(label.strip().rstrip(".").casefold())


def numbered_sentiment(code: str) -> str:
    if code not in _NUMBERED:
        raise AcosError(f"unknown sentiment {code!r}: expected 0, 1 or 2")
    return _NUMBERED[code]


def read_categories(path: Path) -> list[str]:
    """The allowed categories: a JSON list, or the keys of a JSON object."""
    with open_text(path, DEFAULT_ENCODING) as file:
        try:
            listed = json.load(file)
        except json.JSONDecodeError as error:
            raise AcosError(f"{path}:{error.lineno}: not valid JSON ({error.msg})") from None
    if not isinstance(listed, list | dict) or not all(isinstance(x, str) for x in listed):
        raise AcosError(f"{path} must be a JSON list of categories, or have them as its keys.")
    return list(listed)


def one_spelling(label: str) -> str:
    """A Mac stores "é" as two characters, and pasted text brings spaces that cannot be seen."""
    return " ".join(
        re.sub("[\u200b\u200e\u200f\ufeff]", "", unicodedata.normalize("NFC", label)).split()
    )


def _counts(records: Iterable[Record], element: str) -> Counter[str]:
    return Counter(filter(None, (getattr(quad, element) for quad in quads_of(records))))


@cache
def _label_key(label: str) -> str:
    return plain_words(normalize(label).text).removesuffix(" .")


def _rename_sentiments(records: Iterable[Record], names: dict[str, str]) -> None:
    for record in records:
        record.relabel("sentiment", lambda label: names.get(label, label))


def name_signs(items: Iterable[Item]) -> Iterator[Item]:
    """For layouts whose makers write -1, 0 and 1. A file with other numbers keeps them."""
    items = list(items)
    records = [item for item in items if isinstance(item, Record)]
    used = _counts(records, "sentiment")
    if used.keys() & _SIGNS and all(label in _SIGNS or polarity_of(label) for label in used):
        _rename_sentiments(records, _SIGNS)
        yield Remark("The sentiments -1, 0 and 1 are read as negative, neutral and positive.")
    yield from items


def unify_sentiments(records: Sequence[Record], known: Collection[str] | None) -> list[str]:
    """Gives each sentiment one spelling, and returns a line for each that changed."""

    def key_of(label: str) -> str:
        return polarity_of(label) or _label_key(label)

    spellings: dict[str, list[str]] = defaultdict(list)
    for label, _ in _counts(records, "sentiment").most_common():
        spellings[key_of(label)].append(label)
    allowed = {key_of(label): label for label in known or ()}
    # Data that spells each polarity in one way keeps its own spelling.
    is_mixed = any(len(labels) > 1 for key, labels in spellings.items() if polarity_of(key))
    names: dict[str, str] = {}
    lines = []
    for key, labels in spellings.items():
        name = allowed.get(key, key if is_mixed and polarity_of(key) else labels[0])
        if others := [label for label in labels if label != name and label not in (known or ())]:
            names |= dict.fromkeys(others, name)
            lines.append(f"Read {' and '.join(map(repr, others))} as the sentiment {name!r}.")
    _rename_sentiments(records, names)
    return lines


def other_spellings(records: Iterable[Record], element: str) -> dict[str, str]:
    """From each rarer spelling of a label to its most common one."""
    labels = [label for label, _ in _counts(records, element).most_common()]
    usual = {_label_key(label): label for label in reversed(labels)}
    return {x: usual[_label_key(x)] for x in labels if usual[_label_key(x)] != x}


def label_faults(
    records: Sequence[Record], element: str, known: Collection[str] | None, is_optional: bool
) -> Iterator[Fault]:
    if not _counts(records, element):
        return
    respelled = other_spellings(records, element)
    for record in records:
        for label in dict.fromkeys(getattr(quad, element) for quad in record.all_quads):
            if not (label or is_optional):
                yield Fault(record.origin, f"a quad has no {element}, and others have one")
            elif label and known is not None and label not in known:
                yield Fault(record.origin, f"unknown {element} {label!r}")
            elif known is None and label in respelled:
                usual = respelled[label]
                yield Fault(record.origin, f"the {element} {label!r} is elsewhere {usual!r}")
