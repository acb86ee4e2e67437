"""Episodes that were drawn as mannequin video and shown to the real detector."""

import math
from dataclasses import fields
from pathlib import Path

import numpy as np
from numpy.random import Generator

from vr_bridge.body.arrays import Floats
from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.frame import Frame
from vr_bridge.body.landmarks import Landmark
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import quaternions_of
from vr_bridge.detect.tracker import Tracker
from vr_bridge.formats.npz import read_arrays, write_arrays
from vr_bridge.lift.view import Observation
from vr_bridge.mannequin.look import Look
from vr_bridge.mannequin.studio import Studio
from vr_bridge.train.lifter.episodes import Episodes, draw_episodes
from vr_bridge.train.lifter.repertoire import Repertoire

REEL = 25  # episodes in a file
_FRAMES = 60
_COLUMNS = tuple(column.name for column in fields(Episodes))


def film_reel(repertoire: Repertoire, seed: int, path: Path) -> None:
    random = np.random.default_rng(seed)
    episodes = draw_episodes(repertoire, random, REEL, _FRAMES)
    seen = np.array([_detect(episodes, row, random) for row in range(REEL)], np.float32)
    write_arrays(path, {**vars(episodes), "seen": seen})


def _detect(episodes: Episodes, row: int, random: Generator) -> Floats:
    """[T, 33, 3]: x, y and visibility; all 0 where she was not found."""
    edges, times = episodes.edges[row], episodes.times[row]
    width, height = (edges / edges.max() * random.choice([640, 960, 1280])).round().astype(int).tolist()
    lens = Lens((width, height), 2 * math.degrees(math.atan(edges[0])))
    camera = Camera(lens, episodes.camera_position[row].astype(float), episodes.camera_rotation[row].astype(float))
    seed = int(random.integers(1000, 1 << 30))  # benchmarks use the rooms and looks below 1000
    dim = (random.uniform(0.3, 0.8), random.uniform(2, 8), 1 / 30) if random.random() < 0.25 else ()
    motion = Motion(times, episodes.positions[row], quaternions_of(episodes.world[row]))
    pictures = Studio(camera, seed, *dim).film([motion], [Look.random(seed, headset=random.random() < 0.3)])
    tracker, seen = Tracker(), np.zeros((len(times), len(Landmark), 3))
    for frame, (time, picture) in zip(seen, pictures, strict=True):
        for sighting in tracker.step(Frame.from_bgr(picture, time)):
            if sighting.keypoints:
                found = Observation.of(sighting.keypoints, lens)
                frame[:] = np.concatenate([found.rays[:, :2], found.visibility], -1)
    tracker.close()
    return seen


def read_reels(paths: list[Path]) -> tuple[Episodes, Floats]:
    """The episodes, and what the detector saw of them."""
    reels = [read_arrays(path, (*_COLUMNS, "seen")) for path in paths]
    *columns, seen = (np.concatenate([reel[name] for reel in reels]) for name in (*_COLUMNS, "seen"))
    return Episodes(*columns), seen
