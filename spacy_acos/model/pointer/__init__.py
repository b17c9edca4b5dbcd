"""A small decoder on T5's encoder, which points at the terms in place of writing them."""
