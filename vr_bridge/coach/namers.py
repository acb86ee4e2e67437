"""Three ways to name a move.

Each turns every tick's traits into a vector, and scores the mean of those vectors over a clip: about 1 for the move
that it is, and about 0 for the others.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from vr_bridge.body.arrays import Floats, Ints, unit
from vr_bridge.body.nearness import nearest, squared_distances
from vr_bridge.models.limited import LimitedNetwork
from vr_bridge.models.network import Network

DEEPEST_TREE = 40


def random_patterns(traits: Floats, count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Patterns [TRAITS, count], and thresholds that about a sixth of the `traits` pass."""
    sample = traits[:: 1 + len(traits) // 2000]
    # Half are of the whole body, and half of a few traits, which other limbs cannot disturb.
    patterns = rng.choice(np.array([-1, 1], np.float32), (sample.shape[1], count))
    patterns[:, ::2] *= rng.random(patterns[:, ::2].shape) < 0.1
    patterns /= (sample @ patterns).std(0) + 1e-3
    return patterns, sample.mean(0) @ patterns + rng.uniform(0.5, 1.5, count).astype(np.float32)


def respond(traits: Floats, patterns: Floats, thresholds: Floats) -> Floats:
    shown = traits @ patterns
    shown -= thresholds
    return np.maximum(shown, 0, out=shown)


@dataclass(frozen=True, eq=False)
class Kernels:
    """How strongly each of many fixed random patterns shows, weighed by ridge regression."""

    patterns: Floats  # [TRAITS, patterns]
    thresholds: Floats  # [patterns]
    centre: Floats  # [patterns]
    weights: Floats  # [patterns, labels]
    offsets: Floats  # [labels]

    def embed(self, traits: Floats) -> Floats:
        return respond(traits, self.patterns, self.thresholds)

    def describe(self, means: Floats) -> Floats:
        return unit(np.sqrt(means.clip(0)) - self.centre)

    def score(self, means: Floats) -> Floats:
        return self.describe(means) @ self.weights + self.offsets


@dataclass(frozen=True, eq=False)
class Templates:
    """Tao's: the histogram of a move's path over a self-organising map of poses, against each example's."""

    nodes: Floats  # [nodes, TRAITS]
    histograms: Floats  # [examples, nodes], in order of label
    firsts: Ints  # [labels]: where each one's histograms begin
    handicaps: Floats  # [examples]: a mirror image must be a little nearer than a clip as it was danced

    def embed(self, traits: Floats) -> Floats:
        return np.eye(len(self.nodes), dtype=np.float32)[nearest(traits, self.nodes)]

    def score(self, means: Floats) -> Floats:
        """The Euclidean distance is between square roots, so that a pose that is held does not drown the rest."""
        distances = squared_distances(np.sqrt(means.clip(0)), np.sqrt(self.histograms)) + self.handicaps
        likeness: Floats = 1 - np.minimum.reduceat(distances, self.firsts, 1) / 2
        return likeness


@dataclass(frozen=True, eq=False)
class LstmForest:
    """Two LSTM layers, and a random forest on their mean state. The trees' nodes are numbered together."""

    lstm: NDArray[np.uint8]  # ONNX: traits [T, TRAITS] -> states [T, size]
    roots: Ints  # [trees]
    tests: Ints  # [nodes]: which number of the state a node looks at
    limits: Floats  # [nodes]
    children: Ints  # [nodes, 2]: up to the limit, and above it; a leaf is its own child
    votes: Ints  # [nodes]: a leaf's label

    def embed(self, traits: Floats) -> Floats:
        return self._network(traits)[0]

    def score(self, means: Floats) -> Floats:
        rows, at = np.arange(len(means))[:, None], np.tile(self.roots, (len(means), 1))
        for _ in range(DEEPEST_TREE):
            before, at = at, self.children[at, (means[rows, self.tests[at]] > self.limits[at]).view(np.int8)]
            if (at == before).all():
                break
        votes = np.zeros((len(means), int(self.votes.max()) + 1))
        np.add.at(votes, (rows, self.votes[at]), 1 / len(self.roots))
        return votes

    @cached_property
    def _network(self) -> Network:
        return LimitedNetwork(self.lstm.tobytes())


Namer: TypeAlias = Kernels | Templates | LstmForest
NAMERS: dict[str, type[Namer]] = {"kernels": Kernels, "templates": Templates, "lstm-forest": LstmForest}
