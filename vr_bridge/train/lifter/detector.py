"""A model of what a keypoint detector makes of an episode.

BlazePose's errors are mostly not jitter. Each landmark sits a little off its joint on a given person; the rest of
the error changes as the pose changes, and is several times larger on a hidden or blurred limb. Sizes are in metres.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from vr_bridge.body.arrays import Floats, dot, length, smoothstep
from vr_bridge.body.landmarks import LANDMARK_OFFSETS, OTHER_LANDMARK, Landmark, landmark_pair, place_landmarks
from vr_bridge.body.skeleton import FLIP
from vr_bridge.lift.view import Observation
from vr_bridge.train.lifter.episodes import Episodes, chance, drift

Habits = Callable[[Floats], tuple[Floats, Floats]]

_COUNT = len(Landmark)
_FACE = list(range(Landmark.LeftShoulder))
_SHOULDERS, _HIPS = landmark_pair("Shoulder"), landmark_pair("Hip")
_ELBOWS, _KNEES = landmark_pair("Elbow"), landmark_pair("Knee")
_HANDS = list(range(Landmark.LeftWrist, Landmark.LeftHip))
_FEET = list(range(Landmark.LeftAnkle, _COUNT))
_FINGERS, _SOLES = _HANDS[2:], _FEET[2:]

# Landmarks that err together: the face, and on each side the shoulder, elbow, hand, hip, knee and foot.
_LEADERS = np.array([Landmark.Nose, *_SHOULDERS, *_ELBOWS, *_HANDS[:2], *_HIPS, *_KNEES, *_FEET[:2]])
_GROUP = np.array([0] * len(_FACE) + [1, 2, 3, 4] + [5, 6] * 4 + [7, 8, 9, 10] + [11, 12] * 3)
_LIMB = np.array([0, 0, 0, 1, 2, 1, 2, 0, 0, 3, 4, 3, 4])  # of each group; 0 is the trunk
_CHAIN = np.eye(len(_LEADERS), dtype=np.float32)  # [13, 13]: 1 where the column is the row's group or leads to it
for _group, _base in ((3, 1), (4, 2), (5, 3), (6, 4), (9, 7), (10, 8), (11, 9), (12, 10)):
    _CHAIN[_group] += _CHAIN[_base]
_MISPLACED = np.array([0.02, 0.016, 0.016, 0.008, 0.008, 0.008, 0.008, 0.026, 0.026, 0.014, 0.014, 0.012, 0.012])
_WANDER = np.array([0.012, 0.012, 0.012, 0.018, 0.018, 0.018, 0.018, 0.014, 0.014, 0.015, 0.015, 0.013, 0.013])
_DETAIL = np.zeros((_COUNT, 1), np.float32)  # error of a landmark within its group
_DETAIL[_FACE], _DETAIL[_FINGERS], _DETAIL[_SOLES] = 0.006, 0.013, 0.015

# Where BlazePose usually puts a left landmark, from its anatomical place.
_SHIFTS = {
    "Ear": (-0.012, 0, 0.02),
    "Shoulder": (0.01, 0.01, 0),
    "Thumb": (0.018, 0, 0),
    "Ankle": (0, 0.012, 0),
    "Heel": (0, -0.005, -0.015),
    "Toe": (0, -0.012, 0.008),
}
_USUAL = LANDMARK_OFFSETS.copy()
for _part, _shift in _SHIFTS.items():
    _USUAL[landmark_pair(_part)] += _shift, FLIP * _shift


def flatten(episodes: Episodes, landmarks: Floats) -> tuple[Floats, Floats]:
    """Landmarks [B, T, 33, 3] as the camera sees them, in metres at her distance, with depth; and that distance."""
    seen = episodes.seen_from_camera(landmarks)
    distance = np.maximum(-seen[..., 2:], 0.2)
    reach = distance[:, :, _SHOULDERS].mean(2, keepdims=True)
    depth = length(seen) - length(seen[:, :, _HIPS]).mean(2, keepdims=True)
    return np.concatenate([seen[..., :2] / distance * reach, depth], -1), reach


def observe(episodes: Episodes, random: Generator, mimic: Habits | None = None) -> Observation:
    """Arrays are [B, T, 33, ...]. With a mimic, most episodes also get the real detector's own habits."""
    count, frames = episodes.times.shape
    mimicked = chance(random, 0.7 if mimic else 0, count, 1, 1, 1) * random.uniform(0.6, 1.2, (count, 1, 1, 1))
    points, reach = flatten(episodes, place_landmarks(episodes.world, episodes.positions, _misplaced(random, mimicked)))
    flat, depth = points[..., :2], points[..., 2:]
    steps = np.diff(episodes.times, prepend=0).astype(np.float32)
    speed = length(np.diff(flat[:, :, _LEADERS], axis=1, prepend=flat[:, :1, _LEADERS])) / steps[..., None, None]
    phase = (np.minimum(0.03 + 5 * speed.mean((2, 3)), 4) * steps).cumsum(1)  # a still dancer's errors hold still

    def wander(pace: float, *shape: int) -> Floats:
        return drift(random, phase * pace, *shape)

    hidden = _hidden(flat, depth) * random.uniform(0.3, 1, (count, 1, 1, 1)).astype(np.float32)
    hidden = hidden + (smoothstep(wander(0.3, 5, 1), 1.8, 2.6) * (np.arange(5) > 0)[:, None])[:, :, _LIMB]
    quality = np.exp(random.normal(-0.15, 0.35, (count, 1, 1, 1)) - 0.25 * mimicked).astype(np.float32)
    spread = (_WANDER[:, None] * quality * np.exp(0.35 * wander(0.5, len(_LEADERS), 1))).astype(np.float32)
    spread *= 1 + 3.5 * hidden + 0.12 * np.minimum(speed, 6) * (_LIMB > 0)[:, None]
    jitter = (0.1 + 0.25 * np.minimum(speed, 1.5)) * random.standard_normal(
        (count, frames, len(_LEADERS), 2), np.float32
    )
    error = spread * (
        0.7 * _quirks(random, flat) + 0.65 * wander(1, len(_LEADERS), 2) + 0.4 * wander(3, len(_LEADERS), 2) + jitter
    )
    astray = chance(random, 0.004, count, frames, len(_LEADERS), 1) * (_LIMB > 0)[:, None] * np.minimum(speed, 2)
    error += (astray * 0.1 * random.standard_normal(error.shape, np.float32)).astype(np.float32)
    error += 0.3 * (_CHAIN - np.eye(len(_CHAIN), dtype=np.float32)) @ error * (_LIMB > 0)[:, None]
    flat = flat + error[:, :, _GROUP] + _DETAIL * quality * (wander(2, _COUNT, 2) + jitter[:, :, _GROUP])

    # Clothes, shoes and hair shift the small parts in the picture, whichever way she faces.
    shift = random.standard_normal((count, 1, _COUNT, 2))
    flat += (0.6 * _DETAIL * quality * (shift + shift[:, :, OTHER_LANDMARK] * (-1, 1))).astype(np.float32)

    doubt = 6.5 * hidden + 0.3 * np.minimum(speed, 4) + wander(1, len(_LEADERS), 1)
    sure = np.where((_LIMB > 0)[:, None], 4.3 - doubt, 6)[:, :, _GROUP]
    if mimic:
        rows = np.flatnonzero(mimicked)
        usual, logits = mimic(flatten(episodes, place_landmarks(episodes.world, episodes.positions))[0][rows])
        flat[rows] += usual * mimicked[rows]
        sure[rows] = 0.85 * logits + 0.35 * sure[rows]
    seen = np.concatenate([flat / reach, 1 / (1 + np.exp(-sure))], -1).astype(np.float32)
    _swap_sides(random, seen, flat)
    _crop(random, seen, episodes.edges[:, None, None], 0.1 * wander(1, len(_LEADERS), 3)[:, :, _GROUP])
    _lose_hidden(random, seen, hidden[:, :, _GROUP, 0] + 0.2 * wander(1, _COUNT), depth[..., 0])
    return _observation(random, seen, episodes)


