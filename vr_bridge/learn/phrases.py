"""Continuous movement with known moves in it, joined from an instructor's examples, and the cutter fitted to that."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np

from vr_bridge.body.arrays import Floats, Ints
from vr_bridge.body.motion import Motion
from vr_bridge.body.report import Report, stage
from vr_bridge.body.skeleton import FLIP, LIMBS, OTHER_SIDE
from vr_bridge.coach.cutting import STRIDE, Cutter, stretch_sizes
from vr_bridge.coach.namers import random_patterns
from vr_bridge.coach.traits import moving, traits
from vr_bridge.edit.compose import SEARCH, compose
from vr_bridge.errors import BridgeError
from vr_bridge.learn.examples import HANDED, Example
from vr_bridge.learn.wandering import wander
from vr_bridge.mannequin.choreography import perform
from vr_bridge.recognize.features import RATE, resample, ticks_of

_LONGEST = 30.0  # s of an example that are used
_IDLE, _MIRRORED, _PAUSED = 0.05, 0.25, 0.25  # the share of clips that are generated idling, or mirrored; of joins
_MEMBERS, _PATTERNS, _VARIANTS, _RIDGE = 4, 512, 2, 1.0
_MOST_STEPS = 12000
_OTHERS, _STRAY_STRETCHES = 150, 20  # phrases with no move, and the stretches of each that are learned from
_BUILD, _WARP = 0.02, 0.15  # m that a joint sits elsewhere; the spread of the pace's logarithm


@dataclass(frozen=True)
class Phrase:
    ticks: Floats
    targets: Ints  # the label of each move in turn
    spans: Floats  # [moves, 2]: the ticks at which each starts and ends

    def classes(self, nothing: int) -> Ints:
        """The label of each whole step."""
        middles = np.arange(len(self.ticks) // STRIDE) * STRIDE + STRIDE // 2
        classes = np.full(len(middles), nothing)
        for target, (start, end) in zip(self.targets, self.spans, strict=True):
            classes[(middles >= start) & (middles <= end)] = target
        return classes

    def varied(self, rng: np.random.Generator) -> "Phrase":
        """At an uneven pace, with a pause here and there, and as a tracker might see another body."""
        count = len(self.ticks)
        knots = rng.normal(rng.normal(0, _WARP), _WARP, count // 20 + 2)
        lasting = np.exp(np.interp(np.arange(count - 1) / 20, range(len(knots)), knots))
        for join in np.r_[0, self.spans[:-1, 1] + 1, count - 2].astype(int).clip(max=count - 2):
            lasting[join] += (rng.random() < _PAUSED) * rng.uniform(0.3, 2) * RATE
        arrivals = np.r_[0, lasting.cumsum()]
        ticks = resample(self.ticks, np.interp(np.arange(max(arrivals[-1], STRIDE)), arrivals, range(count)))
        build, jitter = rng.normal(0, _BUILD, (12, 3)), rng.normal(0, rng.uniform(0, _BUILD / 2), (len(ticks), 12, 3))
        ticks[..., :3] += build + jitter
        return Phrase(ticks, self.targets, np.interp(self.spans.clip(1, count - 2), range(count), arrivals))


def join_phrases(examples: Sequence[Example], labels: list[str], count: int, report: Report) -> list[Phrase]:
    """Three to six moves each, by one person where she shows enough of them. Every label leads about as often."""
    rng = np.random.default_rng(0)
    by_label, by_person = defaultdict(list), defaultdict(list)
    for example in _trimmed(examples):
        by_label[example.label].append(example)
        by_person[example.person].append(example)
    everyone = [example for label in labels for example in by_label[label]]
    idling = [perform("idle", rng, RATE).motion for _ in range(8)]
    phrases = []
    for done in range(count):
        report(done, count)
        leading = by_label[labels[done % len(labels)]]
        first = leading[rng.integers(len(leading))]
        own = by_person[first.person] if len({e.label for e in by_person[first.person]}) > 2 else everyone
        drawn = [first, *(own[index] for index in rng.integers(len(own), size=rng.integers(2, 6)))]
        takes, targets = [], []
        for example in (drawn[index] for index in rng.permutation(len(drawn))):
            if rng.random() < _IDLE:
                takes.append(idling[rng.integers(len(idling))])
                targets.append(-1)
            flipped = rng.random() < _MIRRORED and not HANDED.search(example.label)
            take = example.motion
            takes.append(Motion(take.times, take.positions[:, OTHER_SIDE] * FLIP) if flipped else take)
            targets.append(labels.index(example.label))
        routine, named = compose(takes, SEARCH * (rng.random() < 0.7), RATE), np.array(targets) >= 0
        phrases.append(
            Phrase(ticks_of(routine.motion), np.array(targets)[named], np.array(routine.spans)[named] * RATE)
        )
    return phrases


def other_dance() -> list[Phrase]:
    """Phrases with no move in them. Without these, whatever she dances is taken for the move that it is most like."""
    return [Phrase(ticks, np.zeros(0, int), np.zeros((0, 2))) for ticks in wander(_OTHERS, np.random.default_rng(0))]


def _trimmed(examples: Sequence[Example]) -> Iterator[Example]:
    """Without long waits at their ends, and without those that last so long that they must hold other moves too."""
    cut = []
    for example in examples:
        if np.isnan(example.motion.positions[:, LIMBS]).any(2).all(0).any():
            whose = f" by {example.person}" * bool(example.person)
            raise BridgeError(f"An example of {example.label}{whose} lacks part of an arm or a leg. Leave it out.")
        part, times = moving(ticks := ticks_of(example.motion)), example.motion.times
        seen = times[np.isfinite(example.motion.positions[:, LIMBS]).any((1, 2))]
        start, end = seen[0] + (part.start - 4) / RATE, seen[-1] - (len(ticks) - part.stop - 4) / RATE
        kept = (times >= max(start, seen[0])) & (times <= min(end, seen[-1], start + _LONGEST))
        cut.append(replace(example, motion=example.motion[kept]))
    seconds = np.array([np.ptp(example.motion.times) for example in cut])
    labels = np.array([example.label for example in cut])
    return (e for e, own in zip(cut, seconds, strict=True) if own <= 4 * np.median(seconds[labels == e.label]))


def fit_cutter(phrases: Sequence[Phrase], others: Sequence[Phrase], labels: int, report: Report) -> Cutter:
    """The mean of several, each with its own patterns and variants. One alone depends too much on its luck."""
    members = [
        _fit_member(phrases, others, labels, np.random.default_rng(n), stage(report, n / _MEMBERS, (n + 1) / _MEMBERS))
        for n in range(_MEMBERS)
    ]

    def dealt(parts: Sequence[Floats]) -> Floats:
        """One of each in turn along the last axis, so that a window's share of the patterns holds some of all."""
        return np.stack(parts, -1).reshape(*parts[0].shape[:-1], -1)

    def mean(weights: Sequence[Floats]) -> Floats:
        """Features have unit length together, so each member's are shorter than they were alone."""
        return np.vstack([dealt([w[:-1].T for w in weights]).T / _MEMBERS**0.5, np.mean(weights, 0)[-1]])

    lengths, patterns, thresholds, centres, stretches, steps = zip(*map(astuple, members), strict=True)
    return Cutter(lengths[0], dealt(patterns), dealt(thresholds), dealt(centres), mean(stretches), mean(steps))


