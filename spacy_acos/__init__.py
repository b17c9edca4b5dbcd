"""Aspect-category-opinion-sentiment quadruples for spaCy: `nlp.add_pipe("acos_generator")`."""

from .doc.display.render import render
from .doc.frames import to_dataframe
from .doc.quad import Quad
from .errors import AcosError, AcosWarning
from .pipeline import factory  # noqa: F401
from .report.from_docs import summarize_reviews

__all__ = ["AcosError", "AcosWarning", "Quad", "render", "summarize_reviews", "to_dataframe"]
