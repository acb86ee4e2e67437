"""Scene files: a stage, and for each state the commands that gestures give."""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args

import msgspec

from vr_bridge.errors import BridgeError, not_among
from vr_bridge.protocol import Binding, GestureInfo, Stage, View

VERSION = 1
MAX_BYTES = 64_000
STATES = ("menu", "dancing", "paused", "lesson", "result")
NEXT_STATE = {"menu": "menu", "dance": "dancing", "pause": "paused"}  # by command
LESSON_COMMANDS = ("next_lesson", "previous_lesson", "next_section", "loop", "slower", "faster", "replay", "clap_along")
ARGUMENTS: dict[str, list[str]] = {
    "change_view": ["view"],
    "zoom_in": ["factor"],
    "zoom_out": ["factor"],
    "reset": [],
    **{command: [] for command in (*NEXT_STATE, *LESSON_COMMANDS)},
}

Table = TypeVar("Table", bound=msgspec.Struct)


@dataclass(frozen=True)
class Scene:
    name: str
    title: str
    stage: Stage
    start: str
    states: dict[str, dict[str, Binding]]  # by state, then by gesture
    commands: frozenset[str] = frozenset()  # its own, which the server only passes on


class _File(msgspec.Struct):
    states: dict[str, Any]
    version: int = VERSION
    title: str = ""
    start: str = ""
    commands: list[str] = []
    stage: dict[str, Any] = {}


class _Mistake(Exception):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{key}: {problem}" if key else problem)


def read_scene(path: Path, name: str, gestures: Collection[GestureInfo]) -> Scene:
    """Raises `BridgeError` with the file, the key and the nearest valid name."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise _Mistake("", f"A scene file may have at most {MAX_BYTES:,} bytes.")
        return _scene(tomllib.loads(data.decode("utf-8-sig")), name, {g.name: g.held for g in gestures})
    except OSError as error:
        raise BridgeError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise BridgeError(f"{path}: Save it as UTF-8 text.") from error
    except (ValueError, RecursionError) as error:
        raise BridgeError(f"{path}: This is not valid TOML: {error}.") from error
    except _Mistake as mistake:
        raise BridgeError(f"{path}: {mistake}") from mistake


def _scene(document: dict[str, Any], name: str, held: Mapping[str, bool]) -> Scene:
    if (version := document.get("version", VERSION)) != VERSION:
        raise _Mistake("version", f"This vr-bridge reads version {VERSION}, and not {version!r}.")
    file = _table("", document, _File)
    if not file.states:
        raise _Mistake("states", "A scene needs a state, such as [states.menu].")
    states: dict[str, dict[str, Binding]] = {}
    for state, bindings in file.states.items():
        _choose(f"states.{state}", "state", state, STATES)
        if not isinstance(bindings, dict):
            raise _Mistake(f"states.{state}", f"Expected a table, such as [states.{state}].")
        states[state] = {}
        for gesture, entry in bindings.items():
            key = f"states.{state}.{gesture}"
            _choose(key, "gesture", gesture, held)
            if state == "dancing" and not held[gesture]:
                poses = ", ".join(other for other in held if held[other])
                raise _Mistake(key, f"Dance is full of movements, so only a held pose can command here: {poses}.")
            states[state][gesture] = _binding(key, entry, file)
    start = file.start or next(state for state in STATES if state in states)
    _choose("start", "state", start, states)
    return Scene(name, file.title or name, _stage(file.stage), start, states, _own(file))


def _own(file: _File) -> frozenset[str]:
    """A client may have a `loop` or a `replay` of its own, which then takes the place of the lesson's."""
    return frozenset(name for name in file.commands if name not in ARGUMENTS or name in LESSON_COMMANDS)


def _binding(key: str, entry: object, file: _File) -> Binding:
    binding = _table(key, {"command": entry} if isinstance(entry, str) else entry, Binding)
    if not 0 <= binding.cooldown <= 3600:
        raise _Mistake(f"{key}.cooldown", "Expected 0 to 3600 seconds.")
    if binding.command not in (known := [*ARGUMENTS, *file.commands]):
        refusal = not_among("command", binding.command, known)
        raise _Mistake(f"{key}.command", f"{refusal} List commands of your own at the top: commands = [...]")
    if binding.command not in _own(file):
        _check_built_in(key, binding, file.states)
    for argument, value in binding.args.items():
        if isinstance(value, int) and abs(value) >= 2**63:
            raise _Mistake(f"{key}.args.{argument}", "The number is too large.")
    return binding


def _check_built_in(key: str, binding: Binding, states: Collection[str]) -> None:
    if (state := NEXT_STATE.get(binding.command)) and state not in states:
        raise _Mistake(f"{key}.command", f"{binding.command!r} needs a table [states.{state}].")
    for argument, value in binding.args.items():
        where = f"{key}.args.{argument}"
        _choose(where, "argument", argument, ARGUMENTS[binding.command])
        if argument == "view":
            _choose(where, "view", str(value), get_args(View))
        elif isinstance(value, str) or not 1 < value <= 4:
            raise _Mistake(where, "Expected a number above 1, up to 4.")


def _stage(entry: dict[str, Any]) -> Stage:
    if "view" in entry:
        _choose("stage.view", "view", str(entry["view"]), get_args(View))
    stage = _table("stage", entry, Stage)
    for key in ("backdrop", "floor", "accent"):
        if not re.fullmatch("#[0-9a-fA-F]{6}", getattr(stage, key)):
            raise _Mistake(f"stage.{key}", 'Expected a colour such as "#ff7a59".')
    return stage


def _table(key: str, entry: object, kind: type[Table]) -> Table:
    for field in entry if isinstance(entry, dict) else ():
        _choose(f"{key}.{field}".lstrip("."), "key", field, kind.__struct_fields__)
    try:
        return msgspec.convert(entry, kind)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$")
        raise _Mistake((key + place.rstrip("`")).lstrip("."), f"{problem}.") from error


def _choose(key: str, kind: str, name: str, names: Collection[str]) -> None:
    if name not in names:
        raise _Mistake(key, not_among(kind, name, names))
