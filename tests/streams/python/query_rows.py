"""Items of queries, with ties, items that were not retrieved, and a null in each column."""

import numpy as np
import pandas as pd

NAMES = {"truth": "y", "prediction": "p", "query": "q"}
FLAGS = "--task ranking --query q --truth y --score p --k 2,5"
PLACED = {"weight": "w", "by": "k", "cluster": "u", "time": "t", "window": "1h"}
PLACED_FLAGS = f"{FLAGS} --weight w --by k --cluster u --time t --window 1h"


def _items():
    rng = np.random.default_rng(1)
    q = np.repeat(np.arange(80), rng.integers(2, 12, 80))
    seconds = 1714521600 + 200 * q + rng.integers(0, 900, len(q))
    rows = pd.DataFrame(
        {
            "q": pd.array(q),
            "y": rng.choice([0.0, 0.0, 1.0, 3.0], len(q)),
            "p": rng.choice([-np.inf, *np.arange(9) / 8], len(q)),
            "w": 1.5 + q % 3,
            "k": np.array(["a", "b"])[q % 2],
            "u": pd.array(q % 9),
            "t": pd.to_datetime(seconds, unit="s", utc=True),
        }
    )
    for query, column in enumerate("qypwut"):
        rows.loc[np.flatnonzero(q == query)[1], column] = None
    return rows


ITEMS = _items()


def parts(count):
    """The items, shuffled and cut."""
    rows = ITEMS.sample(frac=1, random_state=count).reset_index(drop=True)
    return [rows[place::count].reset_index(drop=True) for place in range(count)]
