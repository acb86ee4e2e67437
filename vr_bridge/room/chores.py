"""The work that the room hands to others, since it may neither wait nor touch the disk."""

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, TypeVar

Outcome = TypeVar("Outcome")
Failed: TypeAlias = Callable[[str], object]


def ignore(_: object) -> None:
    """For an outcome or a failure that nobody needs."""


class Chore(NamedTuple):
    """Whoever runs `job` then calls, on the room's thread, `then` with its outcome or `failed` with the reason."""

    job: Callable[[], Any]
    then: Callable[[Any], object]
    failed: Failed


class Chores:
    """`disk` is run in order on one thread, and `slow` in another process. `trouble` hears of unclaimed failures."""

    def __init__(self, trouble: Failed) -> None:
        self.disk: deque[Chore] = deque()
        self.slow: deque[Chore] = deque()
        self.trouble = trouble
        self.running = False  # whether anybody is doing the chores

    def on_disk(
        self, job: Callable[[], Outcome], then: Callable[[Outcome], object] = ignore, failed: Failed | None = None
    ) -> None:
        self.disk.append(Chore(job, then, failed or self.trouble))

    def in_worker(self, job: Callable[[], Outcome], then: Callable[[Outcome], object], failed: Failed) -> None:
        """The job must survive pickling."""
        self.slow.append(Chore(job, then, failed))
