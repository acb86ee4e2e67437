"""Joint error and acceleration error, as docs/figures.md defines them."""

import numpy as np

from vr_bridge.body.arrays import Floats, interpolate, length
from vr_bridge.body.landmarks import landmark_pair
from vr_bridge.body.skeleton import ANKLES, ELBOWS, HIPS, KNEES, LIMBS, SHOULDERS, WRISTS, centre

LIMB_LANDMARKS = [i for part in ("Shoulder", "Elbow", "Wrist", "Hip", "Knee", "Ankle") for i in landmark_pair(part)]


def from_mediapipe(world: Floats) -> Floats:
    """MediaPipe's world landmarks [T, 33, 3] as joint positions [T, 22, 3]."""
    positions = np.zeros((len(world), 22, 3))
    positions[:, LIMBS] = world[:, LIMB_LANDMARKS] * (1, -1, -1)
    return positions


def _segments(p: Floats) -> Floats:
    hips, neck = centre(p, HIPS)[:, None], centre(p, SHOULDERS)[:, None]
    arms = [p[:, SHOULDERS] - neck, p[:, ELBOWS] - p[:, SHOULDERS], p[:, WRISTS] - p[:, ELBOWS]]
    return np.concatenate([neck - hips, *arms, p[:, KNEES] - hips, p[:, ANKLES] - p[:, KNEES]], 1)


def _rebuild(segments: Floats) -> Floats:
    arms = segments[:, None, :1] + segments[:, 1:7].reshape(-1, 3, 2, 3).cumsum(1)
    legs = segments[:, 7:].reshape(-1, 2, 2, 3).cumsum(1)
    joints = np.concatenate([arms, legs], 1).reshape(-1, 10, 3)
    return joints - joints.mean(1, keepdims=True)


def misses(answer: Floats, truth: Floats) -> Floats:
    """[T, 10, 3] in metres, from positions [T, 22, 3]. A frame with no answer counts as the last answer."""
    answered = np.isfinite(answer[:, LIMBS]).all((1, 2))
    latest = np.maximum.accumulate(np.where(answered, np.arange(len(answer)), answered.argmax()))
    ours, true = _segments(answer[latest]), _segments(truth)
    ours, true = _rebuild(ours * length(true).mean(0) / length(ours).mean(0)), _rebuild(true)
    u, spread, v = np.linalg.svd(ours.reshape(-1, 3).T @ true.reshape(-1, 3))
    signs = np.array([1, 1, np.sign(np.linalg.det(u @ v))])
    return ours @ (u * signs) @ v * (spread @ signs / (ours**2).sum()) - true


def errors(times: Floats, answer: Floats, truth: Floats) -> tuple[float, float]:
    """One clip's joint error and acceleration error, in millimetres."""
    miss = misses(answer, truth)
    even = interpolate(times, miss, np.arange(times[0], times[-1] + 1e-4, 1 / 30))
    return 1000 * float(length(miss).mean()), 1000 * float(length(np.diff(even, 2, axis=0)).mean())
