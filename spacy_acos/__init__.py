"""Aspect-category-opinion-sentiment quadruples for spaCy: `nlp.add_pipe("acos_generator")`."""

from .doc.display.render import render
from .doc.frames import to_dataframe
from .doc.quad import Quad, QuadDict
from .errors import AcosError, AcosWarning
from .pipeline import factory  # noqa: F401
from .pipeline.mentions import Answer
from .report.from_docs import summarize_reviews

__version__ = "0.2.0"
__all__ = [
    "AcosError",
    "AcosWarning",
    "Answer",
    "Quad",
    "QuadDict",
    "render",
    "summarize_reviews",
    "to_dataframe",
]
