"""Following the hips across the floor."""

import numpy as np

from vr_bridge.body.arrays import Floats, fade, unit
from vr_bridge.lift.steady import Steadier


class Traveller:
    """Across the picture the camera places her well. Toward it, only her apparent size does, and that wavers.

    So she moves as her planted feet push her, or as the network reckons when neither is planted, and is drawn to
    where the camera places her: quickly across, and slowly in depth.
    """

    lost = 0.8  # m; this far from where the camera places her, she has been found again elsewhere
    across_half_life = 0.1  # s
    depth_half_life = 0.15  # s
    strain_half_life = 0.1  # s

    def __init__(self) -> None:
        self._place: Floats | None = None
        self._feet: Floats = np.zeros((2, 2))
        self._steadier = Steadier(3, 1500)

    def give_way(self, strain: Floats, dt: float) -> None:
        """Follow pinned feet that are `strain` from where the legs would put them, sooner than bend the legs."""
        if self._place is not None:
            self._place = self._place + strain * fade(dt, self.strain_half_life)

    def step(self, placed: Floats, velocity: Floats, feet: Floats, planted: Floats, dt: float) -> Floats:
        """All are x and z: the hips from the camera, their velocity, and the balls of the feet [2, 2] from the hips.

        `planted` [2] is 1 for a foot that has been planted since the last frame.
        """
        if self._place is None or abs(placed - self._place).max() > self.lost:
            self._place = placed
        else:
            pushed = (planted @ (self._feet - feet) + 0.5 * velocity * dt) / (planted.sum() + 0.5)
            miss, away = placed - self._place - pushed, unit(placed)
            depth = away * (away @ miss)
            drawn = (miss - depth) * fade(dt, self.across_half_life) + depth * fade(dt, self.depth_half_life)
            self._place = self._place + pushed + drawn
        self._feet = feet
        return self._steadier.step(self._place[:, None], dt)[:, 0]
