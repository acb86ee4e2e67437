"""Two LSTM layers and a random forest, with the features and the layers' sizes chosen by the evolutionary tuner."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from sklearn.ensemble import RandomForestClassifier
from torch import Tensor, nn

from vr_bridge.body.arrays import Floats, Ints
from vr_bridge.body.report import Report, stage, unreported
from vr_bridge.coach.namers import DEEPEST_TREE, LstmForest
from vr_bridge.coach.traits import GROUPS, TRAITS, traits
from vr_bridge.learn.moves import Syllabus
from vr_bridge.recognize.features import resample
from vr_bridge.train import loop
from vr_bridge.train.gestures.distort import distort
from vr_bridge.tune import SWITCH, Choice, Space, tune

STEPS, TRIALS = 400, 10
_SPACE: Space = {**dict.fromkeys(GROUPS, SWITCH), "first": Choice((32, 64, 96, 128)), "second": Choice((32, 48, 64))}
_PAPERS = {**dict.fromkeys(GROUPS, True), "first": 128, "second": 64}
_BATCH, _LONGEST = 32, 24  # clips; steps of one that a batch holds
_EVERY = 2  # ticks in a step
_POOL, _TREES = 1200, 100
_DISTORTION, _SHIFT = 0.9, 0.25  # at most; of each trait, for a whole clip. People differ more than a few examples show


class _Network(nn.Module):
    def __init__(self, design: Mapping[str, Any], labels: int, centre: Tensor) -> None:
        super().__init__()
        self.used = nn.Buffer(torch.cat([torch.arange(TRAITS)[GROUPS[name]] for name in GROUPS if design[name]]))
        self.centre = nn.Buffer(centre)
        self.first, self.second = nn.LSTM(len(self.used), design["first"]), nn.LSTM(design["first"], design["second"])
        self.head = nn.Linear(design["first"] + design["second"], labels)

    def states(self, steps: Tensor) -> Tensor:
        """Traits [steps, B, TRAITS] -> both layers' states."""
        given = nn.functional.dropout((steps - self.centre)[..., self.used], 0.2, self.training)
        first = nn.functional.dropout(self.first(given)[0], 0.3, self.training)
        return torch.cat([first, nn.functional.dropout(self.second(first)[0], 0.2, self.training)], 2)

    def forward(self, described: Tensor) -> Tensor:
        """What the forest sees: the states, what the training head makes of them, and how large each feature is."""
        steps = described[::_EVERY]
        states = self.states(steps[:, None])[:, 0]
        return torch.cat([states, self.head(states), steps[:, self.used].abs()], 1)


class _Pool:
    """The clips, and then copies of them at another pace, cut a little short, and as poorer trackers would see them."""

    def __init__(self, syllabus: Syllabus, size: int) -> None:
        self._rng = rng = np.random.default_rng(0)
        count = len(syllabus.ticks)
        sources = np.r_[:count, rng.choice(count, max(size - count, 0), p=syllabus.weights / syllabus.weights.sum())]
        clips = [*syllabus.ticks, *(self._vary(syllabus.ticks[index]) for index in sources[count:])]
        self.described = [torch.from_numpy(traits(ticks)) for ticks in clips]
        self.targets, self.folds, self.labels = syllabus.targets[sources], syllabus.folds[sources], syllabus.labels
        self.weights = np.r_[syllabus.weights, np.ones(len(sources) - count)]

    def _vary(self, ticks: Floats) -> Floats:
        early, late = self._rng.uniform(0, 0.15, 2) * self._rng.integers(2, size=2) * (len(ticks) - 1)
        count = max(int((len(ticks) - early - late) * np.exp(self._rng.uniform(-0.3, 0.3))), 3)
        paced = resample(ticks, np.linspace(early, len(ticks) - 1 - late, count))
        return distort(paced[:, None], self._rng.uniform(0, _DISTORTION, 1), self._rng)[:, 0]

    def loss(self, network: _Network, batch: Ints) -> Tensor:
        starts = [self._rng.integers(max(len(self.described[n]) - _EVERY * _LONGEST, 0) + _EVERY) for n in batch]
        parts = [self.described[n][start::_EVERY][:_LONGEST] for n, start in zip(batch, starts, strict=True)]
        lengths, steps = torch.tensor([len(part) for part in parts]), nn.utils.rnn.pad_sequence(parts)
        shares = (torch.arange(len(steps))[:, None] < lengths) / lengths
        steps += _SHIFT * network.training * torch.randn(len(batch), TRAITS)
        logits = network.head((network.states(steps) * shares[..., None]).sum(0))
        return nn.functional.cross_entropy(logits, torch.from_numpy(self.targets[batch]), label_smoothing=0.1)

    def train(self, design: Mapping[str, Any], used: Ints, steps: int, report: Report) -> _Network:
        torch.manual_seed(0)
        network = _Network(design, self.labels, torch.cat(self.described[::5]).mean(0))
        chances = self.weights[used] / self.weights[used].sum()

        def loss() -> Tensor:
            return self.loss(network, self._rng.choice(used, _BATCH, p=chances))

        loop.fit(network, loss, steps, 8e-3, report=lambda step, _: report(step, steps))
        return network


def fit_lstm_forest(syllabus: Syllabus, report: Report) -> LstmForest:
    pool = _Pool(syllabus, min(_POOL, 4 * STEPS))
    judged = np.isin(pool.folds, np.unique(pool.folds)[1::3])
    if not judged.any():  # one person's clips: the tuner can only judge by other copies of them
        judged = np.arange(len(judged)) % 3 == 0

    def cost(design: dict[str, Any]) -> float:
        if not any(design[name] for name in GROUPS):
            return np.inf
        network = pool.train(design, np.flatnonzero(~judged), STEPS // 4, unreported)
        with torch.no_grad():
            return float(pool.loss(network, np.flatnonzero(judged)[:400]))

    design = tune(cost, _SPACE, TRIALS, start=_PAPERS, report=stage(report, 0, 0.55)).best
    steps = int(STEPS * np.clip(pool.labels / 20, 1, 3))
    network = pool.train(design, np.arange(len(judged)), steps, stage(report, 0.55, 0.85))
    with torch.no_grad():
        means = torch.stack([network(clip).mean(0) for clip in pool.described]).numpy()
    forest = RandomForestClassifier(_TREES, max_depth=DEEPEST_TREE, max_features=6, max_samples=0.6, random_state=0)
    trees = [tree.tree_ for tree in forest.fit(means, pool.targets, pool.weights).estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = [
        root + np.where(tree.children_left < 0, np.arange(tree.node_count), [tree.children_left, tree.children_right]).T
        for root, tree in zip(roots, trees, strict=True)
    ]
    return LstmForest(
        np.frombuffer(loop.export(network, [torch.zeros(8, TRAITS)], {"design": str(design)}), np.uint8),
        roots,
        np.concatenate([tree.feature.clip(0) for tree in trees]),
        np.concatenate([tree.threshold for tree in trees]),
        np.concatenate(children),
        np.concatenate([tree.value[:, 0].argmax(1) for tree in trees]),
    )
