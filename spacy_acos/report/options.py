from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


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
    # The file of topics, which is read if it is there.
    topics: Path | None = None
    # Pairs of a column and a value.
    where: Sequence[tuple[str, str]] = ()
    corrections: Sequence[Path] = ()
