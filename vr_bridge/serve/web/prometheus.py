"""A server's figures in Prometheus' text format."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any, TypeAlias

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Metric, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector
from starlette.responses import Response

from vr_bridge import protocol
from vr_bridge.serve.metrics import BOUNDS
from vr_bridge.serve.station import Station

_Family: TypeAlias = tuple[str, str, str, Iterable[tuple[Any, ...]]]  # name, help, labels, and rows that end in a value


def scrape(station: Station) -> Response:
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_Figures(station))
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)


class _Figures(Collector):
    def __init__(self, station: Station) -> None:
        self._station = station

    def collect(self) -> Iterator[Metric]:
        metrics, monitors = self._station.metrics, [feed.monitor for feed in self._station.sources.feeds]
        roles = Counter(connection.caller.role for connection in self._station.clients.connections)
        reports = [monitor.report(number) for number, monitor in enumerate(monitors)]
        rates = [(report.number, stage.name, stage.fps) for report in reports for stage in report.stages]
        times = [(report.number, stage.name, stage.ms / 1000) for report in reports for stage in report.stages]
        counters: list[_Family] = [
            ("disconnections", "Connections that have ended, by close code.", "code", metrics.endings.items()),
            ("refusals", "HTTP requests and handshakes that were refused.", "status", metrics.refusals.items()),
            ("sent_bytes", "Bytes of messages that were handed to clients.", "", [(metrics.sent,)]),
        ]
        gauges: list[_Family] = [
            ("clients", "Connected clients.", "role", [(role, roles[role]) for role in sorted(protocol.EVERYONE)]),
            ("source_up", "Whether pictures come from a source.", "source", enumerate(not r.trouble for r in reports)),
            ("dancers", "Dancers in view.", "source", enumerate(report.dancers for report in reports)),
            ("faults", "Times that a stage has thrown.", "source", enumerate(each.faults for each in monitors)),
            ("stage_fps", "Frames a second through a stage.", "source stage", rates),
            ("stage_seconds", "Mean time that a frame spends in a stage.", "source stage", times),
        ]
        for kind, table in ((CounterMetricFamily, counters), (GaugeMetricFamily, gauges)):
            for name, about, labels, rows in table:
                family = kind(f"vr_bridge_{name}", about, labels=labels.split())
                for *values, number in rows:
                    family.add_metric([str(value) for value in values], number)
                yield family
        delays = HistogramMetricFamily("vr_bridge_delay_seconds", "From capture to the room.", labels=["source"])
        for source, histogram in metrics.delays.items():
            buckets = zip([*map(str, BOUNDS), "+Inf"], accumulate(histogram.counts), strict=True)
            delays.add_metric([str(source)], list(buckets), histogram.total)
        yield delays
