"""Quads drawn by displaCy. It escapes a token's text but not labels, so the styles escape those."""

from collections.abc import Callable, Iterable, Iterator

from spacy.tokens import Doc
from spacy.util import is_in_jupyter

from ...errors import AcosError
from ..storage import Window, read_windows
from ..storage.window import uncovered
from .arcs import draw_arcs
from .spans import draw_spans
from .tone import Tones, tones

_Style = Callable[[str, Window, Tones], str]
_STYLES: dict[str, _Style] = {"span": draw_spans, "arc": draw_arcs}
_PAGE = (
    '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>Opinions</title>'
    '<meta name="viewport" content="width=device-width, initial-scale=1"></head>'
    '<body style="font: 16px system-ui, sans-serif; margin: 2rem">{}</body></html>'
)


def render(
    docs: Doc | Iterable[Doc],
    style: str = "span",
    *,
    page: bool = False,
    jupyter: bool | None = None,
) -> str | None:
    """Draw the quads of `docs` as labelled spans, or with `style="arc"` as arcs.

    Shows the picture in a notebook, and otherwise returns its HTML, as a whole page if `page` is
    true. `jupyter` overrides the detection of a notebook.
    """
    if style not in _STYLES:
        raise AcosError(f'style must be "span" or "arc", not {style!r}.')
    html = "".join(
        f'<div style="margin-bottom: 1em; overflow-wrap: anywhere">{picture}</div>'
        for doc in ([docs] if isinstance(docs, Doc) else docs)
        for picture in _pictures(doc, _STYLES[style])
    )
    if jupyter or (jupyter is None and not page and is_in_jupyter()):
        from IPython.display import HTML, display

        display(HTML(f'<span class="tex2jax_ignore">{html}</span>'))
        return None
    return _PAGE.format(html) if page else html


def _pictures(doc: Doc, draw: _Style) -> Iterator[str]:
    """One for each window, and for any text between them."""
    text, windows = doc.text, read_windows(doc)
    tone_of = tones({quad.sentiment for window in windows for quad in window.quads})
    windows += [Window(*chars) for chars in uncovered(text, windows)]
    for window in sorted(windows, key=lambda window: window.start):
        if text[window.start : window.end].strip():
            yield draw(text, window, tone_of)
