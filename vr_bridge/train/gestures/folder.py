"""Training the graph network on a user's own clips, a folder for each label."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from vr_bridge.body.arrays import Floats
from vr_bridge.body.motion import Motion
from vr_bridge.body.report import Report, stage, unreported
from vr_bridge.coach.moves import NOTHING
from vr_bridge.errors import BridgeError, not_among
from vr_bridge.learn.examples import HANDED, read_examples
from vr_bridge.mannequin.choreography import perform
from vr_bridge.recognize.features import RATE, mirror, resample, ticks_of
from vr_bridge.recognize.spotter import Class, Classes
from vr_bridge.train import loop
from vr_bridge.train.gestures.distort import distort
from vr_bridge.train.gestures.network import PARTITIONS, GraphNetwork
from vr_bridge.train.gestures.recipe import run

STEPS = 1000
_BATCH, _IDLE = 16, 2  # clips in a batch, and how many of those are generated standing and dance
_LONGEST = round(8 * RATE)  # ticks of one clip in a batch
_AFTERWARD = 4  # ticks
_TELLING = 0.6  # the share of a clip after which its label must be plain


@dataclass(frozen=True)
class Clip:
    label: str
    subject: str
    ticks: Floats


@dataclass(frozen=True)
class Confusion:
    labels: list[str]
    matrix: list[list[int]]  # by what was done, then by what it was taken for
    trained: list[str]  # the subjects; none where the clips had to be split without regard to them
    tested: list[str]

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.matrix) / np.sum(self.matrix))


def partition_named(name: str | None) -> str:
    if name is not None and name not in PARTITIONS:
        raise BridgeError(not_among("method", name, PARTITIONS))
    return name or PARTITIONS[0]


def read_clips(folder: Path, read: Callable[[Path], Motion], warn: Callable[[str], None]) -> list[Clip]:
    examples = read_examples(folder, read, warn)
    return [Clip(each.label, each.person.casefold(), ticks_of(each.motion)) for each in examples]


def train_on(clips: Sequence[Clip], partition: str, quick: bool, report: Report) -> tuple[Confusion, bytes]:
    """Train on half of the subjects and test on the others; then go on with every clip, and export."""
    loop.use_one_thread()
    steps = STEPS // (5 if quick else 1)
    labels = sorted({clip.label for clip in clips})
    network, confusion = cross_subject(clips, partition, steps, stage(report, 0, 2 / 3))
    _fit(network, clips, labels, steps // 2, stage(report, 2 / 3, 1))
    # Nothing reaches a threshold above 1.
    classes = (Class(label, 2 if label.lower() == NOTHING else 0.6) for label in labels)
    return confusion, network.export(Classes(tuple(classes)))


def cross_subject(
    clips: Sequence[Clip], partition: str, steps: int, report: Report = unreported
) -> tuple[GraphNetwork, Confusion]:
    """The first, third, fifth... subjects train, starting from the shipped weights, and the others test."""
    labels = sorted({clip.label for clip in clips})
    subjects = sorted({clip.subject for clip in clips}, key=lambda subject: (len(subject), subject))
    trained, tested = subjects[::2], subjects[1::2]
    training = [clip for clip in clips if clip.subject in trained]
    testing = [clip for clip in clips if clip.subject in tested]
    if not testing or {clip.label for clip in training} != set(labels):
        by_label = sorted(clips, key=lambda clip: clip.label)
        training, testing, trained, tested = by_label[::2], by_label[1::2], [], []

    torch.manual_seed(0)
    network = GraphNetwork(len(labels), partition)
    network.adopt((files("vr_bridge.models") / "gestures.onnx").read_bytes())
    _fit(network, training, labels, steps, report)
    matrix = np.zeros((len(labels), len(labels)), int)
    with torch.no_grad():
        for clip in testing:
            logits = run(network, resample(clip.ticks, np.arange(len(clip.ticks) + _AFTERWARD, dtype=float))[:, None])
            scores = logits[int(_TELLING * len(clip.ticks)) :, 0, 0].mean(0)
            matrix[labels.index(clip.label), int(scores.argmax())] += 1
    return network, Confusion(labels, matrix.tolist(), trained, tested)


def _fit(network: GraphNetwork, clips: Sequence[Clip], labels: list[str], steps: int, report: Report) -> None:
    """The late ticks of a clip must tell its label from the others, and the early ones must fire nothing."""
    rng = np.random.default_rng(0)
    idle = [ticks_of(perform(name, rng, RATE).motion) for name in ("idle", "dance") * 40]
    by_label = [[clip for clip in clips if clip.label == label] for label in labels]

    def loss() -> Tensor:
        wanted = rng.integers(len(labels), size=_BATCH - _IDLE)
        drawn = [_vary(by_label[index][rng.integers(len(by_label[index]))], rng) for index in wanted]
        lengths = torch.tensor([len(ticks) for ticks in drawn])
        at = np.arange(int(lengths.max()) + _AFTERWARD, dtype=float)
        windows = [resample(ticks, at) for ticks in drawn]
        windows += [resample(idle[index], at + rng.uniform(0, RATE)) for index in rng.integers(len(idle), size=_IDLE)]
        logits = run(network, distort(np.stack(windows, 1), rng.uniform(0, 0.3, _BATCH), rng))[:, :, 0]

        own = torch.eye(len(labels))[wanted]
        through = (torch.from_numpy(at).float()[:, None] / lengths)[..., None]
        present = (torch.from_numpy(at)[:, None] < lengths + _AFTERWARD)[..., None]
        late = (through > _TELLING) * present
        made = logits[:, : len(drawn)]
        telling = -(made.log_softmax(2) * (0.9 * own + 0.1 / len(labels)) * late).sum() / late.sum()
        unsure = own * (through > 0.35) * (through <= 0.75)
        spotting = binary_cross_entropy_with_logits(made, own * (through > 0.75), (1 - unsure) * present)
        return telling + len(labels) * (spotting + 0.3 * torch.nn.functional.softplus(logits[:, len(drawn) :]).mean())

    loop.fit(network, loss, steps, 5e-3, 0.1, report=lambda step, _: report(step, steps))


def _vary(clip: Clip, rng: np.random.Generator) -> Floats:
    """The clip at an uneven pace of its own, a little shorter at both ends, and sometimes on the other side."""
    early, late = rng.uniform(0, 0.12, 2) * rng.integers(2, size=2)
    first, last = (len(clip.ticks) - 1) * early, (len(clip.ticks) - 1) * (1 - late)
    count = int(np.clip((last - first) * np.exp(rng.uniform(-0.3, 0.3)), 3, _LONGEST))
    path = np.cumsum(np.exp(np.interp(np.linspace(0, 3, count), range(4), rng.normal(0, 0.25, 4))))
    ticks = resample(clip.ticks, first + (last - first) * (path - path[0]) / (path[-1] - path[0]))
    return mirror(ticks) if rng.random() < 0.25 and not HANDED.search(clip.label) else ticks
