"""Windows, normalising with offsets, and aligning terms."""
