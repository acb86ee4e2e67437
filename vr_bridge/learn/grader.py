"""Fitting a grader: which side is worked, which features tell the labels apart, and the SVM."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from vr_bridge.body.arrays import Bools, Floats, Ints, unit
from vr_bridge.body.nearness import nearest_stranger
from vr_bridge.body.report import Report, stage, unreported
from vr_bridge.coach.grading import (
    EXTENT,
    ORDER,
    PACE,
    POSTURE,
    Grader,
    dense_features,
    joined,
    outline,
    plain_features,
    sidedness,
)
from vr_bridge.coach.traits import CURVES, curves
from vr_bridge.learn.examples import HANDED, Clips, Example, Validation
from vr_bridge.models.network import Network
from vr_bridge.recognize.features import mirror

_MOST_FOLDS = 10
_SOFTNESS = 0.6  # the SVM's C, on a kernel whose diagonal is about 1
_CLEARLY_BETTER = 0.03  # AUC; with a few people, a smaller gain is luck
_LEAST_REACH = 3.0  # what two people differ by, for examples that are all by one
_DENSE_WEIGHT, _GENERATED_WEIGHT = 0.35, 0.1  # of the DenseNet's features beside the plain; of a generated clip


@dataclass(frozen=True)
class Deep:
    """What a method that needs torch adds to the plain machine."""

    densenet: bytes = b""
    generated: list[Floats] = field(default_factory=list)  # curves
    targets: list[int] = field(default_factory=list)  # of those
    warnings: list[str] = field(default_factory=list)


Deepen: TypeAlias = Callable[[list[Floats], Ints, Report], Deep]  # from the curves and targets of the training clips


@dataclass(frozen=True)
class _View:
    """Which plain features count."""

    measures: tuple[slice, ...] = (EXTENT,)
    either_way: bool = False  # whether too much and too little may mean the same
    handed: bool = False  # whether the labels depend on the side

    def weights(self) -> Floats:
        weights = np.zeros((2, ORDER.stop, CURVES))
        for measure in self.measures:
            weights[: 1 + self.either_way, measure] = 1
        return unit(weights.ravel())


# How far each joint moves carries over best from person to person. The others must earn their place.
_VIEWS = (
    _View(),
    _View((EXTENT, POSTURE)),
    _View((PACE, ORDER)),
    _View((EXTENT, POSTURE, PACE, ORDER), either_way=True),
    _View((EXTENT, POSTURE, ORDER), handed=True),
)


def train_grader(
    examples: Sequence[Example], report: Report = unreported, deepen: Deepen | None = None
) -> tuple[Grader, Validation]:
    """A grader fitted to every example, and calibrated on how it does with each person left out in turn."""
    report(0, 1)
    clips = Clips(examples, _MOST_FOLDS)
    fitting = _Fitting(clips)
    sided = sum(bool(HANDED.search(label)) for label in clips.labels) > 1
    views = [replace(view, handed=view.handed or sided) for view in _VIEWS]
    plain = 0.05 if deepen else 0.95  # of the work
    tried = []
    for done, view in enumerate(views):
        progress = stage(report, plain * done / len(views), plain * (done + 1) / len(views))
        tried.append(clips.held_out(partial(fitting.score, view, None), progress))
    best = int(np.argmax([clips.auc(scores) + _CLEARLY_BETTER * (not index) for index, scores in enumerate(tried)]))
    view, scores = views[best], tried[best]
    if deepen:
        scores = clips.held_out(partial(fitting.score, view, deepen), stage(report, plain, 0.9))
    grader, _, warnings = fitting.fit(view, deepen, np.ones(len(scores), bool), stage(report, max(plain, 0.9), 1))
    report(1, 1)
    # A little farther than all but a few clips lie from the nearest one of another fold.
    reach = max(1.2 * float(np.percentile(nearest_stranger(grader.known, clips.folds), 90)), _LEAST_REACH)
    return replace(grader, sharpness=clips.sharpness(scores), reach=reach), clips.validation(scores, warnings)


class _Fitting:
    """Holds what every fold shares: each clip's curves and plain features, as danced and in a mirror."""

    def __init__(self, clips: Clips) -> None:
        self._clips = clips
        self._curves = [(curves(ticks), curves(mirror(ticks))) for ticks in clips.ticks]
        self._plain = np.array([[plain_features(clip) for clip in both] for both in self._curves], np.float32)
        self._sidedness = np.array([sidedness(*both) for both in self._curves])

    def score(self, view: _View, deepen: Deepen | None, training: Bools, report: Report) -> Floats:
        return self.fit(view, deepen, training, report)[1][~training]

    def fit(
        self, view: _View, deepen: Deepen | None, training: Bools, report: Report
    ) -> tuple[Grader, Floats, list[str]]:
        """An uncalibrated grader, its scores for every clip, and any warnings."""
        # The side that she works is the way in which the clips differ most from their mirror images.
        side = np.linalg.eigh(self._sidedness[training].T @ self._sidedness[training])[1][:, -1] * (not view.handed)
        mirrored = (self._sidedness @ side < 0).astype(int)
        real = [both[index] for both, index in zip(self._curves, mirrored, strict=True)]
        plain, targets = self._plain[np.arange(len(real)), mirrored], self._clips.targets
        spread = plain[training].std(0)
        centre, scale = plain[training].mean(0), spread + 0.05 * np.median(spread, (0, 2))[:, None] + 1e-4

        deep = (
            deepen([real[index] for index in np.flatnonzero(training)], targets[training], report) if deepen else Deep()
        )
        dense = dense_features(Network(deep.densenet) if deep.densenet else None, real + deep.generated)
        features = joined(np.array([*plain, *map(plain_features, deep.generated)]), centre, scale, dense)
        emphasis = np.r_[view.weights(), np.ones(dense.shape[2]) * _DENSE_WEIGHT / np.sqrt(max(dense.shape[2], 1))]
        emphasis /= np.sqrt(features.shape[1])
        importance = np.r_[training, [_GENERATED_WEIGHT] * len(deep.generated)]
        used, everyone = importance > 0, np.r_[targets, deep.targets]
        weights = np.zeros((len(self._clips.labels), *features.shape[1:]), np.float32)
        counted = features[used][..., emphasis > 0] * emphasis[emphasis > 0]
        planes, offsets = _machines(counted.reshape(len(counted), -1), everyone[used], importance[used])
        weights[..., emphasis > 0] = planes.reshape(len(weights), *counted.shape[1:]) * emphasis[emphasis > 0]

        known = np.array([outline(clip) for clip in real])[training]
        densenet = np.frombuffer(deep.densenet, np.uint8)
        grader = Grader(self._clips.labels, side, centre, scale, densenet, weights, offsets, 1.0, known, np.inf)
        return grader, np.tensordot(features[: len(real)], weights, ((1, 2), (1, 2))) + offsets, deep.warnings


def _machines(features: Floats, targets: Ints, importance: Floats) -> tuple[Floats, Floats]:
    """The plane [labels, features] and offset of a linear SVM for each label against the rest."""
    from sklearn.svm import SVC

    kernel, labels = features @ features.T, np.unique(targets)
    planes, offsets = [], []
    for label in labels[: 1 if len(labels) == 2 else None]:
        machine = SVC(C=_SOFTNESS, kernel="precomputed", class_weight="balanced")
        machine.fit(kernel, targets == label, importance)
        planes.append(machine.dual_coef_[0] @ features[machine.support_])
        offsets.append(machine.intercept_[0])
    signs = np.array([1, -1] if len(labels) == 2 else [1])
    return np.array(planes) * signs[:, None], np.array(offsets) * signs
