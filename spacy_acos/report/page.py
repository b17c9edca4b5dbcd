"""The page: its data, styles and scripts in one file that works offline."""

import json
from html import escape
from pathlib import Path

from .analysis import Analysis
from .page_data import page_data

_TEMPLATES = Path(__file__).parent / "templates"
_STYLES = ("page", "charts", "reviews", "print")
# They share one scope, and run in this order.
_SCRIPTS = (
    *("data", "format", "state", "selection", "elements", "marks"),
    *("header", "filters", "findings", "subjects", "categories", "groups", "chart", "trend"),
    *("reviews", "csv", "main"),
)


def render_page(analysis: Analysis, title: str) -> str:
    data = json.dumps(page_data(analysis, title), ensure_ascii=False, separators=(",", ":"))
    return _template("page.html").format(
        title=escape(title),
        style="\n".join(_template(f"{name}.css") for name in _STYLES),
        script="\n".join(_template(f"{name}.js") for name in _SCRIPTS),
        # With no "<", nothing in the data can end its script element.
        data=data.replace("<", "\\u003c"),
    )


def _template(name: str) -> str:
    return (_TEMPLATES / name).read_text("utf-8")
