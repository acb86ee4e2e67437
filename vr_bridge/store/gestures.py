"""The user's taught gestures, a file each."""

from pathlib import Path

from vr_bridge.errors import BridgeError, not_among
from vr_bridge.formats.taught import Taught, read_taught, write_taught
from vr_bridge.store.files import remove
from vr_bridge.store.home import home
from vr_bridge.store.ids import id_of, is_id

MOST_TAUGHT = 50  # each costs time at every frame


def taught_folder() -> Path:
    return home() / "gestures"


def load_taught() -> tuple[Taught, ...]:
    """In order of name."""
    try:
        return tuple(sorted(map(read_taught, _files()), key=lambda taught: taught.name))
    except BridgeError as error:
        raise BridgeError(f"{error} Delete that file to go on without its gesture.") from error


def find_taught(name: str) -> Taught:
    if not _is_taught(name):
        names = [taught.name for taught in load_taught()]
        raise BridgeError(not_among("taught gesture", name, names) if names else "No gesture has been taught yet.")
    return read_taught(_path(name))


def check_room(name: str, replace: bool) -> None:
    """Raise now, before she performs her examples, if the gesture could not be kept."""
    if _is_taught(name) and not replace:
        raise BridgeError(f"{name} is taught already. Add --replace, or choose another name.")
    if not _is_taught(name) and len(_files()) >= MOST_TAUGHT:
        raise BridgeError(f"{MOST_TAUGHT} gestures are taught already. Remove one with 'vr-bridge gestures remove'.")


def keep_taught(taught: Taught) -> None:
    """Takes the place of any gesture with the same name."""
    write_taught(_path(taught.name), taught)


def forget_taught(name: str) -> None:
    if not _is_taught(name):
        find_taught(name)  # says what there is instead
    remove(_path(name))


def _is_taught(name: str) -> bool:
    return _path(name) in _files()


def _files() -> list[Path]:
    return [path for path in taught_folder().glob("*.npz") if is_id(path.stem)]


def _path(name: str) -> Path:
    """A name may hold anything, and some file systems confuse names that differ only in case."""
    return taught_folder() / f"{id_of(name)}.npz"
