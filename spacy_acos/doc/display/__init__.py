"""displaCy pictures of quads."""
