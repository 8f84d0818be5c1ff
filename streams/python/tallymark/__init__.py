"""Model-quality metrics whose partial results merge bit for bit.

>>> import tallymark
>>> here, there = tallymark.Regression(), tallymark.Regression()
>>> here.add([3.0, 1.0], [2.5, 2.0])
2
>>> there.add(4.0, 4.0)
1
>>> (here + there).compute()["mae"]
0.5

To score a whole table or dataset, use `evaluate`. On a cluster, use `tallymark.spark.evaluate` or
`tallymark.dask.evaluate`.
"""

from ._accumulators import Binary, Multiclass, PairedBinary, PairedRegression, Regression
from ._accumulators import other_tasks as _other_tasks
from ._containers import LastRows, Sliced, Window, Windowed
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
from ._state import Accumulator, State, compare, compare_slices, from_bytes, load
from ._tables import evaluate
from ._warnings import RowsWarning

__all__ = [
    "Accumulator",
    "Binary",
    "CalibrationCurve",
    "Change",
    "ClassFigures",
    "Comparison",
    "Drift",
    "Interval",
    "LastRows",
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
    "compare_slices",
    "evaluate",
    "from_bytes",
    "load",
]

_classes = _other_tasks()
globals().update(_classes)
__all__ += sorted(_classes)
