"""Runs a graph network on the ticks, and turns its probabilities into one event for each gesture."""

from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from vr_bridge.body.arrays import Floats
from vr_bridge.body.stream import Gesture, Hold, Side
from vr_bridge.errors import BridgeError
from vr_bridge.models.limited import LimitedNetwork
from vr_bridge.models.network import Network
from vr_bridge.recognize.features import CHANNELS, NODES, RATE

VERSION = 1
HOLD_TICKS = round(RATE)  # a second
_HOLD_SHOWS = 3  # ticks; a pose that she only passes through shows no progress
_RELEASE = 0.25  # a gesture is over when its probability has been under this
_RELEASE_TICKS = 3


class Class(msgspec.Struct, frozen=True):
    name: str
    threshold: float
    held: bool = False
    sided: bool = False
    part: str = "body"  # one part of her makes one movement at a time


class Classes(msgspec.Struct, frozen=True):
    """What a network's outputs mean. It travels inside the ONNX file."""

    classes: tuple[Class, ...]
    version: int = VERSION

    def notes(self) -> dict[str, str]:
        return {"gestures": msgspec.json.encode(self).decode()}

    @classmethod
    def of(cls, network: Network) -> "Classes":
        return msgspec.json.decode(network.notes.get("gestures", ""), type=cls)


def open_network(path: Path) -> Network:
    """A network that `train gestures` made. It is tried once, so that a fault is not first found live."""
    network = LimitedNetwork.open(path)
    try:
        version = Classes.of(network).version
    except msgspec.DecodeError as error:
        raise BridgeError(f"{path} is not a gesture network. 'vr-bridge train gestures' makes one.") from error
    if version != VERSION:
        raise BridgeError(f"{path} is a version {version} gesture network. Train it again with this vr-bridge.")
    try:
        Spotter(network).step(0.0, np.zeros((NODES, CHANNELS), np.float32))
    except (BridgeError, ValueError, LookupError, TypeError, MemoryError) as error:
        raise BridgeError(f"{path} is damaged. Make it again with 'vr-bridge train gestures'.") from error
    return network


@dataclass
class HoldTimer:
    """Counts how long one pose has been held. A tick of doubt sets it back, but does not start it again."""

    name: str
    _ticks: int = 0
    _fired: bool = False
    _seen: tuple[float, Side] = (0.0, "both")  # the confidence and the side when she last held it

    def step(self, time: float, holding: bool, confidence: float, side: Side) -> list[Gesture | Hold]:
        before, self._seen = self._ticks, (confidence, side) if holding else self._seen
        self._ticks = min(before + 1, HOLD_TICKS) if holding else max(before - 3, 0)
        if self._fired:
            self._fired = self._ticks > 0
            return []
        if self._ticks == HOLD_TICKS:
            return self.finish(time)
        if self._ticks >= _HOLD_SHOWS:
            return [Hold(time, self.name, self._ticks / HOLD_TICKS)]
        return [Hold(time, self.name, 0.0)] if before >= _HOLD_SHOWS else []

    def finish(self, time: float) -> list[Gesture | Hold]:
        """Count the pose as held if more than half of its time has run."""
        if self._fired or self._ticks <= HOLD_TICKS / 2:
            return []
        self._fired = True
        return [Hold(time, self.name, 1.0), Gesture(time, self.name, *self._seen)]

    def let_go(self, time: float) -> list[Gesture | Hold]:
        showing = self._ticks >= _HOLD_SHOWS and not self._fired
        self._ticks, self._fired = 0, False
        return [Hold(time, self.name, 0.0)] if showing else []


class Spotter:
    """One network's view of one dancer."""

    def __init__(self, network: Network, held_only: bool = False) -> None:
        self._network = network
        self._classes = Classes.of(network).classes
        self.timers = {index: HoldTimer(each.name) for index, each in enumerate(self._classes) if each.held}
        self._movements = [] if held_only else [index for index, each in enumerate(self._classes) if not each.held]
        self._memory = np.zeros((1, int(network.shapes[1][1])), np.float32)
        self._fresh = np.ones(1, np.float32)
        self._before = [0.0] * len(self._classes)
        self._latched: dict[int, int] = {}  # movements that have fired, and for how many ticks they have been over

    def step(self, time: float, features: Floats, holds: bool = True) -> list[Gesture | Hold]:
        """Take one tick's features [NODES, CHANNELS]. Without `holds`, time stands still for held poses."""
        scores, self._memory = self._network(features[None], self._memory, self._fresh)
        self._fresh[0] = 0
        now, left = scores.tolist()
        events: list[Gesture | Hold] = []
        for index, timer in self.timers.items() if holds else ():
            holding = now[index] >= self._classes[index].threshold
            events += timer.step(time, holding, now[index], self._side(index, left))
        over = {index: (ticks + 1) * (now[index] < _RELEASE) for index, ticks in self._latched.items()}
        self._latched = {index: ticks for index, ticks in over.items() if ticks < _RELEASE_TICKS}
        for index in sorted(self._movements, key=now.__getitem__, reverse=True):
            kind = self._classes[index]
            if min(now[index], self._before[index]) < kind.threshold:
                continue
            if all(self._classes[other].part != kind.part for other in self._latched):
                self._latched[index] = 0
                events.append(Gesture(time, kind.name, now[index], self._side(index, left)))
        self._before = now
        return events

    def reset(self, time: float) -> list[Gesture | Hold]:
        """Forget what she was doing."""
        self._fresh[0], self._before, self._latched = 1, [0.0] * len(self._classes), {}
        return [event for timer in self.timers.values() for event in timer.let_go(time)]

    def _side(self, index: int, left: list[float]) -> Side:
        return "both" if not self._classes[index].sided else "left" if left[index] > 0.5 else "right"
