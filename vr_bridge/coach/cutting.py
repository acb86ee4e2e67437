"""Cutting continuous movement into moves: every likely stretch is scored, and the best way through them is taken."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from vr_bridge.body.arrays import Floats, Ints, unit
from vr_bridge.coach.namers import respond

STRIDE = 3  # ticks in a step, which is as finely as movement is cut
AHEAD = 2  # steps after a stretch that tell whether it has ended
# What a move gains, in steps' worth of a sure label: for being whole, beside one for each step that it lasts. What it
# costs: in any case, for each step that it usually lasts, and for lasting e times too long. What a step in no move
# costs. At one price for all, short moves would be passed over and long ones cut in two.
_WHOLE, _CUT, _LONG, _ODD, _IDLE = 3.0, 0.5, 0.15, 0.6, 0.25
_CTC_WEIGHT, _CTC_LONG, _CTC_ODD, _CTC_IDLE = 0.5, 0.5, 4.0, 3.0  # beside the second head's log probabilities
_CTC_SAY = 1 / 8  # beside the search
_BLOCK = 300 * STRIDE  # ticks


Opinion: TypeAlias = tuple[Floats, Floats, float]  # on one step, as `Path.extend` takes it


class Cut(NamedTuple):
    start: int  # steps
    end: int
    label: int
    confidence: float


class Path:
    """The best way to cut what has come so far, by dynamic programming. It remembers `memory` steps, or all."""

    def __init__(self, memory: int | None = None) -> None:
        self.steps = 0
        self._totals = deque([0.0], maxlen=memory)
        self._last: deque[Cut | None] = deque([None], maxlen=memory)  # the move with which the best way to a step ends

    def extend(self, sizes: Ints, gains: Floats, confidences: Floats, idle: float) -> None:
        """One more step. `gains` [sizes, labels] are for a move that ends with it, and `idle` is for none."""
        totals = gains + np.array([self._totals[-size] for size in sizes.tolist()])[:, None]
        row, label = divmod(int(totals.argmax()), totals.shape[1])
        self.steps += 1
        if totals[row, label] > self._totals[-1] + idle:
            self._totals.append(float(totals[row, label]))
            self._last.append(Cut(self.steps - int(sizes[row]), self.steps, label, float(confidences[row, label])))
        else:
            self._totals.append(self._totals[-1] + idle)
            self._last.append(None)

    def cuts(self) -> list[Cut]:
        last, found = list(self._last), []
        back = 1
        while back <= len(last):
            if cut := last[-back]:
                found.append(cut)
            back += cut.end - cut.start if cut else 1
        return found[::-1]


@dataclass(frozen=True, eq=False)
class Cutter:
    """Two ridge regressions on random patterns: whether a stretch is one whole move, and which move a step is in.

    Their methods take `sums` [steps + 1, patterns], the running total of `responses`. It may be a ring.
    """

    lengths: Floats  # [labels]: how many steps each usually lasts
    patterns: Floats  # [TRAITS, patterns]
    thresholds: Floats  # [patterns]
    centre: Floats  # [patterns]
    stretch_weights: Floats  # [features + 1, labels]
    step_weights: Floats  # [features + 1, labels + 1]; the last class is no move

    def responses(self, traits: Floats) -> Floats:
        """[whole steps, patterns]."""
        shown = respond(traits[: len(traits) // STRIDE * STRIDE], self.patterns, self.thresholds)
        steps: Floats = shown.reshape(-1, STRIDE, len(self.thresholds)).mean(1)
        return steps

    def stretch_features(self, sums: Floats, known: int, starts: Ints, ends: Ints) -> Floats:
        """The whole, its halves, and what happens across each end. `known` steps have been summed."""
        middles = (starts + ends) // 2
        halves = (starts, middles, 2, 0.7), (middles, ends, 2, 0.7)
        edges = (starts - 1, starts + 1, 4, 0.5), (ends - 1, ends + AHEAD, 4, 0.5)
        return self._pooled(sums, known, (starts, ends, 1, 1), *halves, *edges)

    def step_features(self, sums: Floats, known: int, steps: Ints) -> Floats:
        around = (steps - 5, steps + 1, 2, 0.7), (steps, steps + AHEAD + 1, 2, 0.7)
        return self._pooled(sums, known, (steps - 1, steps + 2, 1, 1), *around)

    def _pooled(self, sums: Floats, known: int, *windows: tuple[Ints, Ints, int, float]) -> Floats:
        """For each window: its starts and ends, one in how many patterns it uses, and its weight. A 1 comes last."""
        parts = []
        for starts, ends, every, weight in windows:
            first, used = np.minimum(np.maximum(starts, 0), known - 1), slice(len(self.thresholds) // every)
            last = np.minimum(np.maximum(ends, first + 1), known)
            means = (sums[last % len(sums), used] - sums[first % len(sums), used]).astype(np.float32)
            means /= (last - first)[:, None]
            parts.append(weight * unit(np.sqrt(np.maximum(means, 0)) - self.centre[used]))
        return np.concatenate([*parts, np.ones((len(parts[0]), 1), np.float32)], 1)


def stretch_sizes(lengths: Floats) -> Ints:
    """The numbers of steps that a move is tried at, each about an eighth more than the last."""
    shortest, longest = max(lengths.min() / 3, 2), 2 * lengths.max() + 2
    return np.unique(np.geomspace(shortest, longest, 2 + int(8 * np.log(longest / shortest))).round().astype(int))


def oddness(sizes: Ints, lengths: Floats) -> Floats:
    """[sizes, labels]: how unusual each size is for each move."""
    squares: Floats = np.log(sizes[:, None] / lengths) ** 2
    return squares


class Search:
    """One dancer's `path` through her moves, a step at a time. It runs `AHEAD` steps behind her until `finish`."""

    def __init__(self, cutter: Cutter, forgetful: bool = False, opinions: Iterator[Opinion] | None = None) -> None:
        self._cutter, self._opinions, self._sizes = cutter, opinions, stretch_sizes(cutter.lengths)
        self._costs = _CUT + _LONG * cutter.lengths + _ODD * oddness(self._sizes, cutter.lengths)
        self.memory = int(self._sizes[-1]) + AHEAD + 8
        self.path, self._known = Path(self.memory if forgetful else None), 0
        self._sums = np.zeros((self.memory, len(cutter.thresholds)))
        self._claims = np.zeros((self.memory, len(cutter.lengths) + 1))

    def step(self, response: Floats) -> None:
        self._known += 1
        self._sums[self._known % self.memory] = self._sums[(self._known - 1) % self.memory] + response
        if self._known > AHEAD:
            self._extend()

    def finish(self) -> None:
        while self.path.steps < self._known:
            self._extend()

    def _extend(self) -> None:
        cutter, end = self._cutter, self.path.steps + 1
        claim = cutter.step_features(self._sums, self._known, np.array([end - 1]))[0] @ cutter.step_weights
        claims = self._claims[end % self.memory] = self._claims[(end - 1) % self.memory] + claim
        sizes = np.minimum(self._sizes, end)
        features = cutter.stretch_features(self._sums, self._known, end - sizes, np.full(len(sizes), end))
        whole = features @ cutter.stretch_weights
        gains = (claims - self._claims[(end - sizes) % self.memory])[:, :-1] + whole * (_WHOLE + sizes[:, None])
        confidences, idle = whole.clip(0, 1), float(claim[-1]) - _IDLE
        if self._opinions:
            its_gains, its_confidences, its_idle = next(self._opinions)
            gains, idle = gains + _CTC_SAY * its_gains, idle + _CTC_SAY * its_idle
            confidences = (2 * confidences + its_confidences) / 3
        self.path.extend(sizes, gains - self._costs, confidences, idle)


