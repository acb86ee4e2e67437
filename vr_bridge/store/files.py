"""What the stores do alike with their files."""

import itertools
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from vr_bridge.errors import BridgeError
from vr_bridge.formats.atomic import replacing

_LARGEST_JSON = 2**22  # characters

Shape = TypeVar("Shape")


class _Versioned(msgspec.Struct):
    version: int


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


def read_json(path: Path, shape: type[Shape], version: int, advice: str) -> Shape:
    """A file whose `version` is this one or older. `advice` says what to do about one that is damaged."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(_LARGEST_JSON)
        if msgspec.json.decode(text, type=_Versioned).version > version:
            raise BridgeError(f"{path} was written by a newer vr-bridge. Update vr-bridge to use it.")
        return msgspec.json.decode(text, type=shape)
    except OSError as error:
        raise BridgeError(f"Cannot read {path}: {error.strerror}.") from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BridgeError(f"{path} is damaged: {error}. {advice}") from error


def write_json(path: Path, content: object) -> None:
    write_private(path, msgspec.json.format(msgspec.json.encode(content)) + b"\n")


def write_private(path: Path, data: bytes) -> None:
    """For its owner's eyes only."""
    with replacing(path) as draft:
        with suppress(PermissionError):  # not every file system has owners
            draft.chmod(0o600)
        draft.write_bytes(data)


def remove(path: Path) -> None:
    try:
        path.unlink()
    except OSError as error:
        raise BridgeError(f"Cannot remove {path}: {error.strerror}.") from error


def free_name(stem: str, taken: Collection[str]) -> str:
    """The stem, or it and a number: a file's name that no system confuses with a `taken` one, or keeps for a device."""
    used = {name.casefold() for name in taken}
    if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem.casefold()):
        used.add(stem.casefold())
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name.casefold() not in used)
