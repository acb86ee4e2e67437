"""Limits on how often something may happen."""

import time
from collections import OrderedDict

REMEMBERED = 4096  # senders; the one who has been quiet for longest is forgotten first


class RateLimit:
    """Starts with `burst`, and earns `rate` a second back."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._left, self._then = burst, time.monotonic()

    def spend(self, count: int = 1) -> bool:
        """Whether there was enough. A negative count gives some back."""
        now = time.monotonic()
        self._left, self._then = min(self._left + (now - self._then) * self._rate, self._burst), now
        if enough := self._left >= count:
            self._left -= count
        return enough


class RateLimits:
    """One for each sender."""

    def __init__(self, rate: float, burst: float) -> None:
        self._terms = rate, burst
        self._senders: OrderedDict[str, RateLimit] = OrderedDict()

    def of(self, sender: str) -> RateLimit:
        self._senders.setdefault(sender, RateLimit(*self._terms))
        self._senders.move_to_end(sender)
        if len(self._senders) > REMEMBERED:
            self._senders.popitem(last=False)
        return self._senders[sender]
