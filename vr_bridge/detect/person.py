"""Somebody who has been seen: where she was going, and what she looks like."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from vr_bridge.body.arrays import Floats, fade
from vr_bridge.body.landmarks import landmark_pair
from vr_bridge.body.stream import Keypoints
from vr_bridge.detect.appearance import Wardrobe
from vr_bridge.detect.figure import Figure
from vr_bridge.detect.flow import PoseFlow
from vr_bridge.detect.health import LOST_AFTER, Health, HealthWatch
from vr_bridge.detect.region import Region
from vr_bridge.detect.window import WHOLE

NEW_LOOK = 1.5  # s for which somebody of her size must stand in her place, in other colours, to be her
_COAST = 0.6  # s for which somebody hidden is taken to keep going
_TOUCHING = 0.3  # m between two figures, within which their places no longer tell them apart
_LIMB_ENDS = np.array([landmark_pair("Wrist"), landmark_pair("Knee")])


@dataclass(frozen=True, slots=True)
class Sighting:
    """One dancer in one frame."""

    identity: int  # from 1; hers for as long as she is remembered, and never used again
    keypoints: Keypoints | None  # None while she is not seen
    health: Health


class Fit(NamedTuple):
    """How well a figure answers to a person."""

    cost: float  # comparable between people and between figures
    doubt: float  # past 1 it does not look like her, and is taken only because it stands where she should


class Person:
    def __init__(self, figure: Figure) -> None:
        self.identity: int | None = None  # a bystander has none
        self.figure = figure  # her latest
        self._sure = self._sure_before = figure  # the latest two that were beyond doubt hers
        self.arrived = self.seen = self._trusted = figure.keypoints.time
        self.watched = self.streak = 0.0  # s for which she has been followed: in all, and without a break
        self.apart = False  # whether she was ever seen together with all the dancers, and so is none of them
        self.wanted = False  # whether only her probation keeps her from being a dancer
        self.moved = -math.inf  # when she last moved her limbs as dancers do
        self.replaces: Person | None = None  # a dancer whose place and size she had as that one vanished
        self.prominence = figure.prominence
        self.scale, self._velocity = figure.scale, np.zeros(2)
        self._wardrobe, self._flow, self._watch = Wardrobe(), PoseFlow(), HealthWatch()
        self._earlier, self._resting_place, self.resting_since = figure, figure.centre, self.seen
        self.see(figure)

    def fit(self, figure: Figure) -> Fit | None:
        """None if it cannot be her."""
        time = figure.keypoints.time
        absent = time - self._sure.keypoints.time
        offset = math.hypot(*(figure.centre - self._sure.centre - self._travel(time))) / self.scale
        growth = abs(math.log(figure.scale / self.scale))
        if offset > 0.5 + 3 * absent or growth > 0.55 + 0.5 * absent:
            return None
        colour = self._wardrobe.difference(figure.reading.appearance) if figure.reading else 0.0
        doubt = colour * (1 + 6 * max(growth - 0.08, 0) / (1 + (absent / 2.5) ** 4))  # one who hides her is also larger
        in_place = growth < 0.17 and (offset < 0.4 or absent < 0.2)
        if doubt > (2.3 if in_place else 1):
            return None
        spread = 0.12 + 0.4 * min(absent, 1.0)
        return Fit(2 * math.log(spread + offset) - math.log(spread) + 4 * growth + 3 * min(colour, 1.5) ** 2, doubt)

    def see(self, figure: Figure, doubt: float = 0.0, unbroken: bool = False) -> None:
        """Take this figure as hers. While it is in doubt, she is still looked for where she was."""
        time = figure.keypoints.time
        dt, self.figure, self.seen = time - self.seen, figure, time
        self.watched, self.streak = (self.watched + dt, self.streak + dt) if unbroken else (self.watched, 0.0)
        self._keypoints = self._flow.step(figure.keypoints)
        dark = figure.reading is not None and figure.reading.appearance.dark
        self._health = self._watch.step(figure.keypoints, dark, dt)
        if doubt <= 1 or not unbroken:
            self._trusted = time
        if doubt > 1 and time - self._trusted < NEW_LOOK:
            return
        if elapsed := time - self._sure.keypoints.time:
            speed = (figure.centre - self._sure.centre) / elapsed
            self._velocity = self._velocity + (speed - self._velocity) * fade(elapsed, 0.2)
            # Slowly, or she would grow into whoever hides her. Only after a real absence may she be anywhere.
            growing = 1.0 if elapsed > 2.5 else fade(min(elapsed, 0.2), 0.5 if doubt < 0.3 else 1.5)
            self.scale += (figure.scale - self.scale) * growing
        self._sure, self._sure_before = figure, self._sure
        if figure.reading and self.has_size(figure.scale):
            self._wardrobe.learn(figure.reading.appearance, time, doubt)
        if time - self._earlier.keypoints.time >= 0.4:
            self._take_stock(figure)

    def become(self, other: "Person") -> None:
        """`other` turned out to be her, looking different."""
        self._sure, self.scale, self._velocity = other._sure, other.scale, other._velocity
        self._wardrobe.adopt(other._wardrobe)
        self.see(other.figure)

    @property
    def stands_in(self) -> bool:
        """Whether the dancer that she replaced has not been seen since."""
        return self.replaces is not None and self.replaces.identity is not None and self.replaces.seen < self.arrived

    def is_like(self, figure: Figure) -> bool:
        """Of her size, and where she was last seen."""
        return self.figure.gap(figure) < 0.4 and self.has_size(figure.scale)

    def has_size(self, scale: float) -> bool:
        return abs(math.log(scale / self.scale)) < 0.13

    def could_be(self, other: "Person", time: float, since: float) -> bool:
        """Whether she, seen at `time` and before that at `since`, may really be the other."""
        in_touch = self.figure.gap(other.figure) < _TOUCHING and time - other.seen < LOST_AFTER
        both_missed = time - since > LOST_AFTER and other.seen < time
        far_apart = abs(math.log(self.scale / other.scale)) > 0.45  # in depth, as she is from her reflection
        return ((in_touch and not far_apart) or both_missed) and self._wardrobe.resembles(other._wardrobe)

    def region(self, time: float) -> Region | None:
        """Where to look for her."""
        now, before = self._sure.reading, self._sure_before.reading
        if now is None or before is None:
            return None
        region, dt = now.region, time - self._sure.keypoints.time
        if dt >= 0.1:
            across, down = self._travel(time).tolist()
            return region._replace(x=region.x + across, y=region.y + down, window=WHOLE)
        if now.presence < 0.995 or math.cos(region.tilt) < 0.82:  # in floor work, or any doubt, a window does harm
            return region._replace(window=WHOLE)
        share = dt / max(self._sure.keypoints.time - self._sure_before.keypoints.time, dt)
        return region._replace(window=region.window.following(now.extent.onward(before.extent, share), dt))

    def sighting(self, time: float, confusable: bool = False) -> Sighting:
        assert self.identity is not None
        if self.seen == time:
            health = replace(self._health, confusable=True) if confusable else self._health
            return Sighting(self.identity, self._keypoints, health)
        return Sighting(self.identity, None, replace(self._health, lost=time - self.seen >= LOST_AFTER))

    def _travel(self, time: float) -> Floats:
        """People keep walking across a room, but come down again from a jump."""
        absent = time - self._sure.keypoints.time
        travel: Floats = self._velocity * (min(absent, _COAST), min(absent, 0.1))
        return travel

    def _take_stock(self, figure: Figure) -> None:
        earlier, self._earlier = self._earlier, figure
        self.prominence += (figure.prominence - self.prominence) * 0.4
        if math.hypot(*(figure.centre - self._resting_place)) > 0.8 * self.scale:
            self._resting_place, self.resting_since = figure.centre, self.seen
        now, before = (f.keypoints.points[_LIMB_ENDS] - f.centre for f in (figure, earlier))
        clear = np.minimum(figure.keypoints.visibility, earlier.keypoints.visibility)[_LIMB_ENDS] > 0.7
        # To the nearer of the two earlier places, so that a swap of sides is not a movement.
        moves = np.linalg.norm(now[:, :, None] - before[:, None], axis=-1).min(2)
        if figure.is_plain and earlier.is_plain and (moves * clear).max() > 0.35 * self.scale:
            self.moved = self.seen
