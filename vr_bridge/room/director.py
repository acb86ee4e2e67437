"""The scene as it is being played: its state, its cooldowns, and which gestures are on."""

from collections.abc import Sequence

from msgspec.structs import replace

from vr_bridge.errors import BridgeError
from vr_bridge.formats.scene import NEXT_STATE, Scene, not_among
from vr_bridge.protocol import Command, Gesture, GestureInfo, SceneInfo


class Director:
    """Turns gestures into commands. A name that it does not know raises `BridgeError`, and changes nothing."""

    def __init__(self, scene: Scene, gestures: Sequence[GestureInfo], scenes: Sequence[str] = ()) -> None:
        self.scene = scene
        self.state = scene.start
        self.gestures = list(gestures)
        self.scenes = list(scenes)
        self._listening = True  # to the gestures that were not switched by name, and to those not yet taught
        self._switched: dict[str, bool] = {}
        self._ready_at: dict[tuple[str, str, str], float] = {}  # by dancer, state and gesture

    def info(self) -> SceneInfo:
        scene = self.scene
        gestures = [replace(gesture, on=self.is_on(gesture.name)) for gesture in self.gestures]
        return SceneInfo(scene.name, scene.title, scene.stage, self.state, scene.states, gestures, self.scenes)

    def open(self, scene: Scene) -> None:
        self.scene, self.state = scene, scene.start
        self._ready_at.clear()

    def revise(self, scene: Scene) -> None:
        """Take a new draft of the scene without leaving the state, so that saving a file does not stop a dance."""
        self.scene = scene
        if self.state not in scene.states:
            self.state = scene.start

    def set_state(self, state: str) -> None:
        if state not in self.scene.states:
            raise BridgeError(not_among("state", state, self.scene.states))
        self.state = state

    def switch(self, on: bool, names: Sequence[str] | None) -> None:
        if names is None:
            self._listening, self._switched = on, {}
            return
        known = [gesture.name for gesture in self.gestures]
        for name in names:
            if name not in known:
                raise BridgeError(not_among("gesture", name, known))
        self._switched |= dict.fromkeys(names, on)

    def is_on(self, gesture: str) -> bool:
        return self._switched.get(gesture, self._listening)

    def command(self, gesture: Gesture) -> Command | None:
        """The command that a gesture gives now, if any. It may change the state."""
        binding = self.scene.states[self.state].get(gesture.name)
        self._ready_at = {key: time for key, time in self._ready_at.items() if time > gesture.time}
        key = gesture.dancer, self.state, gesture.name
        if binding is None or key in self._ready_at:
            return None
        self._ready_at[key] = gesture.time + binding.cooldown
        self.state = NEXT_STATE.get(binding.command, self.state)
        return Command(
            time=gesture.time, dancer=gesture.dancer, name=binding.command, args=binding.args, gesture=gesture.name
        )
