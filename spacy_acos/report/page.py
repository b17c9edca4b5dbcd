"""The page: its data, styles and scripts in one file that works offline."""

import json
from html import escape
from pathlib import Path
from typing import Any

from .analysis import Analysis
from .page_data import page_data
from .summary import Json

_TEMPLATES = Path(__file__).parent / "templates"
_STYLES = ("page", "charts", "reviews", "print")
# They share one scope, and run in this order.
_SCRIPTS = (
    *("data", "format", "state", "search", "selection", "elements", "marks", "header", "filters"),
    *("findings", "latest", "subjects", "categories", "groups", "matrix", "chart", "trend"),
    *("reviews", "corrections", "csv", "main"),
)


def render_page(analysis: Analysis, summary: Json, title: str) -> bytes:
    # Each value becomes bytes on its own, since one emoji makes a string four times as large.
    data = _as_json(page_data(analysis, summary, title))
    before, after = (
        part.format(
            title=escape(title),
            style="\n".join(_template(f"{name}.css") for name in _STYLES),
            script="\n".join(_template(f"{name}.js") for name in _SCRIPTS),
        ).encode(errors="replace")
        for part in _template("page.html").split("{data}")
    )
    # With no "<", nothing in the data can end its script element.
    return before + data.replace(b"<", rb"\u003c") + after


def _as_json(value: Any) -> bytes:
    if isinstance(value, dict):
        return b"{%b}" % b",".join(b"%b:%b" % (_as_json(k), _as_json(v)) for k, v in value.items())
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def _template(name: str) -> str:
    return (_TEMPLATES / name).read_text("utf-8")