def _observation(random: Generator, seen: Floats, episodes: Episodes) -> Observation:
    """Some detectors give no fingers, and some of those no feet."""
    kind = random.random(len(seen))
    for points, share in ((_FINGERS, 0.28), (_SOLES, 0.15)):
        seen[..., points, 2] *= (kind >= share)[:, None, None]
    rays = np.concatenate([seen[..., :2], np.full_like(seen[..., :1], -1)], -1)
    return Observation(rays, seen[..., 2:], episodes.edges[:, None].repeat(seen.shape[1], 1))


def _misplaced(random: Generator, mimicked: Floats) -> Floats:
    """[B, 1, 33, 3]: where the landmarks sit on each body. The two sides mostly agree."""
    count = len(mimicked)
    own = random.standard_normal((count, len(_LEADERS), 3))[:, _GROUP] * _MISPLACED[_GROUP, None]
    own += random.standard_normal((count, _COUNT, 3)) * _DETAIL
    own *= random.uniform(0.4, 1.25, (count, 1, 1))
    offsets = _USUAL + 0.85 * own + 0.5 * own[:, OTHER_LANDMARK] * FLIP
    offsets[:, _HIPS, 0] = _USUAL[_HIPS, 0] + 0.55 * (offsets - _USUAL)[:, _HIPS, 0]
    level = offsets[:, _HIPS, 1:].mean(1, keepdims=True)
    offsets[:, _HIPS, 1:] = level + 0.3 * (offsets[:, _HIPS, 1:] - level)
    offsets[:, _FINGERS + _SOLES] *= random.uniform(0.75, 1.2, (count, 1, 1))
    placed: Floats = (offsets[:, None] - mimicked * (_USUAL - LANDMARK_OFFSETS)).astype(np.float32)
    return placed


