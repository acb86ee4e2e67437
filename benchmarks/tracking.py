"""Sides and identities, on AIST++ dancers drawn as mannequins and shown to the real detector.

python benchmarks/tracking.py DATA [--clips 20]
"""

import argparse
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import numpy as np
import tracking_scenes as scenes
from tracking_scenes import LENS, Scene

from vr_bridge.body.arrays import Floats
from vr_bridge.body.landmarks import OTHER_LANDMARK, landmark_pair
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import standardize
from vr_bridge.body.stream import Keypoints
from vr_bridge.detect.flow import PoseFlow
from vr_bridge.detect.tracker import Sighting, Tracker
from vr_bridge.train.datasets import takes

FRAMES = 240
ARMS = [mark for part in ("Shoulder", "Elbow", "Wrist") for mark in landmark_pair(part)]
LEGS = [mark for part in ("Hip", "Knee", "Ankle") for mark in landmark_pair(part)]
TRUNK = landmark_pair("Shoulder") + landmark_pair("Hip")


def track(scene: Scene, people: int = 1) -> list[list[Sighting]]:
    tracker = Tracker(people=people)
    sightings = [tracker.step(frame) for frame in scene.frames()]
    tracker.close()
    return sightings


def metre(truth: Floats) -> float:
    """In pixels, from one person's landmarks [T, 33, 2]: her trunk is half of one."""
    return 2 * np.percentile(np.linalg.norm(truth[:, TRUNK[:2]].mean(1) - truth[:, TRUNK[2:]].mean(1), axis=1), 80)


def sides_are_wrong(points: Floats, truth: Floats, scale: float) -> bool:
    """Whether the arms or the legs, where in the picture, would be 5 cm a joint nearer the truth if exchanged."""
    gain = np.linalg.norm(points - truth, axis=1) - np.linalg.norm(points[OTHER_LANDMARK] - truth, axis=1)
    shown = LENS.shows(truth) > 0
    return any((gain * shown)[limbs].sum() > 0.05 * scale * shown[limbs].sum() for limbs in (ARMS, LEGS))


def count_sides(scene: Scene) -> Counter[str]:
    counts: Counter[str] = Counter()
    raw: dict[float, Keypoints] = {}
    real_step = PoseFlow.step

    def watched_step(flow: PoseFlow, keypoints: Keypoints) -> Keypoints:
        start = time.thread_time()
        mended = real_step(flow, keypoints)
        counts.update(seconds=time.thread_time() - start, steps=1)
        raw[id(mended)] = keypoints
        return mended

    with patch.object(PoseFlow, "step", watched_step):
        tracked = track(scene)
    truths = scene.landmarks()[:, 0]
    scale = metre(truths)
    for sightings, truth in zip(tracked, truths, strict=True):
        counts["frames"] += bool((LENS.shows(truth[TRUNK]) > 0).any())
        for keypoints in filter(None, (sighting.keypoints for sighting in sightings)):
            counts["found"] += bool((LENS.shows(truth[TRUNK]) > 0).any())
            counts["before"] += sides_are_wrong(raw[id(keypoints)].points, truth, scale)
            counts["after"] += sides_are_wrong(keypoints.points, truth, scale)
    return counts


def whose(scene: Scene, tracked: list[list[Sighting]]) -> list[dict[int, int]]:
    """For each frame, identity -> the person whose trunk her skeleton is on; -1 for nobody's, -2 when two overlap."""
    truths = scene.landmarks()
    scale, owners = metre(truths[:, 0]), []
    for sightings, truth in zip(tracked, truths[:, :, TRUNK].reshape(len(truths), -1, 2, 2, 2).mean(3), strict=True):
        owners.append({})
        for sighting in sightings:
            if sighting.keypoints:
                trunk = sighting.keypoints.points[TRUNK].reshape(2, 2, 2).mean(1)
                gaps = np.linalg.norm(truth - trunk, axis=-1).mean(1) / scale
                near = np.sort(gaps)
                owner = -1 if near[0] > 0.35 else -2 if near[1] < near[0] + 0.15 else int(gaps.argmin())
                owners[-1][sighting.identity] = owner
    return owners


def count_identities(scene: Scene, people: int, start: float = 0.0) -> Counter[str]:
    """From `start` seconds on. An identity belongs to the dancer that it was on first; any later one is a mistake."""
    counts: Counter[str] = Counter(scenes=1)
    dancers: dict[int, int] = {}
    owners = whose(scene, track(scene, people))[round(start * 30) :]
    for frame in owners:
        counts["frames"] += people
        for identity, owner in frame.items():
            if 0 <= owner < people and owner not in dancers.values():
                dancers.setdefault(identity, owner)
            counts["right" if owner in (-2, dancers.get(identity)) else "wrong"] += 1
    ending = {pair for frame in owners[-15:] for pair in frame.items() if pair[1] >= 0}
    counts["kept"] = len(dancers) == people and ending == set(dancers.items())
    return counts


def read_clips(data: Path, name: str, count: int) -> list[Motion]:
    """The middle eight seconds of takes spread over the set."""
    long = [take for _, take in takes(data, name) if len(take) >= FRAMES]
    chosen = [long[index] for index in np.linspace(0, len(long) - 1, count).round().astype(int)]
    return [standardize(take)[(len(take) - FRAMES) // 2 :][:FRAMES] for take in chosen]


def report_sides(clips: list[Motion], first_seed: int = 0) -> None:
    print("| scene | frames | found | sides wrong, detector | with pose flow | flow, ms |\n" + "| --- " * 6 + "|")
    for name, headset, small in (("no headset", False, False), ("headset", True, False), ("small room", None, True)):
        counts: Counter[str] = Counter()
        for seed, clip in enumerate(clips, first_seed):
            counts.update(count_sides(scenes.solo(clip, seed, seed % 2 == 1 if small else headset, small)))
        shares = [counts["found"] / counts["frames"], *(counts[key] / counts["found"] for key in ("before", "after"))]
        cells = [name, counts["frames"], *(f"{share:.2%}" for share in shares)]
        print("|", " | ".join(map(str, cells)), f"| {1000 * counts['seconds'] / counts['steps']:.2f} |", flush=True)


def report_identities(clips: list[Motion], first_seed: int = 0) -> None:
    print("| scene | right at the end | on the right person | on another, or nobody |\n" + "| --- " * 4 + "|")
    seeded = list(enumerate(clips, first_seed))
    trials = {
        "a passer-by hides the dancer": (
            count_identities(scenes.passer_by(c, s), 1) for s, c in seeded[::2] + seeded[1::6]
        ),
        "an onlooker, from 6.5 s on": (count_identities(scenes.onlooker(c, s), 1, 6.5) for s, c in seeded[::3]),
        "two dancers cross": (count_identities(scenes.crossing([c, clips[s % 7]], s), 2) for s, c in seeded[::3]),
        "four dancers cross": (count_identities(scenes.crossing(clips[s % 4 :: 4][:4], s), 4) for s, _ in seeded[:2]),
    }
    for name, results in trials.items():
        counts = sum(results, Counter())
        right, wrong = counts["right"] / counts["frames"], counts["wrong"] / counts["frames"]
        print(f"| {name} | {counts['kept']} of {counts['scenes']} | {right:.1%} | {wrong:.1%} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds aistpp.zip")
    parser.add_argument("--clips", type=int, default=20, help="16 or more")
    arguments = parser.parse_args()
    test_clips = read_clips(arguments.data, "aistpp/test", arguments.clips)
    report_sides(test_clips)
    print()
    report_identities(test_clips)
