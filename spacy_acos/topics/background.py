"""What reviews of any field say. `research/categories_background.py` makes the file."""

from functools import cache
from pathlib import Path

import numpy as np

FILE = Path(__file__).with_name("background.npz")
# An opinion's kind is its category in the `general` domain.
KINDS = (
    "OVERALL", "QUALITY", "PERFORMANCE", "RELIABILITY", "EASE", "FEATURES", "DESIGN", "COMFORT",
    "CLEANLINESS", "PRICE", "BILLING", "SERVICE", "WAITING", "DELIVERY", "SAFETY", "LOCATION",
)  # fmt: skip
OVERALL = KINDS.index("OVERALL")
_NEIGHBOURS = 3


@cache
def arrays() -> dict[str, np.ndarray]:
    with np.load(FILE) as stored:
        return {name: array.astype(np.float32) for name, array in stored.items()}


def guess_kinds(subjects: np.ndarray, phrases: np.ndarray) -> np.ndarray:
    """The chance of each kind, by a logistic regression on the two vectors of each quad."""
    weights, bias = arrays()["kind_weights"], arrays()["kind_bias"]
    odds = np.exp(np.hstack([subjects, phrases]) @ weights + bias)
    return odds / odds.sum(1, keepdims=True)


def nearness_to_aspects(vectors: np.ndarray) -> np.ndarray:
    return _nearness(vectors, arrays()["aspects"])


def nearness_to_quads(vectors: np.ndarray) -> np.ndarray:
    return _nearness(vectors, arrays()["quads"])


def _nearness(vectors: np.ndarray, common: np.ndarray) -> np.ndarray:
    return np.partition(vectors @ common.T, -_NEIGHBOURS)[:, -_NEIGHBOURS:].mean(1)