def cut_take(cutter: Cutter, traits: Floats | None, heard: Floats | None) -> list[Cut]:
    """A whole take, by the search through its `traits`, by what the BiLSTM `heard` in it, or by both together."""
    opinions = None if heard is None else _by_ctc(heard, cutter.lengths)
    if traits is None:
        path, sizes = Path(), stretch_sizes(cutter.lengths)
        for opinion in opinions or ():
            path.extend(np.minimum(sizes, path.steps + 1), *opinion)
        return path.cuts()
    search = Search(cutter, opinions=opinions)
    for start in range(0, len(traits), _BLOCK):
        for response in cutter.responses(traits[start : start + _BLOCK]):
            search.step(response)
    search.finish()
    return search.path.cuts()


def _by_ctc(heard: Floats, lengths: Floats) -> Iterator[Opinion]:
    """From the BiLSTM's probabilities [steps, 2, labels + 1]: CTC's marks, and the move that each step is part of.

    A stretch gains by CTC's probability that it holds one mark of the label and no other. That says nothing of where
    a move starts and ends, which the second head does.
    """
    sizes = stretch_sizes(lengths)
    costs = _CTC_LONG * lengths + _CTC_ODD * oddness(sizes, lengths)
    # By how many steps ago a stretch began: CTC's three states for one label, and the second head's totals.
    before, during, after, claimed, mass = np.zeros((5, sizes[-1], len(lengths)))
    for done, (marks, parts) in enumerate(heard.astype(float)):
        for state, fresh in ((before, 1), (during, 0), (after, 0), (claimed, 0), (mass, 0)):
            state[1:], state[0] = state[:-1], fresh
        before, during, after = before * marks[-1], (before + during) * marks[:-1], (during + after) * marks[-1]
        claims, rows = np.log(parts + 0.02), np.minimum(sizes - 1, done)
        claimed += claims[:-1]
        mass += parts[:-1]
        gains = claimed[rows] + _CTC_WEIGHT * np.log(during[rows] + after[rows] + 1e-30) - costs
        idle = claims[-1] + _CTC_WEIGHT * np.log(marks[-1] + 1e-9) - _CTC_IDLE
        yield gains, mass[rows] / (rows[:, None] + 1), float(idle)