def _fit_member(
    phrases: Sequence[Phrase], others: Sequence[Phrase], labels: int, rng: np.random.Generator, report: Report
) -> Cutter:
    """A stretch is scored by how well it overlaps a true move, so half of a move, or two, score nothing.

    The `others` hold no move. They have no say in the patterns, which must tell the moves from one another.
    """
    varied = [phrase.varied(rng) for _ in range(_VARIANTS) for phrase in phrases]
    described = [traits(phrase.ticks) for phrase in varied]
    targets, spans = np.concatenate([p.targets for p in phrases]), np.concatenate([p.spans for p in phrases])
    lengths = np.array([max(np.median(np.ptp(spans[targets == label], axis=1)) / STRIDE, 2) for label in range(labels)])
    cutter = Cutter(lengths, *random_patterns(np.concatenate(described), _PATTERNS, rng), *[np.zeros(0)] * 3)
    cutter = replace(cutter, centre=np.mean([np.sqrt(cutter.responses(each[:60]).mean(0)) for each in described], 0))

    stretches, steps, sizes = _Regression(), _Regression(), stretch_sizes(lengths)
    every = 1 + sum(map(len, described)) // STRIDE // _MOST_STEPS
    material = [*zip(varied, described, strict=True), *((phrase, traits(phrase.ticks)) for phrase in others)]
    for done, (phrase, each) in enumerate(material):
        report(done, 1.2 * len(material))
        sums = np.cumsum(np.pad(cutter.responses(each), ((1, 0), (0, 0))), 0)
        known, true = len(sums) - 1, (phrase.spans + np.array([0, 1])) / STRIDE
        near = [true + rng.normal(0, off, true.shape) * np.diff(true) for off in (0.05, 0.15, 0.5)]
        tries = 2 * len(true) or _STRAY_STRETCHES
        anywhere = rng.integers(known, size=(tries, 1)) + rng.choice(sizes, (tries, 1)) * (-0.5, 0.5)
        starts, ends = np.concatenate([*near, anywhere]).round().astype(int).clip(0, known).T
        shared = np.minimum(ends[:, None], true[:, 1]) - np.maximum(starts[:, None], true[:, 0])
        overlaps = shared / ((ends - starts)[:, None] + np.diff(true)[:, 0] - shared.clip(0))
        wanted = ((overlaps - 0.4) / 0.45).clip(0, 1) @ np.eye(labels)[phrase.targets]
        stretches.add(cutter.stretch_features(sums, known, starts, ends), wanted)
        some = np.arange(min(int(rng.integers(every)), known - 1), known, every)
        steps.add(cutter.step_features(sums, known, some), np.eye(labels + 1)[phrase.classes(labels)[some]])
    return replace(cutter, stretch_weights=stretches.solve(), step_weights=steps.solve())


class _Regression:
    """Ridge regression by its normal equations, so that memory does not grow with the rows."""

    def __init__(self) -> None:
        self._rows: list[Floats] = []
        self._products: Floats = np.zeros((), np.float32)
        self._width = 0

    def add(self, features: Floats, wanted: Floats) -> None:
        self._width = features.shape[1]
        self._rows.append(np.concatenate([features, wanted], 1, dtype=np.float32))
        if len(self._rows) > 100:
            self._gather()

    def solve(self) -> Floats:
        from scipy.linalg import solve

        self._gather()
        squares, wanted = np.split(self._products[: self._width], [self._width], 1)
        weights: Floats = solve(squares + _RIDGE * np.eye(self._width, dtype=np.float32), wanted, assume_a="pos")
        return weights

    def _gather(self) -> None:
        if self._rows:
            rows, self._rows = np.concatenate(self._rows), []
            self._products = self._products + rows.T @ rows
