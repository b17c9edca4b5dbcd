"""What was changed, left out or assumed in a window. Users read these in `doc._.acos_notes`."""

from typing import Literal, Required, TypedDict

NoteKind = Literal["normalized", "dropped", "truncated", "unplaced", "language", "gold"]


class Note(TypedDict, total=False):
    kind: Required[NoteKind]
    # normalized
    element: str
    before: str
    after: str
    # dropped
    generated: str
    # unplaced
    aspect: str | None
    category: str | None
    opinion: str | None
    sentiment: str | None
    # language: the ISO 639 code of a text that the model cannot read
    language: str
    # gold: the file and line that it came from
    origin: str
