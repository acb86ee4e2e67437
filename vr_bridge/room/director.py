"""The scene as it is being played: its cooldowns, and which gestures are on. Each dancer has her own state in it."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from vr_bridge.errors import BridgeError, not_among
from vr_bridge.formats.scene import Scene
from vr_bridge.protocol import Gesture, GestureInfo, SceneInfo


class Director:
    """`read` gives a scene by name. A name that is not known raises `BridgeError`, and changes nothing."""

    def __init__(
        self, read: Callable[[str], Scene], scene: Scene, gestures: Sequence[GestureInfo], scenes: Sequence[str] = ()
    ) -> None:
        self.scene = scene
        self.gestures = list(gestures)
        self.scenes = list(scenes)
        self.listening = True  # to the gestures that were not switched by name, and to those not yet taught
        self.switched: dict[str, bool] = {}
        self._read = read
        self._ready_at: dict[tuple[str, str, str], float] = {}  # by dancer, state and gesture

    def info(self, state: str = "") -> SceneInfo:
        scene = self.scene
        gestures = [replace(gesture, on=self.is_on(gesture.name)) for gesture in self.gestures]
        return SceneInfo(
            scene.name, scene.title, scene.stage, state or scene.start, scene.states, gestures, self.scenes
        )

    def open(self, name: str) -> None:
        self.scene = self._read(name)
        self._ready_at.clear()

    def switch(self, on: bool, names: Sequence[str] | None) -> None:
        if names is None:
            self.listening, self.switched = on, {}
            return
        known = [gesture.name for gesture in self.gestures]
        for name in names:
            if name not in known:
                raise BridgeError(not_among("gesture", name, known))
        self.switched |= dict.fromkeys(names, on)

    def is_on(self, gesture: str) -> bool:
        return self.switched.get(gesture, self.listening)

    def is_held(self, gesture: str) -> bool:
        return any(each.held for each in self.gestures if each.name == gesture)

    def is_ready(self, gesture: Gesture, state: str) -> bool:
        """Whether a gesture that is bound in this state has cooled down. If it has, its cooldown starts again."""
        self._ready_at = {key: time for key, time in self._ready_at.items() if time > gesture.time}
        if ready := (key := (gesture.dancer, state, gesture.name)) not in self._ready_at:
            self._ready_at[key] = gesture.time + self.scene.states[state][gesture.name].cooldown
        return ready
