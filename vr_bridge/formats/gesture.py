"""The files in `gestures/`: how to do a gesture, and its motion as key poses with ranges of variation.

Distances are metres on the standard figure and angles are degrees. A vector is [out, up, forward], where "out" is
away from the body's midline on the side that the limb belongs to, or on the working side for the whole body.
"""

import tomllib
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from typing import Literal, TypeAlias

import msgspec

from vr_bridge.errors import BridgeError

# A number, a range ("0.2..0.5"), a name from the style's `vary`, or a sum of products of those: "high - 0.5*reach".
Amount: TypeAlias = float | str
Vector: TypeAlias = tuple[Amount, Amount, Amount]


class Key(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A pose to reach. What it leaves out stays as it was."""

    seconds: Amount
    hand: Vector | None = None  # the wrist, from midway between the shoulders, turning with the chest
    other_hand: Vector | None = None
    arm: tuple[Vector, Vector] | None = None  # instead of `hand`: the ways that the upper arm and the forearm point
    other_arm: tuple[Vector, Vector] | None = None
    foot: Vector | None = None  # the ankle, from where it stands; a foot that is down and still is planted
    other_foot: Vector | None = None
    hips: Vector | None = None  # from where they are when she stands
    trunk: Vector | None = None  # lean forward, tilt outward, and twist that brings the working shoulder forward
    travel: Vector | None = None  # a further way across the floor: out, a turn toward the working side, forward
    fly: bool = False  # she is in the air until this key


class Style(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One way to do a movement: `lead`, then `core` as often as `repeats` says, then `tail`, then back to rest."""

    name: str
    core: tuple[Key, ...]
    lead: tuple[Key, ...] = ()
    tail: tuple[Key, ...] = ()
    repeats: tuple[int, int] = (1, 1)
    side: Literal["left", "right", "either", "both"] = "either"
    together: bool = False  # the other arm does as the working one does
    vary: dict[str, Amount] = {}  # drawn once for each take


class Movement(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    how: str
    styles: tuple[Style, ...] = msgspec.field(default=(), name="style")  # the first is the one demonstrated
    held: bool = False
    mirror_of: str | None = None  # the styles are those of this gesture, on the other side


@cache
def built_in() -> dict[str, Movement]:
    """The thirteen built-in gestures by name."""
    return _read_folder(resources.files("vr_bridge.gestures"))


@cache
def everyday() -> dict[str, Movement]:
    """Kinds of movement that are no gesture, by name."""
    return _read_folder(resources.files("vr_bridge.gestures") / "everyday")


def read_movement(file: Traversable) -> Movement:
    try:
        return msgspec.convert(tomllib.loads(file.read_text("utf-8-sig")), Movement)
    except (ValueError, RecursionError) as error:
        raise BridgeError(f"{file} does not describe a movement: {error}.") from error


def _read_folder(folder: Traversable) -> dict[str, Movement]:
    files = sorted((file for file in folder.iterdir() if file.name.endswith(".toml")), key=lambda file: file.name)
    movements = {file.name.removesuffix(".toml"): read_movement(file) for file in files}
    for name, movement in movements.items():
        if movement.mirror_of:
            other = {"left": "right", "right": "left"}
            styles = movements[movement.mirror_of].styles
            mirrored = tuple(msgspec.structs.replace(style, side=other.get(style.side, style.side)) for style in styles)
            movements[name] = msgspec.structs.replace(movement, styles=mirrored)
    return movements
