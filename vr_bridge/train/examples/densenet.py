"""A DenseNet for each body part, whose pooled features the grader's SVM takes beside the plain ones."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from vr_bridge.body.arrays import Floats, Ints
from vr_bridge.body.report import Report, stage
from vr_bridge.coach.grading import STEPS as CLIP_STEPS
from vr_bridge.coach.grading import stretched
from vr_bridge.coach.traits import CURVES, PARTS
from vr_bridge.learn.grader import Deep
from vr_bridge.train import loop
from vr_bridge.train.examples.gan import generate

STEPS = 80
_BATCH, _GROWTH, _LAYERS, _WIDTH = 32, 8, 2, 16
_GENERATED = 0.25  # of a batch


class _Block(nn.Module):
    """Each layer sees all that came before it. A transition then narrows the channels and halves the time."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        widths = [channels + _GROWTH * layer for layer in range(_LAYERS + 1)]
        self.layers = nn.ParameterList(torch.randn(len(PARTS), 3 * n, _GROWTH) / (1.5 * n) ** 0.5 for n in widths[:-1])
        self.transition = nn.Parameter(torch.randn(len(PARTS), widths[-1], _WIDTH) / widths[-1] ** 0.5)

    def forward(self, seen: Tensor) -> Tensor:
        """[PARTS, B, T, channels]. At this size, products of matrices are far quicker than grouped convolutions."""
        for weights in self.layers:
            padded = torch.cat([seen[:, :, :1], seen, seen[:, :, -1:]], 2)
            near = torch.cat([padded[:, :, :-2], seen, padded[:, :, 2:]], 3)
            seen = torch.cat([seen, _each_part(near, weights).relu()], 3)
        return _each_part((seen[:, :, ::2] + seen[:, :, 1::2]) / 2, self.transition)


def _each_part(values: Tensor, weights: Tensor) -> Tensor:
    return (values.flatten(1, 2) @ weights).reshape(len(PARTS), -1, values.shape[2], weights.shape[2])


class _DenseNet(nn.Module):
    def __init__(self, clips: Tensor, labels: int) -> None:
        super().__init__()
        self.scale = nn.Buffer((clips - clips.mean(1, keepdim=True)).std((0, 1)) + 0.01)
        self.blocks = nn.Sequential(_Block(CURVES), _Block(_WIDTH))
        self.centre, self.spread = (nn.Buffer(torch.ones(len(PARTS), _WIDTH)) for _ in range(2))
        self.head = nn.Sequential(nn.Flatten(), nn.Dropout(0.3), nn.Linear(len(PARTS) * _WIDTH, labels))

    def forward(self, clips: Tensor) -> Tensor:
        """Curves [B, CLIP_STEPS, PARTS, CURVES] -> [B, PARTS, features]. How she stands says more of who she is."""
        moved = (clips - clips.mean(1, keepdim=True)) / self.scale
        pooled = (self.blocks(moved.permute(2, 0, 1, 3)).square().mean(2) + 0.01).log()
        if self.training:  # batch normalisation, which keeps the last batch's figures
            self.centre, self.spread = pooled.mean(1), pooled.std(1) + 0.01
        features: Tensor = (pooled.transpose(0, 1) - self.centre) / self.spread
        return features


def densenet(clips: list[Floats], targets: Ints, report: Report, deep: Deep | None = None) -> Deep:
    """Adds the network to `deep`, whose generated clips it also learns from."""
    torch.manual_seed(0)
    deep = deep or Deep()
    every = torch.from_numpy(np.stack([stretched(clip, CLIP_STEPS) for clip in clips + deep.generated]))
    wanted = torch.tensor([*targets.tolist(), *deep.targets])
    chances = 1 / wanted.bincount()[wanted]
    chances[len(clips) :] *= _GENERATED / (1 - _GENERATED)
    network = _DenseNet(every[: len(clips)], int(targets.max()) + 1)

    def loss() -> Tensor:
        batch = chances.multinomial(_BATCH, replacement=True)
        varied = every[batch] * (0.15 * torch.randn(_BATCH, 1, len(PARTS), CURVES)).exp()
        return nn.functional.cross_entropy(network.head(network(varied)), wanted[batch], label_smoothing=0.1)

    loop.fit(network, loss, STEPS, 5e-3, report=lambda step, _: report(step, STEPS))
    with torch.no_grad():
        network.train()(every[: len(clips)])
    return replace(deep, densenet=loop.export(network, [every[:2]]))


def gan_densenet(clips: list[Floats], targets: Ints, report: Report) -> Deep:
    return densenet(clips, targets, stage(report, 0.6, 1), generate(clips, targets, stage(report, 0, 0.6)))
