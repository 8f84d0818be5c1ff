"""Model-quality metrics whose partial results merge bit for bit.

>>> import tallymark
>>> here, there = tallymark.Regression(), tallymark.Regression()
>>> here.add([3.0, 1.0], [2.5, 2.0])
2
>>> there.add(4.0, 4.0)
1
>>> (here + there).compute()["mae"]
0.5

`evaluate` takes a whole table or dataset, and so do `tallymark.spark.evaluate` and
`tallymark.dask.evaluate`.
"""

from ._accumulators import Binary, Multiclass, PairedBinary, PairedRegression, Regression, compare
from ._containers import Sliced, Window, Windowed
from ._engine import version as __version__
from ._results import (
    CalibrationCurve,
    Change,
    ClassFigures,
    Comparison,
    Drift,
    Interval,
    PrecisionRecallCurve,
    Report,
    RocCurve,
)
from ._rows import RowsWarning
from ._state import Accumulator, State, from_bytes, load
from ._tables import evaluate

__all__ = [
    "Accumulator",
    "Binary",
    "CalibrationCurve",
    "Change",
    "ClassFigures",
    "Comparison",
    "Drift",
    "Interval",
    "Multiclass",
    "PairedBinary",
    "PairedRegression",
    "PrecisionRecallCurve",
    "Regression",
    "Report",
    "RocCurve",
    "RowsWarning",
    "Sliced",
    "State",
    "Window",
    "Windowed",
    "__version__",
    "compare",
    "evaluate",
    "from_bytes",
    "load",
]
