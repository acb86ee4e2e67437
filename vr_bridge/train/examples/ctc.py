"""The BiLSTM with CTC that cuts and labels continuous movement, trained on examples that `compose` has joined."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from vr_bridge.body.arrays import Floats
from vr_bridge.body.report import Report
from vr_bridge.coach.cutting import STRIDE
from vr_bridge.coach.traits import TRAITS, traits
from vr_bridge.learn.phrases import Phrase
from vr_bridge.train import loop
from vr_bridge.train.gestures.distort import distort

STEPS = 1000
_BATCH, _WIDTH, _DROPOUT = 16, 64, 0.2
_SHIFT = 0.25  # of each trait, for a whole phrase: people differ more than a few examples show


class _Network(nn.Module):
    def __init__(self, classes: int, centre: Floats) -> None:
        super().__init__()
        self.centre = nn.Buffer(torch.from_numpy(centre))
        self.entry = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(TRAITS, 2 * _WIDTH), nn.ReLU())
        self.lstm = nn.LSTM(2 * _WIDTH, _WIDTH, 2, bidirectional=True, dropout=_DROPOUT)
        self.heads = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(2 * _WIDTH, 2 * classes))

    def logits(self, steps: Tensor) -> Tensor:
        """Traits [steps, B, TRAITS] -> [steps, B, 2, classes]: CTC's marks, and the move that each step is part of."""
        entered = self.entry(steps - self.centre)
        both: Tensor = self.heads(self.lstm(entered)[0] + entered).unflatten(2, (2, -1))
        return both

    def forward(self, described: Tensor) -> Tensor:
        return self.logits(described[STRIDE - 1 :: STRIDE, None])[:, 0].softmax(2)


def fit_ctc(phrases: Sequence[Phrase], labels: int, report: Report) -> bytes:
    """The blank is the class after the labels."""
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    pool = sorted((phrases[n % len(phrases)].varied(rng) for n in range(STEPS + _BATCH)), key=lambda p: len(p.ticks))
    seen = (distort(phrase.ticks[:, None], rng.uniform(0, 0.9, 1), rng)[:, 0] for phrase in pool)
    described = [torch.from_numpy(traits(ticks)[STRIDE - 1 :: STRIDE].copy()) for ticks in seen]
    classes = [torch.from_numpy(phrase.classes(labels)) for phrase in pool]
    network = _Network(labels + 1, torch.cat(described[::7]).mean(0).numpy())

    def loss() -> Tensor:
        # Phrases of about one length go together, and the shorter ones end by keeping still.
        batch = (rng.integers(len(pool)) + rng.integers(-2 * _BATCH, 2 * _BATCH, _BATCH)).clip(0, len(pool) - 1)
        lengths = torch.tensor([len(described[n]) for n in batch])
        steps = torch.arange(int(lengths.max()))
        padded = torch.stack([described[n][steps.clamp(max=len(described[n]) - 1)] for n in batch], 1)
        marks, parts = network.logits(padded + _SHIFT * torch.randn(_BATCH, TRAITS)).unbind(2)
        targets = torch.from_numpy(np.concatenate([pool[n].targets for n in batch]))
        counts = torch.tensor([len(pool[n].targets) for n in batch])
        marking = functional.ctc_loss(marks.log_softmax(2), targets, lengths, counts, labels, zero_infinity=True)
        wanted = nn.utils.rnn.pad_sequence([classes[n] for n in batch], padding_value=-100)
        return marking + 2 * functional.cross_entropy(parts.flatten(0, 1), wanted.flatten(), label_smoothing=0.05)

    loop.fit(network, loss, STEPS, 8e-3, 0.1, report=lambda step, _: report(step, STEPS))
    return loop.export(network, [torch.zeros(4 * STRIDE, TRAITS)])
