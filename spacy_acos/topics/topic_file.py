"""The file in which the user keeps topics from one report to the next."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ..atomic import replacing
from ..errors import AcosError
from ..tables.text import DEFAULT_ENCODING, open_text
from .category_files import TextLoader

_HEADING = """\
# The report's topics. Each takes the opinions about its words, and about words much like them.
#   To rename a topic, change its name.
#   To merge topics, give them the same name.
#   To split a topic, move some of its words to a new entry.
#   To hide a topic, add the line "hidden: true".
# Later reports add their new topics at the end.
"""
_FIELDS = ("name", "words", "hidden", "new_in")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(eq=False)
class Topic:
    name: str
    words: list[str] = field(default_factory=list)
    hidden: bool = False
    # A fingerprint of the reviews in which a later report first found it.
    new_in: str | None = None


def read_topics(path: Path) -> list[Topic]:
    try:
        entries = yaml.load(_text_of(path), TextLoader) or []
        if not isinstance(entries, list):
            raise AcosError('It must be a list, in which each topic begins with "- name:".')
        return [_topic(number, entry) for number, entry in enumerate(entries, 1)]
    except (AcosError, yaml.YAMLError) as error:
        raise AcosError(f"{path} is not a file of topics. {error}") from None


def _text_of(path: Path) -> str:
    with open_text(path, DEFAULT_ENCODING) as file:
        return file.read()


def _topic(number: int, entry: Any) -> Topic:
    entry = entry if isinstance(entry, dict) else {"name": entry}
    name = entry.get("name")
    if not (isinstance(name, str) and (name := " ".join(name.split()))):
        raise AcosError(f"Topic {number} needs a name.")
    if unknown := [key for key in entry if key not in _FIELDS]:
        raise AcosError(f"{name!r} has {unknown[0]!r}, but may have only {', '.join(_FIELDS)}.")
    words = entry.get("words") or [name]
    words = words.split(",") if isinstance(words, str) else words
    if not (isinstance(words, list) and all(isinstance(word, str) for word in words)):
        raise AcosError(f"The words of {name!r} must be a list, such as [price, cost].")
    hidden = _TRUTHS.get(str(entry.get("hidden") or "no").lower())
    if hidden is None:
        raise AcosError(f"In {name!r}, hidden must be true or false.")
    return Topic(name, words, hidden, entry.get("new_in"))


def add_topics(path: Path, topics: Sequence[Topic]) -> None:
    """At the file's end, so that the user's own order and comments stay."""
    text = _text_of(path) if path.exists() else _HEADING
    if not topics and path.exists():
        return
    indent = 0
    if listed := yaml.compose(text):
        indent = listed.start_mark.column
        if listed.flow_style:
            text, topics, indent = _HEADING, [*read_topics(path), *topics], 0
    entries = [{key: value for key, value in vars(t).items() if value} for t in topics]
    added = yaml.safe_dump(entries, allow_unicode=True, default_flow_style=None, sort_keys=False)
    lines = [" " * indent + line for line in added.splitlines() if entries]
    with replacing(path) as unfinished:
        unfinished.write_text("\n".join([text.rstrip(), "", *lines, ""]), "utf-8")
