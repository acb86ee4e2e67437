"""What the quicker pose networks cost in error: beside the published ones, in floats and on whole squares.

python benchmarks/fidelity.py DATA
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import stock
from joint_error import LIMB_LANDMARKS, errors
from lifting import Bench
from lifting_trials import Trials, real_videos, shoot, track, watch
from threadpoolctl import threadpool_limits

from vr_bridge.body.motion import Motion
from vr_bridge.body.stream import Keypoints
from vr_bridge.models.blazepose import BlazePose
from vr_bridge.models.cut import DETECTOR, LANDMARKS, cut
from vr_bridge.models.fetch import download


def compare_in_3d(title: str, videos: dict[Path, Motion], bench: Bench, exact: BlazePose) -> None:
    def error(networks: BlazePose | None) -> np.ndarray:
        trials = [watch(video, truth, False, networks) for video, truth in videos.items()]
        return np.mean([errors(t.truth.times, bench.lift(t).positions, t.truth.positions) for t in trials], 0)

    ours, full = error(None), error(exact)
    print(
        f"{title}: joint error {ours[0]:.1f} mm against {full[0]:.1f}; acceleration {ours[1]:.1f} against {full[1]:.1f}"
    )


def compare_in_2d(video: Path, exact: BlazePose) -> None:
    """The median and the 95th percentile over frames, and the frames in which only the published network has her."""

    def limbs(frames: list[Keypoints | None]) -> np.ndarray:
        return np.array([seen.points[LIMB_LANDMARKS] if seen else np.full((12, 2), np.nan) for seen in frames])

    full, found = limbs(track(video, exact)), [limbs(track(video))]
    found += [stock.landmarks(video, smooth)["keypoints"][:, LIMB_LANDMARKS, :2] for smooth in (True, False)]
    cells = []
    for each in found:
        gaps = np.linalg.norm(each[: len(full)] - full[: len(each)], axis=-1).mean(1)
        missed = np.isnan(gaps).sum() - np.isnan(full[: len(gaps), 0, 0]).sum()
        cells.append("{:.1f} / {:.1f} / {}".format(*np.nanpercentile(gaps, [50, 95]), missed))
    print(f"| {video.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the data sets")
    trials = Trials(parser.parse_args().data)
    threadpool_limits(1)
    exact = BlazePose(*(cut(*each).pack() for each in zip(download(), (DETECTOR, LANDMARKS), strict=True)))
    truth, views = trials.balance_views()
    compare_in_3d("Balance", dict.fromkeys(views, truth), Bench(trials), exact)
    with tempfile.TemporaryDirectory() as folder:
        paths = {seed: Path(folder, f"{seed}.mp4") for seed, _ in trials.dances()}
        shot = {paths[seed]: shoot(paths[seed], take[150:390], seed, (3, 4)).truth for seed, take in trials.dances()}
        compare_in_3d("Mannequin", shot, Bench(trials), exact)
    print("| pixels from the published network | ours | stock | stock, unsmoothed |\n" + "| --- " * 4 + "|")
    for video in real_videos(trials.data):
        compare_in_2d(video, exact)
