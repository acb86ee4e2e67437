"""What the stores do alike with their files."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Stamp(NamedTuple):
    """Changes when a file does. Looking at it, unlike a watcher, survives editors that save by renaming."""

    path: Path
    modified: int  # ns since 1970
    size: int


def stamps(*paths: Path) -> list[Stamp]:
    """Of those that are there."""
    found = []
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            found.append(Stamp(path, status.st_mtime_ns, status.st_size))
    return found


def stamps_in(folder: Path) -> list[Stamp]:
    """Of all that it holds, in order; none if there is no such folder."""
    try:
        return stamps(*sorted(folder.iterdir()))
    except OSError:
        return []
