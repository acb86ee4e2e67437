"""The graders and the moves that are trained at the desk, and the labels that they learn."""

import re
from pathlib import Path

from vr_bridge.errors import BridgeError
from vr_bridge.store.database import transaction
from vr_bridge.store.home import home

_PREFIX = "grader "  # so that no name is one that Windows keeps for a device


def list_labels() -> list[str]:
    """Those that any take has, in order."""
    query = "SELECT DISTINCT json_extract(record, '$.label') AS label FROM attempts WHERE label != '' ORDER BY label"
    with transaction() as database:
        return [label for (label,) in database.execute(query)]


def check_label(label: str) -> None:
    if not label.isprintable():
        raise BridgeError("A label is one line of printable characters.")


def moves_path() -> Path:
    return home() / "moves.npz"


def check_grader_name(name: str) -> None:
    if not re.fullmatch(r"\w([\w -]{0,38}\w)?", name):
        raise BridgeError("A grader's name is 1 to 40 letters, digits, spaces and hyphens.")


def grader_path(name: str) -> Path:
    check_grader_name(name)
    return home() / "graders" / f"{_PREFIX}{name}.npz"


def grader_paths() -> dict[str, Path]:
    """By name, in order."""
    return {path.stem.removeprefix(_PREFIX): path for path in sorted(home().glob(f"graders/{_PREFIX}*.npz"))}
