from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    """What the user named. A column that is not named is looked for."""

    by: Sequence[str] = ()
    keep: Sequence[str] = ()
    id_column: str | None = None
    stars_column: str | None = None
    date_column: str | None = None
    date_format: str | None = None
    themes: bool = True
