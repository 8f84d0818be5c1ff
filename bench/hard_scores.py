"""Seeded probabilities of the kinds that real models give, and that are hard to bin."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def _sigmoid(z: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-z)))


def _clustered(z: Floats, chance: Floats) -> Floats:
    """Most rows are within a hair of one of five levels, as a calibrator leaves them."""
    levels = np.array([0.02, 0.2, 0.45, 0.7, 0.95])[np.digitize(z, [-1.2, -0.4, 0.4, 1.2])]
    return np.where(chance < 0.9, levels + 1e-7 * z, _sigmoid(z))


# Each maps a normal variable, which is higher for positives, and a uniform one to a probability.
SHAPES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "smooth": lambda z, chance: _sigmoid(1.5 * z),
    "tied": lambda z, chance: np.where(chance < 0.3, 0.25, _sigmoid(1.5 * z)),
    "spiked": lambda z, chance: np.where(chance < 0.7, 0.3 + 1e-7 * z, _sigmoid(z)),
    "clustered": _clustered,
    "saturated": lambda z, chance: _sigmoid(12 * z).astype(np.float32).astype(np.float64),
}


def draw(shape: str, rows: int, seed: int, drift: float = 0) -> tuple[Floats, Floats]:
    """Labels and scores. `drift` moves the normal variable by that many standard deviations."""
    rng = np.random.default_rng(seed)
    labels = (rng.random(rows) < 0.5).astype(np.float64)
    z = rng.normal(drift - 0.75, 1, rows) + 1.5 * labels
    return labels, SHAPES[shape](z, rng.random(rows))
