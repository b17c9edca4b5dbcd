"""Aspect-category-opinion-sentiment quadruples for spaCy: `nlp.add_pipe("acos_generator")`."""

from .display.render import render
from .errors import AcosError, AcosWarning
from .frames import to_dataframe
from .pipeline import factory  # noqa: F401
from .quad import Quad
from .report.from_docs import summarize_reviews

__all__ = ["AcosError", "AcosWarning", "Quad", "render", "summarize_reviews", "to_dataframe"]
