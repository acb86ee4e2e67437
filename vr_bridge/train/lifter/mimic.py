"""A small network that has learned, from mannequin footage, how the real detector errs on each pose.

The lifter would learn the footage itself by heart. Through the mimic, every take gets the real detector's habits.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from vr_bridge.body.arrays import Floats
from vr_bridge.body.landmarks import OTHER_LANDMARK, Landmark, landmark_pair, place_landmarks
from vr_bridge.body.skeleton import FLIP
from vr_bridge.lift.view import STEPS
from vr_bridge.train import loop
from vr_bridge.train.lifter.detector import flatten
from vr_bridge.train.lifter.episodes import Episodes

_UNIT = 0.03  # m
_WIDTH, _BATCH = 256, 512


def _features(points: Floats) -> Floats:
    steps = points[..., STEPS[0], :] - points[..., STEPS[1], :]
    centred = points - points[..., landmark_pair("Hip"), :].mean(-2, keepdims=True)
    parts = np.concatenate([2 * centred, steps / (np.linalg.norm(steps, axis=-1, keepdims=True) + 0.05)], -2)
    return parts.reshape(*points.shape[:-2], -1).astype(np.float32)


class Mimic:
    def __init__(self, episodes: Episodes, seen: Floats, steps: int) -> None:
        """`seen` [B, T, 33, 3] is the x, y and visibility that the detector gave for the episodes."""
        points, reach = flatten(episodes, place_landmarks(episodes.world, episodes.positions))
        counts = (seen[..., 2] > 0) & (abs(points[..., :2] / reach) < episodes.edges[:, None, None]).all(-1)
        wanted = np.concatenate([(seen[..., :2] * reach - points[..., :2]) / _UNIT, seen[..., 2:]], -1)
        found = counts.any(-1)
        points, wanted, counts = points[found], wanted[found], counts[found]
        features = torch.from_numpy(_features(np.concatenate([points, points[:, OTHER_LANDMARK] * FLIP])))
        targets = torch.from_numpy(np.concatenate([wanted, wanted[:, OTHER_LANDMARK] * FLIP])).float()
        weights = torch.from_numpy(np.concatenate([counts, counts[:, OTHER_LANDMARK]]))
        self._network = nn.Sequential(
            *(nn.Linear(features.shape[1], _WIDTH), nn.SiLU(), nn.Linear(_WIDTH, _WIDTH), nn.SiLU()),
            *(nn.Linear(_WIDTH, 3 * len(Landmark)), nn.Unflatten(-1, (len(Landmark), 3))),
        )

        def loss() -> Tensor:
            rows = torch.randint(len(features), (_BATCH,))
            said, true = self._network(features[rows] + 0.06 * torch.randn(_BATCH, features.shape[1])), targets[rows]
            miss = functional.smooth_l1_loss(said[..., :2], true[..., :2], reduction="none", beta=0.5).sum(-1)
            unsure = functional.binary_cross_entropy_with_logits(said[..., 2], true[..., 2], reduction="none")
            return ((miss + 2 * unsure) * weights[rows]).mean()

        loop.fit(self._network, loss, steps, decay=0.3)

    @torch.no_grad()
    def __call__(self, points: Floats) -> tuple[Floats, Floats]:
        """True landmarks [..., 33, 3] from `flatten` -> their usual error [..., 33, 2] and their visibility's logit."""
        said = self._network(torch.from_numpy(_features(points))).numpy()
        return said[..., :2] * _UNIT, said[..., 2:]
