"""Readers of labelled data, and the training corpus."""
