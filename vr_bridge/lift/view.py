"""What the lifting network sees: the keypoints through a camera turned to face the dancer, at a standard size.

The view has the axes of camera space. Turning it to her removes the stretch at the edge of a wide lens, so that a
pose looks the same wherever she stands. Every function takes any leading shape, and training uses them as they are.
"""

from dataclasses import dataclass

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats, length
from vr_bridge.body.camera import Lens
from vr_bridge.body.landmarks import Landmark, landmark_pair, place_landmarks
from vr_bridge.body.skeleton import REST
from vr_bridge.body.stream import Keypoints

# Each part that the network reads, the part that it hangs from, and the gain that brings that step to about 1.
_PARTS = {
    "Eye": ("Ear", 8),
    "Ear": ("Nose", 8),
    "Shoulder": ("Nose", 3),
    "Elbow": ("Shoulder", 4),
    "Wrist": ("Elbow", 4),
    "Pinky": ("Wrist", 10),
    "Index": ("Wrist", 10),
    "Thumb": ("Wrist", 10),
    "Hip": ("Shoulder", 2),
    "Knee": ("Hip", 3),
    "Ankle": ("Knee", 3),
    "Heel": ("Ankle", 10),
    "Toe": ("Ankle", 8),
}
_SHOULDERS, _HIPS = landmark_pair("Shoulder"), landmark_pair("Hip")
_POINTS = np.array([Landmark.Nose, *(point for part in _PARTS for point in landmark_pair(part))])
STEPS = np.array(
    [_SHOULDERS, _HIPS]
    + [
        (landmark_pair(part)[side], Landmark.Nose if base == "Nose" else landmark_pair(base)[side])
        for part, (base, _) in _PARTS.items()
        for side in (0, 1)
    ]
).T  # [2, 28]: the end and the start of each step
_GAINS = np.array([4, 6, *np.repeat([gain for _, gain in _PARTS.values()], 2)], np.float32)[:, None]
_AT_REST = place_landmarks(np.tile(rot.IDENTITY, (len(REST), 1, 1)), REST)
_LONG = (_GAINS <= 4).astype(np.float32)  # the steps that tell her size
_SQUARED_LENGTHS = (_LONG * length(_AT_REST[STEPS[0]] - _AT_REST[STEPS[1]]) ** 2).astype(np.float32)
_CENTRE = np.where(np.isin(np.arange(len(Landmark)), _SHOULDERS), 1, 0.001).astype(np.float32)[:, None]
_AHEAD = np.array([0, 0, -1], np.float32)

FEATURES = 6 * len(_POINTS) + 3 * STEPS.shape[1] + 8


@dataclass(frozen=True, slots=True)
class Observation:
    """Keypoints, free of pixels."""

    rays: Floats  # [..., 33, 3] in camera space, with z = -1
    visibility: Floats  # [..., 33, 1]; 0 for a point that is missing or outside the picture
    edges: Floats  # [..., 2] half the picture's width and height, as the rays measure them

    @classmethod
    def of(cls, keypoints: Keypoints, lens: Lens) -> "Observation":
        rays, edges = lens.rays(keypoints.points), lens.edges
        across, up = (abs(rays[:, :2]) <= edges).T
        return cls(rays, (keypoints.visibility * (across & up))[:, None], edges)


class View:
    def __init__(self, observation: Observation) -> None:
        self.observation = observation
        self.seen: Floats = np.sign(observation.visibility)  # [..., 33, 1]
        weights = self.seen * _CENTRE + 1e-9
        self.centre: Floats = (observation.rays * weights).sum(-2) / weights.sum(-2)
        self.rotation: Floats = rot.between(_AHEAD, self.centre).astype(self.centre.dtype)  # view -> camera space
        self.points = self.flatten(observation.rays)  # [..., 33, 2]
        self.joined: Floats = self.seen.take(STEPS[0], -2) * self.seen.take(STEPS[1], -2)
        self.steps: Floats = (self.points.take(STEPS[0], -2) - self.points.take(STEPS[1], -2)) * self.joined
        self.lengths = length(self.steps)
        evidence = (self.joined * _SQUARED_LENGTHS).sum(-2)
        self.usable = evidence[..., 0] > 0.15  # at least a head and shoulders
        # [..., 1]: how large a metre looks, to within what foreshortening hides
        self.scale: Floats = np.sqrt(((self.lengths**2 * _LONG).sum(-2) + 1e-5) / (evidence + 1e-3))

    def flatten(self, rays: Floats) -> Floats:
        """Where rays [..., N, 3] meet the view's picture plane."""
        turned = rays @ self.rotation
        points: Floats = turned[..., :2] / np.maximum(-turned[..., 2:], 0.1)
        return points

    def features(self, before: Observation, dt: Floats) -> Floats:
        """[..., FEATURES], given the frame that came `dt` [..., 1] seconds earlier."""
        now, zoom = self.observation, 1 / self.scale[..., None]
        moved = (self.points - self.flatten(before.rays)) * (self.seen * np.sign(before.visibility))
        speeds = np.arcsinh(moved * (2 * zoom / dt[..., None]))
        points = np.concatenate([self.points * zoom * self.seen * 1.5, 0.5 * speeds, self.seen, now.visibility**2], -1)
        points, steps = points.take(_POINTS, -2), np.concatenate([self.steps, self.lengths], -1) * (zoom * _GAINS)
        place = self.centre[..., :2]
        room = np.minimum(np.concatenate([now.edges - place, now.edges + place], -1) / self.scale, 2)
        flat = (*dt.shape[:-1], -1)
        parts = [points.reshape(flat), steps.reshape(flat), room, 3 * place, 3 * self.scale, np.log(30 * dt) / 2]
        return np.concatenate(parts, -1).clip(-5, 5).astype(np.float32)
