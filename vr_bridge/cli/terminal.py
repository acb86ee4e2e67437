"""What commands print. Results go to standard output; remarks and progress go to standard error."""

import json
import logging
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """With whatever could steer a terminal spelled out, because names of files and gestures come from anywhere."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def program() -> str:
    """What was typed to run this. After `python3 run.py`, there is no `vr-bridge` to type."""
    return os.environ.get("VR_BRIDGE_PROGRAM", "vr-bridge")


def as_typed(advice: str) -> str:
    """With each command that it suggests, after a colon or in quotes, begun as this one was."""
    return re.sub(r"(: |['`])vr-bridge (?=[a-z]+[ '`.]|[a-z]+$)", lambda found: f"{found[1]}{program()} ", advice)


def show(text: str) -> None:
    """A line of the result, as plain text."""
    print(printable(text), flush=True)


def show_json(**fields: object) -> None:
    """A line of the result under `--json`."""
    print(json.dumps(fields, allow_nan=False), flush=True)


def remark(text: str) -> None:
    """A warning, or news of what is going on."""
    print(printable(text), file=sys.stderr, flush=True)


class _Remarks(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        remark(self.format(record))


WARNINGS = _Remarks()  # shows what the package logs as remarks
_UNDER_WAY: list[str] = []  # the task that is shown: two bars would draw over one another


@contextmanager
def progress(task: str) -> Iterator[Callable[[float, float | None], None]]:
    """Yields `report(done, total)`, where the total may be None.

    The bar appears at the first report, and goes when the work is done. With no terminal, the task is named once.
    A task within one that is shown shows nothing.
    """
    show_bar: Callable[[float, float | None], None] | None = None
    begun = False
    with ExitStack() as shown:

        def report(done: float, total: float | None) -> None:
            nonlocal begun, show_bar
            if not begun:
                if _UNDER_WAY:
                    return
                begun = True
                _UNDER_WAY.append(task)
                shown.callback(_UNDER_WAY.clear)
                if sys.stderr.isatty():
                    show_bar = shown.enter_context(_bar(task))
                else:
                    remark(f"{task}...")
            if show_bar:
                show_bar(done, total)
            if total is not None and done >= total:
                shown.close()

        yield report


@contextmanager
def _bar(task: str) -> Iterator[Callable[[float, float | None], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    with Progress(
        *(TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),  # lines then appear above the bar; a pipe must still get them
    ) as bar:
        line = bar.add_task(printable(task))
        yield lambda done, total: bar.update(line, completed=done, total=total)


def show_matrix(labels: list[str], matrix: list[list[int]]) -> None:
    width = max(map(len, labels))
    show("Confusion matrix: a row is what was done, and a column is what it was taken for.")
    show(" " * (width + 4) + "".join(f"{column + 1:4}" for column in range(len(labels))))
    for row, (label, counts) in enumerate(zip(labels, matrix, strict=True)):
        show(f"{row + 1:3} {label:{width}}" + "".join(f"{count or '.':>4}" for count in counts))
