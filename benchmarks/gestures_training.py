"""The slow gesture benchmarks, which train networks. They need torch.

python benchmarks/gestures_training.py DATA [partitions] [cross_subject]
"""

import time
from pathlib import Path

import numpy as np
import torch
from gesture_trials import read_clips
from parts import command_line

from vr_bridge.recognize.features import ticks_of
from vr_bridge.train.gestures import folder, recipe
from vr_bridge.train.gestures.distort import distort
from vr_bridge.train.gestures.network import PARTITIONS
from vr_bridge.train.gestures.windows import NONE, UNSURE


def average_precision(scores: np.ndarray, labels: np.ndarray) -> float:
    hits = (labels[labels != UNSURE] > NONE)[np.argsort(-scores[labels != UNSURE])]
    return float((hits.cumsum() / np.arange(1, len(hits) + 1))[hits].mean())


def partitions(data: Path) -> None:
    """One short recipe, the same windows and seed; judged tick by tick on new takes and on dancers kept out."""
    recordings, kept_out = recipe.read_recordings(data)
    rng = np.random.default_rng(0)
    training, testing = recipe.draw_windows(recordings, 5000, rng), recipe.draw_windows(kept_out, 1600, rng)
    batches = [distort(t.swapaxes(0, 1).astype(np.float32), np.ones(16), rng) for t in np.split(testing.ticks, 100)]
    for partition in PARTITIONS:
        network, start = recipe.new_network(partition), time.process_time()
        recipe.train(network, training, 800, np.random.default_rng(0))
        seconds = time.process_time() - start
        with torch.no_grad():
            scores = torch.cat([recipe.run(network, batch)[:, :, 0, :-1] for batch in batches], 1).numpy().T
        precision = np.mean(
            [average_precision(*each) for each in zip(scores, testing.labels.transpose(2, 0, 1), strict=True)]
        )
        print(f"{partition}: mean average precision {precision:.1%}, trained in {seconds:.0f} s", flush=True)


def cross_subject(data: Path) -> None:
    """What `train gestures` reports: odd subjects train, even subjects test."""
    for source in ("utkinect", "utd-mhad"):
        clips = [folder.Clip(clip.label, str(clip.subject), ticks_of(clip.motion)) for clip in read_clips(data, source)]
        _, confusion = folder.cross_subject([clip for clip in clips if len(clip.ticks)], PARTITIONS[0], folder.STEPS)
        print(f"{source}: {confusion.accuracy:.1%} of {np.sum(confusion.matrix)} clips", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (partitions, cross_subject)}
    given = command_line(__doc__, parts)
    torch.set_num_threads(1)
    for name in given.parts:
        parts[name](given.data)
