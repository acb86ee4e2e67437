"""How long work says how far it has come."""

from collections.abc import Callable
from typing import TypeAlias

Report: TypeAlias = Callable[[float, float | None], None]  # work done, and in all where that is known


def unreported(done: float, total: float | None) -> None:
    """The `Report` of work that nobody watches."""


def stage(report: Report, start: float, end: float) -> Report:
    """The report of one stage, which takes from `start` to `end` of the whole."""
    return lambda done, total: report(start + (end - start) * done / (total or 1), 1)
