"""The scenes and gestures on disk, kept in step with the room."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

from vr_bridge.errors import BridgeError, not_among
from vr_bridge.formats.scene import Scene, read_scene
from vr_bridge.formats.taught import Taught
from vr_bridge.learn.vocabulary import vocabulary
from vr_bridge.protocol import GestureInfo
from vr_bridge.room.director import Director
from vr_bridge.room.room import Room
from vr_bridge.store.files import Stamp, stamps, stamps_in
from vr_bridge.store.gestures import load_taught, taught_folder
from vr_bridge.store.home import home

SCENE_FILE = "scene.toml"


@cache
def _built_in() -> dict[str, Path]:
    return _scenes_in(Path(str(files("vr_bridge.scenes"))))


def _scenes_in(folder: Path) -> dict[str, Path]:
    paths = (stamp.path / SCENE_FILE for stamp in stamps_in(folder))
    return {_name(stamp.path): stamp.path for stamp in stamps(*paths)}


def _name(path: Path) -> str:
    """A scene is named after its file or its folder, in text that can go on the wire."""
    return (path.parent.name if path.name == SCENE_FILE else path.stem).encode(errors="replace").decode()


class SceneFiles:
    """Opens `scene`: the name of a built-in or a user's scene, or the path of a file or its folder.

    Raises `BridgeError` for a mistake in it. Once it is open, a mistake becomes a notice and the last good scene stays.
    """

    def __init__(self, scene: str, network: Path | None = None) -> None:
        self._network = network
        self._given: dict[str, Path] = {}
        if scene not in self._scenes() and (scene.endswith(".toml") or stamps(Path(scene, SCENE_FILE))):
            path = Path(scene) if scene.endswith(".toml") else Path(scene, SCENE_FILE)
            scene = _name(path.resolve() if path.name == SCENE_FILE else path)
            self._given[scene] = path
        self._gesture_stamps = stamps_in(taught_folder())
        self._scene_stamps: list[Stamp] = []
        self.taught = load_taught()
        gestures = self._gestures()
        self.director = Director(self._open, self._read(scene, gestures), gestures, sorted(self._scenes()))

    def refresh(self, room: Room, teach: Callable[[Sequence[Taught]], None]) -> None:
        """Take up whatever has changed on disk since the last call."""
        director, scenes = self.director, self._scenes()
        director.scenes = sorted(scenes)
        if (found := stamps_in(taught_folder())) != self._gesture_stamps:
            self._gesture_stamps = found
            self._scene_stamps = []  # the scene may name a gesture that has just come or gone
            try:
                self.taught = load_taught()
                teach(self.taught)
                director.gestures = self._gestures()
                room.notify("gestures", "")
            except BridgeError as error:
                room.notify("gestures", str(error))
        name = director.scene.name
        if name in scenes and (found := stamps(scenes[name])) != self._scene_stamps:
            self._scene_stamps = found
            try:
                director.scene = self._open(name)  # everybody stays in her state, so that saving does not stop a dance
                room.notify("scene", "")
            except BridgeError as error:
                room.notify("scene", f"{error} The last good scene stays.")

    def _scenes(self) -> dict[str, Path]:
        """A user's scene takes the place of a built-in one with the same name."""
        return _built_in() | _scenes_in(home() / "scenes") | self._given

    def _open(self, name: str) -> Scene:
        """Only by name, so that no client can make the server read a file of its choosing."""
        return self._read(name, self.director.gestures)

    def _read(self, name: str, gestures: Sequence[GestureInfo]) -> Scene:
        if name not in (scenes := self._scenes()):
            raise BridgeError(not_among("scene", name, scenes))
        return read_scene(scenes[name], name, gestures)

    def _gestures(self) -> list[GestureInfo]:
        return [GestureInfo(name, e.how, e.held) for name, e in vocabulary(self.taught, self._network).items()]
