"""Quads on a Doc, as plain values in `user_data` that survive spaCy's ways to copy and cut it."""

from .entries import EXTENSION, read_windows, text_length, write_windows
from .window import Window

__all__ = ["EXTENSION", "Window", "read_windows", "text_length", "write_windows"]
