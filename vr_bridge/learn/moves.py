"""Learning a studio's moves from a few clips of each, with the two namers that need no torch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from vr_bridge.body.arrays import Bools, Floats, Ints
from vr_bridge.body.nearness import nearest_stranger
from vr_bridge.body.report import Report, stage, unreported
from vr_bridge.coach.clusters import organise
from vr_bridge.coach.moves import Moves
from vr_bridge.coach.namers import Kernels, Namer, Templates, random_patterns
from vr_bridge.coach.precedents import Precedents
from vr_bridge.coach.traits import traits
from vr_bridge.learn.examples import HANDED, Clips, Example, Validation
from vr_bridge.learn.phrases import Phrase, fit_cutter, join_phrases, other_dance
from vr_bridge.recognize.features import mirror

_MOST_FOLDS = 5
_PATTERNS, _RIDGE = 2048, 0.1
_MIRRORED = 0.3  # the weight of a mirror image, so that two moves that mirror each other can still be told apart
_MAP_SIDE = 16
_OUTLINE = 512  # patterns
_LEAST_APART = 0.15  # what two people differ by, for examples that are all by one
_REACH = 1.15  # times what two people usually differ by


@dataclass(frozen=True)
class Syllabus:
    """What a namer is fitted to: the clips, and their mirror images."""

    ticks: list[Floats]
    targets: Ints
    weights: Floats
    folds: Ints  # clips of one person share one

    @property
    def labels(self) -> int:
        return int(self.targets.max()) + 1

    def sampled_traits(self) -> list[Floats]:
        """Of up to about a hundred ticks of each clip."""
        return [traits(ticks)[:: 1 + len(ticks) // 96] for ticks in self.ticks]

    @classmethod
    def of(cls, clips: Clips, used: Bools) -> "Syllabus":
        own = np.flatnonzero(used).tolist()
        either = [index for index in own if not HANDED.search(clips.labels[clips.targets[index]])]
        ticks = [clips.ticks[index] for index in own] + [mirror(clips.ticks[index]) for index in either]
        weights = np.repeat([1, _MIRRORED], [len(own), len(either)])
        return cls(ticks, clips.targets[own + either], weights, clips.folds[own + either])


Fit: TypeAlias = Callable[[Syllabus, Report], Namer]
FitCtc: TypeAlias = Callable[[Sequence[Phrase], int, Report], bytes]  # from the phrases and the number of labels


def fit_kernels(syllabus: Syllabus, report: Report) -> Kernels:
    from sklearn.linear_model import Ridge

    described = syllabus.sampled_traits()
    patterns = random_patterns(np.concatenate(described), _PATTERNS, np.random.default_rng(0))
    namer = Kernels(*patterns, *[np.zeros(0)] * 3)
    means = np.array([namer.embed(clip).mean(0) for clip in described])
    namer = replace(namer, centre=np.sqrt(means).mean(0))
    ridge = Ridge(_RIDGE).fit(namer.describe(means), np.eye(syllabus.labels)[syllabus.targets], syllabus.weights)
    return replace(namer, weights=ridge.coef_.T.astype(np.float32), offsets=ridge.intercept_)


def fit_templates(syllabus: Syllabus, report: Report) -> Templates:
    order = np.argsort(syllabus.targets, kind="stable")
    described = [traits(syllabus.ticks[index]) for index in order]
    poses = np.concatenate(described)
    nodes = organise(poses, np.random.default_rng(0).choice(poses, _MAP_SIDE**2), _MAP_SIDE, _MAP_SIDE / 4)
    firsts = np.searchsorted(syllabus.targets[order], np.arange(syllabus.labels))
    namer = Templates(nodes, np.zeros(0), firsts, np.zeros(0))
    histograms = np.array([namer.embed(clip).mean(0) for clip in described])
    return replace(namer, histograms=histograms, handicaps=0.02 * (1 - syllabus.weights[order]))


def fit_precedents(syllabus: Syllabus) -> Precedents:
    """Its reach follows how far a clip usually lies from the nearest of its label by someone else."""
    described = syllabus.sampled_traits()
    patterns = random_patterns(np.concatenate(described), _OUTLINE, np.random.default_rng(0))
    precedents = Precedents(*patterns, np.zeros(0), syllabus.targets, np.zeros(()))
    known, by_label = np.array([precedents.outline(clip) for clip in described]), np.arange(syllabus.labels)[:, None]
    apart = [nearest_stranger(known[own], syllabus.folds[own]) for own in by_label == syllabus.targets]
    reach = _REACH * max(np.median(np.concatenate(apart)), _LEAST_APART)
    return replace(precedents, known=known, reach=np.array(reach))


def score_clips(namer: Namer, clips: Sequence[Floats]) -> Floats:
    """[clips, labels]."""
    return namer.score(np.array([namer.embed(traits(ticks)).mean(0) for ticks in clips]))


def phrase_count(labels: int) -> int:
    """How many phrases to join, so that each move is seen in about a hundred."""
    return max(min(25 * labels, 400), labels, 60)


def train_moves(
    examples: Sequence[Example], report: Report = unreported, fit: Fit = fit_kernels, fit_ctc: FitCtc | None = None
) -> tuple[Moves, Validation]:
    """Moves fitted to every example, and calibrated on how their clips are named with people left out."""
    report(0, 1)
    clips = Clips(examples, _MOST_FOLDS)
    one_fit = 0.3 if fit in (fit_kernels, fit_templates) else 15
    work = np.cumsum([0, _MOST_FOLDS * one_fit, one_fit, 6, 5, 22 * bool(fit_ctc)])  # each stage's usual seconds
    checking, naming, joining, cutting, hearing = (
        stage(report, *ends / work[-1]) for ends in np.c_[work[:-1], work[1:]]
    )

    def score(training: Bools, progress: Report) -> Floats:
        left_out = [clips.ticks[index] for index in np.flatnonzero(~training)]
        return score_clips(fit(Syllabus.of(clips, training), progress), left_out)

    scores = clips.held_out(score, checking)
    syllabus = Syllabus.of(clips, np.ones(len(scores), bool))
    namer, precedents = fit(syllabus, naming), fit_precedents(syllabus)
    phrases = join_phrases(examples, clips.labels, phrase_count(len(clips.labels)), joining)
    others = other_dance()
    cutter = fit_cutter(phrases, others, len(clips.labels), cutting)
    # The fewer the clips of a move, the lower someone else's version scores, and other dance with it.
    cutter = replace(cutter, stretch_weights=cutter.stretch_weights * (1 + (len(clips.labels) / len(examples)) ** 2))
    mixed = phrases + others[: len(phrases) // 4]
    ctc = np.frombuffer(fit_ctc(mixed, len(clips.labels), hearing) if fit_ctc else b"", np.uint8)
    least = min(0.8 * float(np.percentile(scores.max(1), 5)), 0.6)
    report(1, 1)
    return Moves(clips.labels, namer, clips.sharpness(scores), least, cutter, precedents, ctc), clips.validation(scores)
