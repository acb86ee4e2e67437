"""Running the lifting network on one dancer."""

from dataclasses import dataclass

import numpy as np

from vr_bridge.body.arrays import Floats
from vr_bridge.lift.answer import AXES, CLEARANCE, DOUBT, SLOTS, hips_position, world_rotations
from vr_bridge.lift.steady import Steadier
from vr_bridge.lift.view import Observation, View
from vr_bridge.models.network import Network

_SHORTEST_SPAN = 1 / 70  # s; speeds over less are mostly jitter, and unlike any in training


@dataclass(frozen=True, slots=True)
class Estimate:
    """The network's answer, in the view, for a dancer of the standard size."""

    world: Floats  # [22, 3, 3]
    doubt: Floats  # [22] expected error in metres
    hips: Floats  # [3] from the camera
    velocity: Floats  # [3] of the Hips
    up: Floats  # [3]
    camera_height: float
    clearance: float  # of her lowest point above the floor
    contacts: Floats  # [2] logits
    proportions: Floats  # [6]


def blank_memory(network: Network) -> Floats:
    return np.zeros((1, *map(int, network.shapes[-1][1:])), np.float32)


class Estimator:
    def __init__(self, network: Network) -> None:
        self._network, self._memory = network, blank_memory(network)
        self._earlier: list[tuple[float, Observation]] = []  # oldest first, each with its age
        self._steadier = Steadier(still_rate=10, gain=4)

    def step(self, view: View, dt: float) -> Estimate:
        earlier = [(age + dt, seen) for age, seen in self._earlier] or [(dt, view.observation)]
        while len(earlier) > 1 and earlier[1][0] >= _SHORTEST_SPAN:
            del earlier[0]
        (span, before), self._earlier = earlier[0], [*earlier, (0.0, view.observation)]
        features = view.features(before, np.array([span]))
        answers, self._memory = self._network(features[None], np.array([[dt]], np.float32), self._memory)
        answer = answers[0].astype(float)
        answer[AXES] = self._steadier.step(answer[AXES].reshape(6, -1), dt).ravel()
        hips, up = hips_position(answer, view.scale), answer[SLOTS["up"]]
        return Estimate(
            world_rotations(answer),
            DOUBT * np.exp(answer[SLOTS["doubt"]]),
            hips,
            answer[SLOTS["velocity"]],
            up,
            float(answer[SLOTS["height"]][0] - hips @ up),
            max(float(answer[SLOTS["clearance"]][0]) * CLEARANCE, 0),
            answer[SLOTS["contacts"]],
            answer[SLOTS["proportions"]],
        )
