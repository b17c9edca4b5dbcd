"""From gold Docs to batches, losses and the optimiser's step."""
