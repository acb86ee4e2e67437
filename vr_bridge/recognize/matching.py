"""Finding taught gestures in the stream: each is compared with its nearest examples."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from vr_bridge.body.arrays import Floats, length
from vr_bridge.body.stream import Gesture, Hold, Side
from vr_bridge.formats.taught import Taught
from vr_bridge.recognize.features import ANKLES, KNEES, NODES, PLACE, SPEED, describe
from vr_bridge.recognize.spotter import HoldTimer

P = dict(speed=0.5, soft=0.5, floor=0.4, power=0.5, patience=3, defer=1.0, through=0.4, still=0.0, smooth=3, start=0.0)
_LONGEST_WAIT = 22  # ticks
_FAR = 1e6


def signature(features: Floats) -> Floats:
    """Features [T, NODES, CHANNELS] -> [T, NODES, 6]: where each node is, and how it has just been moving."""
    speeds = np.cumsum(features[..., SPEED], 0)
    speeds[P["smooth"] :] -= speeds[: -P["smooth"]].copy()
    speeds /= P["smooth"]
    # The way that a limb goes says more than how fast, which differs from person to person.
    speeds *= P["speed"] / np.sqrt(length(speeds) + P["soft"])
    return np.concatenate([features[..., PLACE], speeds], -1)


def _side(activity: Floats) -> Side:
    """By how much [NODES] each node takes part."""
    left, right = activity[:12].reshape(-1, 2).sum(0)
    return "left" if left > 2 * right else "right" if right > 2 * left else "both"


class MovementMatcher:
    """Dynamic time warping against every example at once, a tick at a time, at half to twice an example's speed.

    A match's cost is its mean distance from the example, as a share of how far the example is from holding still.
    Limbs that take part count for more, so that the rest of her may dance on.
    """

    def __init__(self, taught: Sequence[Taught]) -> None:
        self.taught = taught
        self._sides: list[Side] = []
        rows, weights, owners, steps, ends = [], [], [], [], []
        for index, gesture in enumerate(taught):
            examples = [signature(describe(example)) for example in gesture.examples]
            spreads = [
                np.sqrt(example[..., :3].var(0).sum(1) + (example[..., 3:] ** 2).mean(0).sum(1)) for example in examples
            ]
            activity = np.mean(spreads, 0)
            weight = P["floor"] + (1 - P["floor"]) * activity / (activity.max() + 1e-6)
            self._sides.append(_side(activity))
            weights.append(np.repeat(weight / (np.linalg.norm(weight * activity) + P["still"]), 6))
            for example in examples:
                # Two rows stand before each example: one that no path crosses, and one where any path may begin.
                rows += [np.zeros((2, NODES * 6)), example.reshape(len(example), -1)]
                steps.append(np.arange(-1, len(example) + 1))
                owners += [index] * (len(example) + 2)
                ends.append(len(owners) - 1)
        self._owners, self._ends, self._steps = np.array(owners), np.array(ends), np.concatenate(steps)
        self._weights = np.square(weights, dtype=np.float32)
        templates = np.concatenate(rows).astype(np.float32)
        self._weighted = templates * self._weights[self._owners]
        self._norms = np.vecdot(self._weighted, templates)
        self._real = self._steps > 0
        self._empty = np.where(self._steps == 0, 0, _FAR).astype(np.float32)
        lengths = np.repeat(self._steps[self._ends], self._steps[self._ends] + 2)
        self._under_way = np.flatnonzero((self._steps >= P["through"] * lengths) & (self._steps < lengths))
        self._tolerances = np.array([gesture.tolerance for gesture in taught])
        self._recent: deque[Floats] = deque(maxlen=P["smooth"])
        self.reset()

    def reset(self) -> None:
        self._paths = self._earlier = self._costs = self._empty
        self._best: tuple[float, int] | None = None  # a match that may yet be bettered: its cost, and its gesture
        self._waited = 0

    def advance(self, features: Floats) -> Floats:
        """The cost [examples] of the best match of each example that ends at this tick."""
        self._recent.append(features)
        now = signature(np.array(self._recent))[-1].ravel()
        squares = (self._weights @ (now * now))[self._owners] - 2 * (self._weighted @ now) + self._norms
        costs = np.maximum(squares, 0) ** P["power"] * self._real
        paths = self._empty.copy()
        in_step, faster = self._paths[1:-1], self._paths[:-2] + costs[1:-1]
        slower = self._earlier[1:-1] + (self._costs[2:] - costs[2:]) / 2
        np.copyto(paths[2:], np.minimum(np.minimum(in_step, faster), slower) + costs[2:], where=self._real[2:])
        self._earlier, self._paths, self._costs = self._paths, paths, costs
        means: Floats = paths[self._ends] / self._steps[self._ends]
        return means

    def step(self, time: float, features: Floats) -> list[Gesture | Hold]:
        costs, owners = self.advance(features), self._owners[self._ends]
        costs[costs > self._tolerances[owners]] = _FAR
        nearest = costs.argmin()
        if costs[nearest] < (self._best[0] if self._best else _FAR):
            self._best, self._waited = (float(costs[nearest]), int(owners[nearest])), 0
            return []
        self._waited += 1
        if not self._best or self._waited < P["patience"]:
            return []
        # A short gesture can look like the start of a long one, so it waits while another is going better.
        rows = self._under_way[self._owners[self._under_way] != self._best[1]]
        rival = (self._paths[rows] < P["defer"] * self._best[0] * self._steps[rows]).any()
        return [] if rival and self._waited < _LONGEST_WAIT else self.finish(time)

    def finish(self, time: float) -> list[Gesture | Hold]:
        best = self._best
        self.reset()
        if not best:
            return []
        gesture = self.taught[best[1]]
        return [Gesture(time, gesture.name, 1 - 0.5 * (best[0] / gesture.tolerance) ** 2, self._sides[best[1]])]


STANDING = describe(
    np.array(
        [
            [
                (side * x, y, 0, 1)
                for x, y in ((0.175, 1.43), (0.21, 1.16), (0.22, 0.91), (0.085, 0.87), (0.1, 0.47), (0.1, 0.07))
                for side in (1, -1)
            ]
        ]
    )
)[0, :, PLACE]


def pose_distance(places: Floats, others: Floats) -> Floats:
    """[..., NODES]: how far apart each node is in two poses, in metres on the standard figure."""
    return length(places - others)[..., 0] / 2


class PoseMatcher:
    """A held pose matches while no limb is far from where it is in the nearest example."""

    def __init__(self, taught: Taught) -> None:
        self.timer, self._tolerance = HoldTimer(taught.name), taught.tolerance
        self._places = describe(np.concatenate(taught.examples)[None])[0, ..., PLACE]
        unusual = pose_distance(self._places, STANDING).mean(0)
        self._side = _side(unusual)
        self._weights = np.ones(NODES)
        if unusual[KNEES + ANKLES].max() < 0.25:  # she only stands, so her legs may do as they like
            self._weights[KNEES + ANKLES] = 0

    def step(self, time: float, features: Floats) -> list[Gesture | Hold]:
        distance = float((pose_distance(self._places, features[:, PLACE]) * self._weights).max(1).min())
        share = distance / self._tolerance
        return self.timer.step(time, share < 1, 1 - 0.5 * share**2, self._side)
