"""A collector for prometheus_client. docs/monitor/prometheus.md lists the families."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ._columns import text_of
from ._monitor import Monitor
from ._options import duration_text
from ._times import Duration

__all__ = ["Collector"]


class Collector:
    """Shows a monitor, as in `prometheus_client.REGISTRY.register(Collector(monitor))`.

    With a store it shows the rows of every writer, so any one worker may answer a scrape.
    """

    def __init__(
        self,
        monitor: Monitor,
        *,
        spans: Duration | Iterable[Duration] = (),
        delay: Duration = "0s",
        prefix: str = "tallymark",
        labels: Mapping[str, object] | None = None,
    ) -> None:
        """
        Args:
            spans: The spans to show, such as "5m" and "1h"; unless given, the window.
            delay: Shows the spans that ended this long ago, whose labels have had time to come.
            prefix: Starts each family's name. Collectors in one registry need different ones.
            labels: Labels that every series has.
        """
        try:
            from prometheus_client.core import Metric
        except ImportError as error:
            raise ImportError("it needs prometheus_client, from tallymark[prometheus]") from error
        if not isinstance(monitor, Monitor):
            raise TypeError(f"a Collector shows a Monitor, not {type(monitor)}")
        self._monitor, self._family = monitor, Metric
        spans = [spans] if isinstance(spans, Duration) else spans
        self._scraper = monitor._native.scraper(
            prefix,
            {name: text_of(value) for name, value in (labels or {}).items()},
            [duration_text(span, "spans") for span in spans],
            duration_text(delay, "delay"),
        )
        # Every scrape has this family, so a registry can tell that a prefix is taken.
        self._described = [Metric(f"{prefix}_rows", "", "counter")]

    def describe(self) -> list[Any]:
        """Without it, registering would collect, which counts as a scrape."""
        return self._described

    def collect(self) -> Iterator[Any]:
        """While the store is down, it gives what was last read, and `store_up` is 0."""
        for name, summary, kind, series in self._monitor._native.scrape(self._scraper):
            stem = name.removesuffix("_total") if kind == "counter" else name
            family = self._family(stem, summary, kind)
            for labels, value in series:
                family.add_sample(name, labels, value)
            yield family