def _quirks(random: Generator, flat: Floats) -> Floats:
    """[B, T, 13, 2] of about unit spread: errors that come back whenever the pose does, and so never average away."""
    pose = (flat[:, :, _LEADERS] - flat[:, :, _HIPS].mean(2, keepdims=True)).reshape(*flat.shape[:2], -1)
    mixed = pose @ random.normal(0, 1.6, (len(flat), pose.shape[-1], pose.shape[-1]))
    errors: Floats = 1.4 * np.sin(mixed + random.uniform(0, 2 * np.pi, mixed[:, :1].shape)).astype(np.float32)
    return errors.reshape(*flat.shape[:2], -1, 2)


def _hidden(flat: Floats, depth: Floats) -> Floats:
    """[B, T, 13, 1]: how far each limb's groups are behind the trunk, or behind the same part of the other limb."""
    points, behind = flat[:, :, _LEADERS], depth[:, :, _LEADERS]
    hips = flat[:, :, _HIPS].mean(2, keepdims=True)
    spine = 1.3 * (flat[:, :, _SHOULDERS].mean(2, keepdims=True) - hips)
    share = (dot(points - hips, spine) / (dot(spine, spine) + 1e-6)).clip(-0.15, 1)
    beyond = behind - 1.3 * share * depth[:, :, _SHOULDERS].mean(2, keepdims=True)
    by_trunk = (1 - smoothstep(length(points - hips - share * spine), 0.1, 0.24)) * smoothstep(beyond, 0, 0.15)
    twin = _GROUP[OTHER_LANDMARK[_LEADERS]]
    by_twin = 1 - smoothstep(length(points - points[:, :, twin]), 0.04, 0.2)
    by_twin *= 0.6 * smoothstep(behind - behind[:, :, twin], 0.02, 0.15)
    hidden: Floats = np.maximum(by_trunk, by_twin) * np.where(_LIMB > 0, 1, 0.15).astype(np.float32)[:, None]
    return hidden


def _swap_sides(random: Generator, seen: Floats, flat: Floats) -> None:
    """Now and then, for a few frames, the legs, the arms or all of her have their sides exchanged."""
    legs, arms, everything = _KNEES + _FEET, _ELBOWS + _HANDS, list(range(_COUNT))
    for points, probability in ((legs, 0.004), (_FEET, 0.003), (arms, 0.001), (everything, 0.0015)):
        close = length(flat[:, :, points[-1]] - flat[:, :, points[-2]])[..., 0] < 0.35
        for row, start in np.argwhere(random.random(close.shape) < probability * (0.3 + close)):
            span = seen[row, start : start + random.geometric(0.35)]
            span[:, points] = span[:, OTHER_LANDMARK[points]]


def _crop(random: Generator, seen: Floats, edges: Floats, wander: Floats) -> None:
    """A point outside the picture is dropped, unless the detector doubtfully draws it just inside."""
    outside = (abs(seen[..., :2]) / edges).max(-1, keepdims=True)
    drawn_in = (outside > 1) & (outside < 1.5) & (wander[..., 2:] > random.uniform(0, 0.3, (len(seen), 1, 1, 1)))
    inside = seen[..., :2].clip(-edges, edges) * (1 - abs(wander[..., :2]))
    seen[..., :2] = np.where(drawn_in, inside, seen[..., :2])
    sure = 1 - smoothstep(outside + wander[..., 2:], 0.85, 1.15) * 0.9
    seen[..., 2:3] *= np.where(drawn_in, 0.6 * sure, sure * (outside <= 1))


def _lose_hidden(random: Generator, seen: Floats, hidden: Floats, depth: Floats) -> None:
    """OpenPose gives lower scores than BlazePose, and nothing at all for what is hidden."""
    for row in np.flatnonzero(chance(random, 0.1, len(seen))):
        face = depth[row][:, _FACE]
        seen[row, :, :, 2] *= random.uniform(0.6, 1, _COUNT) * (hidden[row] < 0.6)
        seen[row, :, : len(_FACE), 2] *= face < face[:, landmark_pair("Ear")].mean(1, keepdims=True) + 0.04
        seen[row, :, _FINGERS, 2] = 0
