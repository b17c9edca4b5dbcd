"""Quads to target strings and back. A format is one file that registers one class."""

from . import gas_annotation, gas_extraction, nat, nat_reordered, paraphrase
from .protocol import Format, Terms, create_format, registry

__all__ = [
    "Format",
    "Terms",
    "create_format",
    "gas_annotation",
    "gas_extraction",
    "nat",
    "nat_reordered",
    "paraphrase",
    "registry",
]
