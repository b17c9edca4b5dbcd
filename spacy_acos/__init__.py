"""Aspect-category-opinion-sentiment quadruples for spaCy: `nlp.add_pipe("acos_generator")`."""

from .errors import AcosError, AcosWarning
from .pipeline import factory  # noqa: F401
from .quad import Quad

__all__ = ["AcosError", "AcosWarning", "Quad"]
