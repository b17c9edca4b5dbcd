"""The recipe for the shipped weights."""
