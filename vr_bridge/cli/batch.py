"""Commands that take many files."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import typer

from vr_bridge.cli.terminal import remark
from vr_bridge.errors import BridgeError

Found = TypeVar("Found")


def each_file(files: Iterable[str], work: Callable[[Path], Found]) -> Iterator[tuple[str, Found]]:
    """Each file as it was typed, with its result. A bad one does not stop the others, but the command then fails."""
    failed = False
    for file in files:
        try:
            yield file, work(Path(file))
        except BridgeError as error:
            remark(f"Error: {error}" if Path(file).name in str(error) else f"Error: {file}: {error}")
            failed = True
    if failed:
        raise typer.Exit(1)
