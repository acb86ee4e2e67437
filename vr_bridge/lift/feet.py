"""Planted feet that stay planted."""

import math
from dataclasses import dataclass

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Bools, Floats, dot, fade, length, smoothstep, unit
from vr_bridge.body.floor import THICKNESS
from vr_bridge.body.skeleton import OFFSETS, Joint

_TOES = OFFSETS[Joint.LeftToes]  # from the ankle; the same on both sides
_TOES_HEIGHT, _ANKLE_HEIGHT = THICKNESS[[Joint.LeftToes, Joint.LeftFoot]]


@dataclass
class FootLock:
    """Pins the ball of one foot while it bears weight, so that noise in the leg does not slide it.

    The foot may still pivot or raise its heel, and one that really slides drags its pin along.
    """

    plant: float = -0.6  # the logit of contact above which a foot is planted
    release: float = -1.1  # and that below which it is let go
    slack: float = 0.05  # m that the tracked foot may stray across the picture before it drags the pin
    depth_slack: float = 0.13  # m toward the camera or away, where tracking is less sure
    turn_slack: float = 0.35  # radians, likewise
    release_half_life: float = 0.04  # s

    def __post_init__(self) -> None:
        self.planted = False
        self._ball: Floats | None = None  # where it was last shown
        self._rotation: Floats = rot.IDENTITY
        self._offset: Floats = np.zeros(3)  # from the tracked ankle to the shown one
        self._turn: Floats = np.zeros((3, 3))  # likewise for the rotation

    def step(self, ankle: Floats, rotation: Floats, contact: float, dt: float) -> tuple[Floats, Floats]:
        """The tracked ankle, the foot's world rotation and the logit of contact -> the ankle and rotation to show."""
        was_planted, self.planted = self.planted, contact > (self.release if self.planted else self.plant)
        ball = ankle + rotation @ _TOES
        if not self.planted:
            keep = 1 - fade(dt, self.release_half_life)
            self._offset, self._turn = self._offset * keep, self._turn * keep
            shown, turned = ankle + self._offset, rotation
            if abs(self._turn).max() > 1e-3:
                turned = rot.from_axes(*(rotation + self._turn).T[:2])
            shown[1] = max(shown[1], _resting_height(turned))
            self._ball = shown + turned @ _TOES
            return shown, turned
        if self._ball is None:
            self._ball = ball
        if not was_planted:
            self._rotation = rotation
            if rotation[1, 1] > math.cos(self.turn_slack * 0.7):
                self._rotation = rot.from_axes(rotation[:, 0], rot.IDENTITY[1])  # nearly flat is flat
        x, _, z = (ball - self._ball).tolist()
        away_x, away_z = unit(ball[::2]).tolist()
        strayed = math.hypot((x * away_z - z * away_x) / self.slack, (x * away_x + z * away_z) / self.depth_slack)
        if strayed > 1:
            self._ball = self._ball + (ball - self._ball) * (1 - 1 / strayed)
        apart = math.acos(min(max((np.vdot(rotation, self._rotation) - 1) / 2, -1), 1))
        if apart > self.turn_slack:
            self._rotation = rot.blend(self._rotation, rotation, 1 - self.turn_slack / apart)
        shown = self._ball - self._rotation @ _TOES
        shown[1] = _resting_height(self._rotation)
        self._offset, self._turn = shown - ankle, self._rotation - rotation
        return shown, self._rotation


def _resting_height(rotation: Floats) -> float:
    """Of the ankle, when the heel or the ball touches the floor."""
    return float(max(_ANKLE_HEIGHT, _TOES_HEIGHT - rotation[1] @ _TOES))


def reach(
    thighs: Floats, shins: Floats, moves: Floats, planted: Bools, forward: Floats
) -> tuple[float, Floats, Floats]:
    """Move the ankles by `moves` [2, 3]. Returns how far the hips rise, and the new thigh and shin vectors [2, 3].

    A centimetre's shortening throws a straight knee six forward, so the hips make way for a straight, planted leg.
    `forward` [2, 3] is where a knee goes when it bends.
    """
    legs, thigh, shin = thighs + shins, math.hypot(*thighs[0]), math.hypot(*shins[0])
    down = unit(legs)
    straight = smoothstep(length(legs) / (thigh + shin), 0.93, 0.995)
    stiffness = planted[:, None] * (0.05 + straight**2) * down[:, 1:2]
    rise = float((stiffness * dot(moves, down)).sum() / ((stiffness * down[:, 1:2]).sum() + 1e-3))
    wanted = legs + moves
    wanted[:, 1] -= rise
    down, span = unit(wanted), np.minimum(length(wanted), (thigh + shin) * 0.9999)
    along = (span**2 + thigh**2 - shin**2) / (2 * span + 1e-9)
    out = thighs - unit(legs) * dot(thighs, unit(legs)) + 0.02 * forward
    knees = down * along + unit(out - down * dot(out, down)) * np.sqrt(np.maximum(thigh**2 - along**2, 0))
    return rise, knees, down * span - knees
