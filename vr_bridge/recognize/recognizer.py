"""The stage that turns one dancer's poses into gestures."""

from collections.abc import Sequence

import numpy as np

from vr_bridge.body.arrays import Floats
from vr_bridge.body.motion import Motion
from vr_bridge.body.stream import Gesture, Hold, Pose
from vr_bridge.formats.taught import Taught
from vr_bridge.models.network import Network, shipped
from vr_bridge.recognize.features import RATE, Ticker, describe, observe
from vr_bridge.recognize.matching import MovementMatcher, PoseMatcher
from vr_bridge.recognize.spotter import Spotter

STIR = 0.06  # m; the motion threshold: she is still while no joint moves this far along any axis
_SLEEP_TICKS = round(2 * RATE)
_AFTERWARD = round(0.5 * RATE)  # ticks for which the last pose of a take is held, to judge a gesture that it cut short


class Recognizer:
    """Give it poses in order of time, at any rate. It uses only their times, limb positions and `inferred`.

    `network` is a user's own, from `open_network`. Its movements take the place of the built-in ones, while the two
    built-in held poses stay.
    """

    def __init__(self, taught: Sequence[Taught] = (), network: Network | None = None) -> None:
        self._spotters = [Spotter(shipped("gestures"), held_only=network is not None)]
        if network:
            self._spotters.append(Spotter(network))
        self._ticker = Ticker()
        self._last: Floats | None = None
        self._resting = np.zeros((12, 3), np.float32)  # where she was when she last moved
        self._still = 0  # ticks
        self.teach(taught)

    @property
    def asleep(self) -> bool:
        """Nothing has moved for two seconds, so nothing is being computed."""
        return self._still > _SLEEP_TICKS

    def teach(self, taught: Sequence[Taught]) -> None:
        """Replace the taught gestures."""
        movements = [gesture for gesture in taught if not gesture.held]
        self._movements = [MovementMatcher(movements)] if movements else []
        self._poses = [PoseMatcher(gesture) for gesture in taught if gesture.held]
        self._matchers: list[Spotter | MovementMatcher | PoseMatcher] = [
            *self._spotters,
            *self._movements,
            *self._poses,
        ]
        self._still = 0

    def step(self, pose: Pose) -> list[Gesture | Hold]:
        """Each gesture comes once, with the time of the pose that settled it."""
        return self.step_limbs(pose.time, observe(pose.positions, pose.inferred))

    def step_limbs(self, time: float, limbs: Floats) -> list[Gesture | Hold]:
        """As `step`, for limbs [12, 4] from `observe`."""
        events: list[Gesture | Hold] = []
        before = self._ticker.time
        for tick, fresh in self._ticker.step(time, limbs):
            if fresh:
                events += self._forget(before)
            if self._last is None or np.abs(tick[:, :3] - self._resting).max() > STIR:
                self._resting, self._still = tick[:, :3], 0
            self._still += 1
            if not self.asleep:
                features = describe(np.array([tick if self._last is None else self._last, tick]))[1]
                for matcher in self._matchers:
                    events += matcher.step(time, features)
            self._last = tick
        return events

    def finish(self) -> list[Gesture | Hold]:
        """At the end of a take: judge a movement that was cut short, and a pose held for over half of its time."""
        if self._last is None:
            return []
        time, still = self._ticker.time, describe(self._last[None])[0]
        timers = [timer for spotter in self._spotters for timer in spotter.timers.values()]
        events = [event for timer in timers + [pose.timer for pose in self._poses] for event in timer.finish(time)]
        for _ in range(_AFTERWARD):
            events += [event for spotter in self._spotters for event in spotter.step(time, still, holds=False)]
            events += [event for matcher in self._movements for event in matcher.step(time, still)]
        return events + self._forget(time)

    def _forget(self, time: float) -> list[Gesture | Hold]:
        self._last = None
        events = [event for spotter in self._spotters for event in spotter.reset(time)]
        events += [event for pose in self._poses for event in pose.timer.let_go(time)]
        return events + [event for matcher in self._movements for event in matcher.finish(time)]


def recognize(motion: Motion, taught: Sequence[Taught] = (), network: Network | None = None) -> list[Gesture]:
    """The gestures in a whole take, exactly as they would come live."""
    recognizer = Recognizer(taught, network)
    frames = zip(motion.times.tolist(), observe(motion.positions, motion.inferred), strict=True)
    events = [event for time, limbs in frames for event in recognizer.step_limbs(time, limbs)]
    return [event for event in events + recognizer.finish() if isinstance(event, Gesture)]
