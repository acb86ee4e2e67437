"""What a server counts. `web/prometheus.py` reports it."""

from bisect import bisect_left
from collections import Counter, defaultdict

BOUNDS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)  # s


class Histogram:
    def __init__(self) -> None:
        self.counts = [0] * (len(BOUNDS) + 1)  # up to each bound, and last beyond them all
        self.total = 0.0

    def observe(self, seconds: float) -> None:
        self.counts[bisect_left(BOUNDS, seconds)] += 1
        self.total += seconds


class Metrics:
    """Belongs to the room's loop. Prometheus' own counters would take a lock at every frame."""

    def __init__(self) -> None:
        self.endings: Counter[int] = Counter()  # by close code
        self.refusals: Counter[int] = Counter()  # by HTTP status
        self.sent = 0  # bytes
        self.delays: defaultdict[int, Histogram] = defaultdict(Histogram)  # from capture to the room, by source
