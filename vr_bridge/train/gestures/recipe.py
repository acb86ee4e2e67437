"""How the shipped network is trained."""

from collections.abc import Callable
from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from vr_bridge.body.arrays import Floats
from vr_bridge.formats.gesture import built_in
from vr_bridge.recognize.features import describe, mirror
from vr_bridge.recognize.spotter import Class, Classes
from vr_bridge.train import loop
from vr_bridge.train.gestures.distort import distort
from vr_bridge.train.gestures.network import GraphNetwork
from vr_bridge.train.gestures.scenes import BODY_GESTURES, Recordings, draw_scene
from vr_bridge.train.gestures.windows import LEFT, NAMES, NONE, RIGHT, TICKS, UNSURE, Windows, cut_window, mirror_labels

BATCH = 16
_THRESHOLDS = {"arms": 0.6, "body": 0.5, "held": 0.6}  # chosen on generated takes and on dancers kept out of training


def built_in_classes() -> Classes:
    classes = []
    for name, movement in built_in().items():
        part = "held" if movement.held else "body" if name in BODY_GESTURES else "arms"
        classes.append(Class(name, _THRESHOLDS[part], movement.held, movement.styles[0].side != "both", part))
    return Classes(tuple(classes))


def draw_windows(recordings: Recordings, count: int, rng: np.random.Generator, lifted: float = 0.0) -> Windows:
    """`count` windows, of which a share are `lifted`."""
    filmed = np.arange(count) < lifted * count
    ticks, labels = np.zeros((count, TICKS, 12, 4), np.float16), np.zeros((count, TICKS, len(NAMES)), np.int8)
    for index in range(count):
        ticks[index], labels[index] = cut_window(draw_scene(recordings, rng), rng, filmed[index])
    return Windows(ticks, labels, filmed)


@cache
def _has_bfloat16() -> bool:
    return bool(torch.cpu._is_avx512_bf16_supported())


def run(network: GraphNetwork, ticks: Floats) -> Tensor:
    """Logits for ticks [T, B, 12, 4], at half precision where the processor is faster for it."""
    with torch.autocast("cpu", torch.bfloat16, enabled=_has_bfloat16()):
        logits: Tensor = network(torch.from_numpy(describe(ticks)))
    return logits


def train(
    network: GraphNetwork,
    windows: Windows,
    steps: int,
    rng: np.random.Generator,
    report: Callable[[int, float], None] = lambda step, loss: None,
) -> None:
    """Windows that went badly are drawn more often: nearly all of a dance is easy, and a few seconds are not."""
    trouble = np.full(len(windows.ticks), 0.1)

    def loss() -> Tensor:
        odds = np.cumsum((np.minimum(trouble, 0.25) + 0.05) * (1 + windows.lifted))
        drawn = np.searchsorted(odds, rng.uniform(0, odds[-1], BATCH))
        ticks, labels = windows.ticks[drawn].astype(np.float32), windows.labels[drawn]
        ticks[::2], labels[::2] = mirror(ticks[::2]), mirror_labels(labels[::2])
        strength = rng.uniform(0.1, 1.4, BATCH) * np.where(windows.lifted[drawn], 0.4, 1)
        made, left = run(network, distort(ticks.swapaxes(0, 1), strength, rng)).unbind(2)
        truth = torch.from_numpy(labels).transpose(0, 1)
        weight = (truth != UNSURE) * (1.0 + (truth > NONE))
        wrong = binary_cross_entropy_with_logits(made, (truth > NONE).float(), weight, reduction="none").sum(2).mean(0)
        trouble[drawn] = wrong.detach().numpy()
        sided = ((truth == LEFT) | (truth == RIGHT)).float()
        return wrong.mean() + 3 * binary_cross_entropy_with_logits(left, (truth == LEFT).float(), sided)

    loop.fit(network, loss, steps, rate=4e-3, decay=0.1, report=report)
