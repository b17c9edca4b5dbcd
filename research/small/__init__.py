"""The recipe of the small model."""
