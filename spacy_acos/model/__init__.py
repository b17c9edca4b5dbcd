"""Passages in, scored quads out. Nothing here knows of spaCy or of training."""
