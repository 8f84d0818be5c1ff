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
`tallymark.dask.evaluate`. To watch a model in a service, use `Monitor`.
"""

from . import prometheus
from . import torch as torch  # not in __all__, where it would hide PyTorch
from ._accumulators import (
    Binary,
    BinaryWithEstimate,
    EstimatedBinary,
    Multiclass,
    Multilabel,
    MultioutputRegression,
    PairedBinary,
    PairedRegression,
    Quantiles,
    Regression,
)
from ._containers import LastRows, Sliced, Window, Windowed
from ._engine import StoreError
from ._engine import version as __version__
from ._history import History, MonitorWindow, roll_up
from ._hooks import Alert
from ._monitor import Monitor, StoreStatus
from ._ranking import Ranking
from ._results import (
    CalibrationCurve,
    Change,
    ClassFigures,
    Comparison,
    Drift,
    Figures,
    Interval,
    JoinCounts,
    JoinSide,
    PrecisionRecallCurve,
    Report,
    RocCurve,
)
from ._score import score
from ._scorer import Scorer, scorer
from ._slices import Explanation, Gap, GapEnd, Gaps, SliceChange, compare_html, explain_change, gaps
from ._state import Accumulator, State, compare, compare_slices, from_bytes, load
from ._store import add_to_store, monitor_names, read_monitor
from ._tables import evaluate
from ._warnings import RowsWarning

__all__ = [
    "Accumulator",
    "Alert",
    "Binary",
    "BinaryWithEstimate",
    "CalibrationCurve",
    "Change",
    "ClassFigures",
    "Comparison",
    "Drift",
    "EstimatedBinary",
    "Explanation",
    "Figures",
    "Gap",
    "GapEnd",
    "Gaps",
    "History",
    "Interval",
    "JoinCounts",
    "JoinSide",
    "LastRows",
    "Monitor",
    "MonitorWindow",
    "Multiclass",
    "Multilabel",
    "MultioutputRegression",
    "PairedBinary",
    "PairedRegression",
    "PrecisionRecallCurve",
    "Quantiles",
    "Ranking",
    "Regression",
    "Report",
    "RocCurve",
    "RowsWarning",
    "Scorer",
    "SliceChange",
    "Sliced",
    "State",
    "StoreError",
    "StoreStatus",
    "Window",
    "Windowed",
    "__version__",
    "add_to_store",
    "compare",
    "compare_html",
    "compare_slices",
    "evaluate",
    "explain_change",
    "from_bytes",
    "gaps",
    "load",
    "monitor_names",
    "prometheus",
    "read_monitor",
    "roll_up",
    "score",
    "scorer",
]
