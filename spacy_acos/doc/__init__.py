"""The Quad, its storage on a Doc, and its pictures and data frames."""
