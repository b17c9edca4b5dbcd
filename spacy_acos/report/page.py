"""The report: results packed into one page, whose script does the counting."""

import json
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from typing import Any

from spacy.displacy.render import EntityRenderer

from ..char_quad import TERMS
from ..display.tone import tones
from ..errors import AcosError, AcosWarning
from ..files.results import ERROR
from ..files.tables import require_column
from ..files.writers import as_text
from .dates import AmbiguousDates, read_dates
from .grouping import aspect_key

_TEMPLATES = Path(__file__).parent / "templates"
# Styled by class, since displaCy's inline styles would take 500 bytes a term.
_MARK = '<mark class="{label}">{text}</mark>'
# A column with longer values is prose, by which nobody groups.
_LONGEST_GROUP = 80


class _Numbering(dict[str, int]):
    """Gives each distinct value a number, so that the page holds it once."""

    def __missing__(self, value: str) -> int:
        self[value] = len(self)
        return self[value]


class Report:
    def __init__(
        self, title: str, by: str | None, date_column: str | None, date_format: str | None
    ) -> None:
        self._title, self._by = title, by
        self._date_column, self._date_format = date_column, date_format
        self._renderer = EntityRenderer({"template": _MARK})
        self._names: dict[str, _Numbering] = defaultdict(_Numbering)
        self._quads: dict[str, list[int]] = defaultdict(list)
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self._columns: dict[str, dict[int, str]] = defaultdict(dict)
        self._reviews = self.bad_rows = 0

    def check(self, rows: Iterable[Mapping[str, Any]]) -> None:
        """Fail now on options that would fail at the end."""
        trial = Report(self._title, self._by, self._date_column, self._date_format)
        for row in rows:
            trial.add({**row, "domain": None, "quads": []})
        with warnings.catch_warnings(action="ignore", category=AcosWarning):
            trial.render()

    def add(self, record: Mapping[str, Any]) -> None:
        if record.get(ERROR):
            self.bad_rows += 1
            return
        for name, value in record.items():
            if name not in ("quads", ERROR):
                self._columns[name][self._reviews] = as_text(value).strip()[: _LONGEST_GROUP + 1]
        for quad in record["quads"]:
            aspect = " ".join(as_text(quad.get("aspect")).split())
            key = aspect and aspect_key(aspect)
            self._spellings[key][aspect.lower()] += 1
            values = {
                "category": as_text(quad.get("category")),
                "sentiment": as_text(quad.get("sentiment")),
                "aspect": key,
                "opinion": " ".join(as_text(quad.get("opinion")).lower().split()),
                "sentence": self._highlight(quad),
            }
            for name, value in values.items():
                self._quads[name].append(self._names[name][value])
            self._quads["review"].append(self._reviews)
            self._quads["score"].append(round(100 * (quad.get("score") or 1)))
        self._reviews += 1

    def _highlight(self, quad: Mapping[str, Any]) -> str:
        offset, reached, spans = quad.get("sent_start") or 0, 0, []
        terms = [name for name in TERMS if quad.get(name) and quad.get(f"{name}_end")]
        for name in sorted(terms, key=lambda name: quad[f"{name}_start"]):
            start, end = max(quad[f"{name}_start"] - offset, reached), quad[f"{name}_end"] - offset
            if start < end:
                spans.append({"start": start, "end": end, "label": name})
                reached = end
        html = self._renderer.render_ents(as_text(quad.get("sent")), spans, None)
        return html.partition(">")[2].removesuffix("</div>")

    def render(self) -> str:
        names = {name: list(numbering) for name, numbering in self._names.items()}
        names["aspect"] = [self._spellings[k].most_common(1)[0][0] for k in names.get("aspect", [])]
        by = self._by and require_column(self._by, self._columns)
        columns = {}
        for name, cells in self._columns.items():
            values = _Numbering()
            numbers = [values[cells.get(review, "")] for review in range(self._reviews)]
            if name == by or max(map(len, values)) <= _LONGEST_GROUP:
                columns[name] = {"values": list(values), "reviews": numbers}
        data = {
            "reviews": self._reviews,
            "badRows": self.bad_rows,
            "names": names,
            "tones": list(tones(names.get("sentiment", [])).values()),
            "quads": self._quads,
            "by": by,
            "notices": self._add_dates(columns),
            "columns": [{"name": name, **column} for name, column in columns.items()],
        }
        # With no "<", nothing in the data can end its script element.
        packed = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
        page, style, script = (
            (_TEMPLATES / f"report.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
        )
        return page.format(title=escape(self._title), style=style, script=script, data=packed)

    def _add_dates(self, columns: dict[str, dict[str, Any]]) -> list[str]:
        chosen = self._date_column and require_column(self._date_column, columns)
        notices = []
        for name in [chosen] if chosen else columns:
            values = columns[name]["values"]
            # Ids can look like Unix times and like 20240131.
            is_named = chosen or any(word in name.lower() for word in ("date", "time", "created"))
            if not is_named and all(value.isdigit() for value in values if value):
                continue
            try:
                dates = read_dates(name, values, self._date_format)
            except AmbiguousDates as error:
                if chosen:
                    raise
                notices.append(f"No trend is shown for one column. {error}")
                warnings.warn(notices[-1], AcosWarning, stacklevel=2)
                continue
            if dates:
                columns[name]["dates"] = [day and day.isoformat() for day in dates]
            elif chosen:
                example = next(filter(None, values), "")
                raise AcosError(f"The column {name!r} holds {example!r}. Pass its --date-format.")
        return notices
