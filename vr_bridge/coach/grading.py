"""Grading a clip as an instructor's examples were graded: a linear SVM on features of each body part."""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from vr_bridge.body.arrays import Floats, interpolate
from vr_bridge.body.motion import Motion
from vr_bridge.body.nearness import softmax
from vr_bridge.body.skeleton import REST
from vr_bridge.coach.traits import PARTS, clip_of, curves
from vr_bridge.formats.fitted import read_fitted, write_fitted
from vr_bridge.formats.npz import Arrays
from vr_bridge.models.limited import LimitedNetwork
from vr_bridge.models.network import Network
from vr_bridge.recognize.features import mirror

STEPS = 32  # in a clip as the DenseNet sees it
# What `plain_features` measures of each curve.
EXTENT, POSTURE, PACE, ORDER = slice(0, 2), slice(2, 3), slice(3, 4), slice(4, 6)
_OTHER_PART = [1, 0, 3, 2, 4]


class Grade(msgspec.Struct, frozen=True):
    label: str
    probabilities: dict[str, float]
    parts: dict[str, float]  # each body part's share of the evidence for the label, the largest first
    familiar: bool  # false for a clip that is unlike every example; its probabilities are then drawn toward even


def plain_features(clip: Floats) -> Floats:
    """Curves [T, PARTS, CURVES] -> [PARTS, 6, CURVES]. Logarithms let a small wobble count beside a large swing."""
    ordered, edge = np.sort(clip, 0), len(clip) // 50  # a long clip's extremes may be the tracker's slips
    extent = clip.std(0), ordered[-1 - edge] - ordered[edge]
    pace = abs(np.diff(clip, axis=0)).mean(0)
    waves = np.cos(np.pi * np.outer((1, 2), np.arange(len(clip)) + 0.5) / len(clip)) / len(clip)
    return np.stack(
        [*np.log(np.add(extent, 0.01)), clip.mean(0), np.log(pace + 0.001), *np.tensordot(waves, clip, 1)], 1
    )


def sidedness(one: Floats, other: Floats) -> Floats:
    """How a clip's curves differ from its mirror image's: a vector that changes sign with the side that she works."""
    return np.concatenate([one.mean(0) - other.mean(0), 3 * (one.std(0) - other.std(0))]).ravel()


def outline(clip: Floats) -> Floats:
    """How far each curve spreads, on a scale where what the camera's noise does is small."""
    spreads: Floats = np.log(clip.std(0).ravel() + 0.08)
    return spreads


def stretched(clip: Floats, steps: int) -> Floats:
    return interpolate(np.linspace(0, 1, len(clip)), clip, np.linspace(0, 1, steps)).astype(np.float32)


def joined(plain: Floats, centre: Floats, scale: Floats, dense: Floats) -> Floats:
    """[..., PARTS, features]: each plain feature in standard units, its size either way, and the DenseNet's."""
    standard = (plain - centre) / scale
    # Too much and too little may both be wrong, which a linear machine cannot tell from the feature alone.
    both = np.concatenate([standard, abs(standard) - 0.8], -2)
    return np.concatenate([both.reshape(*plain.shape[:-2], -1), dense], -1)


def dense_features(network: Network | None, clips: list[Floats]) -> Floats:
    """[clips, PARTS, features], of which there are none without a network."""
    if network is None:
        return np.zeros((len(clips), len(PARTS), 0))
    return network(np.stack([stretched(clip, STEPS) for clip in clips]))[0]


@dataclass(frozen=True, eq=False)
class Grader:
    labels: list[str]
    side: Floats  # a clip whose `sidedness` points against this is mirrored; zero where the labels depend on the side
    centre: Floats  # [PARTS, 6, CURVES], and so is `scale`
    scale: Floats
    densenet: NDArray[np.uint8]  # ONNX; empty for the plain machine
    weights: Floats  # [labels, PARTS, features]
    offsets: Floats  # [labels]
    sharpness: float  # turns scores into calibrated log odds
    known: Floats  # [examples, PARTS * CURVES]: the `outline` of each
    reach: float  # how far from the nearest of `known` another person's clip may lie

    def grade(self, motion: Motion) -> Grade:
        ticks = clip_of(motion)
        clip, other = curves(ticks), curves(mirror(ticks))
        mirrored = bool(sidedness(clip, other) @ self.side < 0)
        clip = other if mirrored else clip
        features = joined(plain_features(clip), self.centre, self.scale, dense_features(self._network, [clip])[0])
        evidence = np.vecdot(self.weights, features)
        scores = self.sharpness * (evidence.sum(1) + self.offsets)
        rival, best = np.argsort(scores)[-2:]

        # A linear machine grows surer the farther a clip lies from all that it has seen, standing still included.
        strangeness = float(np.linalg.norm(self.known - outline(clip), axis=1).min()) / self.reach
        trust = (1 - 1 / (len(self.known) + 2)) / max(strangeness, 1) ** 6
        probabilities = trust * softmax(scores) + (1 - trust) / len(scores)
        support = np.maximum(evidence[best] - evidence[rival], 0)[_OTHER_PART if mirrored else slice(None)]
        shares = (support / (support.sum() + 1e-9)).round(3)
        parts = {PARTS[part]: float(shares[part]) for part in np.argsort(-shares)}
        return Grade(self.labels[best], dict(zip(self.labels, probabilities.tolist(), strict=True)), parts, trust > 0.5)

    @cached_property
    def _network(self) -> Network | None:
        return LimitedNetwork(self.densenet.tobytes()) if self.densenet.size else None


def write_grader(path: Path, grader: Grader) -> None:
    write_fitted(path, "grader", {field.name: getattr(grader, field.name) for field in fields(Grader)})


def read_grader(path: Path) -> Grader:
    names = [field.name for field in fields(Grader)]

    def build(arrays: Arrays) -> Grader:
        plain = {"labels": [str(label) for label in arrays["labels"]]}
        numbers = {name: float(arrays[name]) for name in ("sharpness", "reach")}
        grader = Grader(**{**{name: arrays[name] for name in names}, **plain, **numbers})  # type: ignore[arg-type]
        grader.grade(Motion(np.array([0, 0.5]), np.stack([REST, REST])))
        return grader

    return read_fitted(path, "grader", names, build)
