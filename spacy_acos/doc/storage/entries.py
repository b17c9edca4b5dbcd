"""The entries of `doc.user_data`.

Their keys are shaped like those of Token extensions, whose offsets `as_doc` and `from_docs` keep
right. All windows share one entry, since `as_doc` copies every entry into every slice.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any
from zlib import crc32

from spacy.tokens import Doc

from ...errors import check_version
from .migrations import from_version_1, from_version_2
from .placing import place_windows
from .snapshot import FORMAT_VERSION, Snapshot, plain_snapshot
from .window import Window

EXTENSION = "acos_window"
# It stands where version 1 looked for windows, so that such a release refuses the Doc.
_HEADER = ("._.", EXTENSION, 0, None)


def text_length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0


def write_windows(doc: Doc, windows: Iterable[Window]) -> None:
    """Replaces whatever is stored on `doc` with `windows`."""
    _replace(doc, _new_entries(doc, plain_snapshot(doc.text, windows)))


def read_windows(doc: Doc) -> list[Window]:
    """The windows on `doc`'s text, in its order. Quads keep the order they were given in."""
    if not (entries := _entries(doc)):
        return []
    text, snapshots, old = doc.text, [], {}
    for key, stored in entries.items():
        _check_version(stored)
        if stored["version"] == 1:
            old[key] = stored
        elif "windows" in stored:
            snapshots.append(Snapshot(key[2], from_version_2(stored)))
    last = [from_version_1(doc, text, old)] if old else []
    if last and not snapshots and last[0].is_whole_in(text):
        snapshots, last = last, []
    windows = place_windows(text, snapshots, last)
    is_old = any(stored["version"] < FORMAT_VERSION for stored in entries.values())
    if is_old or not all(snapshot.is_whole_in(text) for snapshot in snapshots):
        # From now on, the Doc holds only its own windows. Another Doc may share the old dict.
        others = {key: value for key, value in doc.user_data.items() if not _is_ours(key)}
        doc.user_data = others | _new_entries(doc, plain_snapshot(text, windows))
    return windows


def watch(doc: Doc) -> Callable[[Doc], bool]:
    """A test, in constant time, of whether the Doc still holds what it holds now."""
    key, stored = next(iter(_entries(doc).items()), ("", None))
    return lambda doc: stored is not None and doc.user_data.get(key) is stored


def read_spans_keys(doc: Doc) -> list[str]:
    """The span groups that show the Doc's quads. A joined Doc has those of each part."""
    return sorted({key for x in _entries(doc).values() for key in x.get("spans_keys", ())})


def write_spans_keys(doc: Doc, keys: list[str]) -> None:
    if len(doc):
        doc.user_data[_HEADER] = {"version": FORMAT_VERSION, "spans_keys": keys}  # type: ignore[index]


def get_plain(doc: Doc) -> dict[str, Any]:
    """For `to_json`. As a Span's value, it would only load where it starts and ends on tokens."""
    return plain_snapshot(doc.text, read_windows(doc))


def set_plain(doc: Doc, plain: Mapping[str, Any]) -> None:
    _check_version(plain)
    _replace(doc, _new_entries(doc, dict(from_version_2(plain))))


def _check_version(stored: Mapping[str, Any]) -> None:
    check_version(stored["version"], FORMAT_VERSION, "This Doc's quad storage")


def _new_entries(doc: Doc, plain: dict[str, Any]) -> dict[Any, Any]:
    if not plain["windows"]:
        return {}
    # Joining may move the entries of two Docs to one offset, where one name would lose one.
    entries = {("._.", f"{EXTENSION}:{crc32(repr(plain).encode()):x}", 0, None): plain}
    if len(doc):  # from_json needs a token to put it on.
        entries[_HEADER] = {"version": FORMAT_VERSION, "spans_keys": read_spans_keys(doc)}
    return entries


def _replace(doc: Doc, entries: dict[Any, Any]) -> None:
    for key in list(filter(_is_ours, doc.user_data)):
        del doc.user_data[key]
    doc.user_data.update(entries)


def _entries(doc: Doc) -> dict[Any, Any]:
    return {key: value for key, value in doc.user_data.items() if _is_ours(key) and value}


def _is_ours(key: Any) -> bool:
    is_extension = isinstance(key, tuple) and len(key) == 4 and key[0] == "._."
    return is_extension and key[1].partition(":")[0] == EXTENSION
