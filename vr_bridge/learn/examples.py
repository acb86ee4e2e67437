"""An instructor's labelled examples, and how well a model that is fitted to them does on people who were left out."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from vr_bridge.body.arrays import Bools, Floats, Ints
from vr_bridge.body.motion import Motion
from vr_bridge.body.nearness import softmax
from vr_bridge.body.report import Report, stage, unreported
from vr_bridge.coach.traits import SHORTEST, clip_of
from vr_bridge.errors import BridgeError
from vr_bridge.formats.motion import TAKE_SUFFIXES, motion_files
from vr_bridge.recognize.features import ticks_of

# A label like these is not the same movement in a mirror. "Upright", "révérence" and "tour en l'air" are.
HANDED = re.compile(r"left|(?<!up)(?<!b)right|clockwise|(?<![^\W\d_])(c?cw|l|r)(?![^\W\d_]|['\u2019])", re.IGNORECASE)
_ENOUGH_CLIPS, _ENOUGH_PEOPLE = 10, 4  # of each label; in all


@dataclass(frozen=True)
class Example:
    label: str
    person: str
    motion: Motion


class Validation(msgspec.Struct, frozen=True):
    """How a method did on clips that it was not fitted to."""

    labels: list[str]
    clips: int
    people: int
    by_person: bool  # whether whole people were left out, or only clips
    accuracy: float
    auc: float  # the mean over labels, each against the rest
    matrix: list[list[int]]  # by what was done, then by what it was taken for
    warnings: list[str]  # why the figures cannot be trusted
    summary: str


def read_examples(
    folder: Path, read: Callable[[Path], Motion], warn: Callable[[str], None], report: Report = unreported
) -> list[Example]:
    """A folder for each label. A clip's person is its folder inside that, or else its name up to an underscore."""
    if not folder.is_dir():
        raise BridgeError(f"{folder} is not a folder.")
    examples, paths = [], motion_files(folder, TAKE_SUFFIXES)
    for done, path in enumerate(paths):
        report(done, len(paths))
        if path.parent == folder:
            warn(f"Leaving out {path}: it is in no label's folder.")
            continue
        label, person, *deeper = path.relative_to(folder).parts
        if len(ticks_of(motion := read(path))) < SHORTEST:
            warn(f"Leaving out {path}: the dancer is hardly seen in it.")
        else:
            examples.append(Example(label, person if deeper else person.rpartition("_")[0].partition("_")[0], motion))
    counts = Counter(example.label for example in examples)
    if len(counts) < 2:
        raise BridgeError(f"{folder} must hold a folder of clips for each of at least two labels.")
    if lone := [label for label, count in counts.items() if count < 2]:
        raise BridgeError(f"{folder / lone[0]} has one clip. A label needs at least two, and ten or more are better.")
    return examples


class Clips:
    """Examples made ready for fitting, and dealt into at most `most_folds` folds: by person, where that can be done."""

    def __init__(self, examples: Sequence[Example], most_folds: int) -> None:
        self._counts = Counter(example.label for example in examples)
        if len(self._counts) < 2 or min(self._counts.values()) < 2:
            raise BridgeError("Training needs at least two labels, and at least two examples of each.")
        self.labels = sorted(self._counts)
        self.targets: Ints = np.array([self.labels.index(example.label) for example in examples])
        self.ticks = [clip_of(example.motion) for example in examples]
        people, person = np.unique([example.person.casefold() for example in examples], return_inverse=True)
        self._people = len(people)
        self.folds: Ints = person % most_folds
        spread = [len(set(self.folds[self.targets == target])) for target in range(len(self.labels))]
        self._lone = [label for label, folds in zip(self.labels, spread, strict=True) if folds < 2]
        if self._lone:
            self.folds = np.argsort(np.argsort(self.targets, kind="stable")) % min(most_folds, 5)

    def held_out(self, score: Callable[[Bools, Report], Floats], report: Report = unreported) -> Floats:
        """Each clip's scores [clips, labels]. `score` fits to the clips that are marked, and scores the others."""
        scores, folds = np.zeros((len(self.targets), len(self.labels))), np.unique(self.folds)
        for done, fold in enumerate(folds):
            progress = stage(report, done / len(folds), (done + 1) / len(folds))
            scores[self.folds == fold] = score(self.folds != fold, progress)
            progress(1, 1)
        return scores

    def sharpness(self, scores: Floats) -> float:
        """The factor under which held-out scores are the best log odds.

        As in Platt's scaling, the targets fall short of certainty by what so few clips cannot rule out.
        """
        doubt = 1 / (len(scores) / 2 + 2)
        wanted = np.where(np.eye(len(self.labels))[self.targets], 1 - doubt, doubt / (len(self.labels) - 1))
        wanted /= np.bincount(self.targets)[self.targets, None]  # every label counts alike, however many clips it has
        factors = np.geomspace(0.02, 200, 100)
        return float(min(factors, key=lambda factor: -(wanted * np.log(softmax(factor * scores) + 1e-30)).sum()))

    def auc(self, scores: Floats) -> float:
        from sklearn.metrics import roc_auc_score

        return float(roc_auc_score(np.eye(len(self.labels))[self.targets], scores - scores.mean(1, keepdims=True)))

    def validation(self, scores: Floats, remarks: Sequence[str] = ()) -> Validation:
        count, auc = len(scores), self.auc(scores)
        matrix = np.zeros((len(self.labels), len(self.labels)), int)
        np.add.at(matrix, (self.targets, scores.argmax(1)), 1)
        accuracy, folds = float(np.trace(matrix) / count), len(set(self.folds))
        out = "clips" if self._lone else "one person" if folds == self._people else f"people, in {folds} groups,"
        summary = f"Leaving {out} out: {accuracy:.0%} of {count} clips right, AUC {auc:.3f}."
        warnings = [*self._doubts(float(np.mean(matrix.diagonal() / matrix.sum(1)))), *remarks]
        return Validation(
            self.labels, count, self._people, not self._lone, accuracy, auc, matrix.tolist(), warnings, summary
        )

    def _doubts(self, recall: float) -> list[str]:
        doubts = []
        label, fewest = self._counts.most_common()[-1]
        if fewest < _ENOUGH_CLIPS:
            doubts.append(f"Too few examples to trust this: {label} has {fewest}. Aim for {_ENOUGH_CLIPS} of each.")
        if self._lone:
            doubts.append(
                f"Expect worse on someone new: nobody was left out, as {self._lone[0]} needs examples by more people."
            )
        elif self._people < _ENOUGH_PEOPLE:
            doubts.append(f"Too few people to trust this: {self._people}. Aim for {_ENOUGH_PEOPLE} or more.")
        if recall < 0.3 + 0.7 / len(self.labels):
            doubts.append("That is little better than guessing. Check that the labels differ in how the body moves.")
        return doubts
