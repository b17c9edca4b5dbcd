"""A quad's category in the `general` domain, guessed from its terms."""

from pathlib import Path

import numpy as np

from .encoder import read_arrays

# `python -m research.kinds` fits it.
KINDS_FILE = Path(__file__).with_name("kinds.npz")
KINDS = (
    "OVERALL", "QUALITY", "PERFORMANCE", "RELIABILITY", "EASE", "FEATURES", "DESIGN", "COMFORT",
    "CLEANLINESS", "PRICE", "BILLING", "SERVICE", "WAITING", "DELIVERY", "SAFETY", "LOCATION",
)  # fmt: skip


def guess_kinds(subjects: np.ndarray, phrases: np.ndarray) -> np.ndarray:
    """The chance of each kind, by a logistic regression on the two vectors of each quad."""
    fitted = read_arrays(KINDS_FILE)
    odds = np.exp(np.hstack([subjects, phrases]) @ fitted["weights"] + fitted["bias"])
    return odds / odds.sum(1, keepdims=True)
