"""Standing a pose on the floor."""

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.arrays import Bools, Floats, fade, length
from vr_bridge.body.floor import clearances
from vr_bridge.body.retarget import END, MIDDLE, UPPER, aim_limbs
from vr_bridge.body.skeleton import ANKLES, HIPS, TOES
from vr_bridge.lift.estimator import Estimate
from vr_bridge.lift.feet import FootLock, reach
from vr_bridge.lift.travel import Traveller

_SINK = 0.004  # m that flesh may press into the floor


class Footing:
    """Places the hips, pins planted feet, and bends the legs to fit. The origin is on the floor below the camera."""

    airborne_half_life = 0.15  # s; in a jump the camera's measure of her height counts for this long

    def __init__(self) -> None:
        self._traveller, self._locks = Traveller(), (FootLock(), FootLock())
        self._floor_error = 0.0  # m; what the calibrated floor is off by where she stands

    @property
    def contacts(self) -> Bools:
        return np.array([lock.planted for lock in self._locks])

    def step(
        self, world: Floats, limbs: Floats, offsets: Floats, said: Estimate, level: Floats, floor: float, dt: float
    ) -> tuple[Floats, Floats]:
        """World rotations [22, 3, 3] and the limbs' bone directions [2, 4, 3] in the view -> rotations and the root.

        `level` turns the view to the world's axes, and `floor` is how far the floor is below the camera.
        """
        world, hips = level @ world, level @ said.hips
        uppers, lowers = limbs @ level.T * length(offsets[[MIDDLE, END]])
        positions = skeleton.place(world, np.zeros(3), offsets)
        positions[MIDDLE] = positions[UPPER] + uppers
        positions[END] = positions[MIDDLE] + lowers
        positions[TOES] = positions[ANKLES] + rot.rotate(world[ANKLES], offsets[TOES])

        held = self.contacts * (said.contacts > 0) * 1.0
        resting, measured = -clearances(positions).min(), floor + hips[1]
        x, z = self._traveller.step(hips[::2], (level @ said.velocity)[::2], positions[TOES, ::2], held, dt)
        share = fade(dt, self.airborne_half_life) if said.clearance > 0.02 else 1
        self._floor_error += (resting + said.clearance - measured - self._floor_error) * share
        root = np.array([x, max(measured + self._floor_error, resting), z])

        ankles = positions[ANKLES] + root
        moves = -ankles
        for side, lock in enumerate(self._locks):
            shown, world[ANKLES[side]] = lock.step(ankles[side], world[ANKLES[side]], said.contacts[side], dt)
            moves[side] += shown
        world[TOES] = world[ANKLES]
        self._traveller.give_way(held @ moves[:, ::2] / max(held.sum(), 1), dt)
        rise, uppers[2:], lowers[2:] = reach(uppers[2:], lowers[2:], moves, self.contacts, world[HIPS, :, 2])
        root[1] += rise
        return aim_limbs(world, uppers, lowers), root


def above_floor(positions: Floats) -> Floats:
    """The same pose [22, 3], raised if any part of it is in the floor."""
    raised = positions.copy()
    raised[:, 1] -= min(clearances(positions).min() + _SINK, 0)
    return raised
