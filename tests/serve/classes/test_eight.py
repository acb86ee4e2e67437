"""Mannequin video through the real pipeline, one for each source, and then into one server at its own speed.

The pipelines run beforehand, as eight dancers are more than a small machine can follow live.
"""

import time
from dataclasses import replace

import numpy as np

from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.frame import Frame
from vr_bridge.mannequin.look import Look
from vr_bridge.mannequin.studio import Studio
from vr_bridge.pipeline.pipeline import Pipeline
from vr_bridge.pipeline.result import Result
from vr_bridge.pipeline.settings import Settings
from vr_bridge.serve.monitor import Monitor
from vr_bridge.store.attempts import list_attempts
from vr_bridge.store.lessons import add_lesson
from vr_bridge.store.people import list_people
from vr_bridge.store.takes import load_take

TOPS = [(60, 60, 210), (60, 180, 70), (210, 110, 40), (40, 210, 225)]
TROUSERS = [(104, 62, 40), (150, 150, 150), (30, 30, 30), (140, 50, 140)]
# By source and name: where she stands at times in the lesson. Ana and Bea swap places, and Hana comes in late.
# She stands in front, where she is large enough for any look at the whole picture to find her.
PATHS = [
    {
        "Ana": [(1, -0.75, 0), (2, -0.6, 0.4), (4, 0.6, 0.4), (5, 0.75, 0)],
        "Bea": [(1, 0.75, 0), (2, 0.6, -0.5), (4, -0.6, -0.5), (5, -0.75, 0)],
        "Cleo": [(0, -2.2, 0)],
        "Dana": [(0, 2.2, 0)],
    },
    {"Eve": [(0, -2.2, 0)], "Fay": [(0, -0.75, 0)], "Gia": [(0, 0.75, 0)], "Hana": [(1, 3, 1.3), (2, 1.4, 1.3)]},
]
TIMES = np.arange(-1.5, 6.5, 1 / 10)


def place(path, times):
    when, x, z = np.transpose(path)
    return np.stack([np.interp(times, when, x), np.zeros_like(times), np.interp(times, when, z)], -1)


def follow(paths, teacher):
    studio = Studio(Camera(Lens((1280, 720)), np.array([0.0, 1.0, 4.8])))
    motions = [replace(teacher, positions=teacher.positions + place(p, teacher.times)[:, None]) for p in paths.values()]
    looks = [Look(top=top, trousers=trousers) for top, trousers in zip(TOPS, TROUSERS, strict=True)]
    with Pipeline(Settings(people=4)) as pipeline:
        return [pipeline.step(Frame.from_bgr(picture, at)) for at, picture in studio.film(motions, looks, TIMES)]


class Rerun:
    """Holds the frame at which the lesson starts until `start` comes, and the last frame afterwards."""

    def __init__(self, name, results):
        self.monitor, self.start, self._closed = Monitor(name), np.inf, False
        self._results = [result for result in results if result.time > -0.05]

    def teach(self, taught):
        pass

    def close(self):
        self._closed = True

    def __iter__(self):
        while not self._closed and time.perf_counter() < self.start - 0.2:
            yield self._now(self._results[0], time.perf_counter() + 0.05)
        for result in self._results:
            if not self._closed:
                yield self._now(result, self.start + result.time)
        while not self._closed:
            yield self._now(self._results[-1], time.perf_counter() + 0.1)

    def _now(self, result, due):
        time.sleep(max(due - time.perf_counter(), 0))
        dancers = (replace(d, pose=d.pose and replace(d.pose, time=due), gestures=()) for d in result.dancers)
        return Result(due, tuple(dancers))


def test_eight_dancers_on_two_sources_are_each_filed_under_the_right_name(start, listen, eventually, short_lesson):
    add_lesson(short_lesson)
    feeds = [Rerun(f"camera {n}", follow(paths, short_lesson.motion)) for n, paths in enumerate(PATHS)]
    desk, named = listen(start(feed=feeds, settings=Settings(people=4))), {}

    def name_all(count, at):
        """As the instructor would, by where each stands."""
        eventually(lambda: len({pose["dancer"] for pose in desk.all("pose")}) == count)
        for dancer, pose in {pose["dancer"]: pose for pose in desk.all("pose")}.items():
            if dancer not in named:
                paths = PATHS[(int(dancer.rpartition("-")[2]) - 1) % 2]
                named[dancer] = min(paths, key=lambda name: abs(place(paths[name], np.array(at))[0] - pose["root"][0]))
                desk.ask("name_dancer", dancer=dancer, name=named[dancer])

    name_all(7, at=0.0)
    desk.ask("choose_lesson", lesson="short")
    desk.ask("play")
    playback = desk.wait("playback", phase="playing")
    for feed in feeds:
        feed.start = playback["time"] - playback["position"]
    desk.wait("playback", phase="ended")
    name_all(8, at=6.0)

    eventually(lambda: len(attempts := list_attempts()) == 8 and all(attempt.person for attempt in attempts))
    names = {person.id: person.name for person in list_people()}
    attempts = {names[attempt.person]: attempt for attempt in list_attempts()}
    for name, path in (PATHS[0] | PATHS[1]).items():
        across = load_take(attempts[name].id).positions[:, 0, 0]
        first, last = across[np.isfinite(across)][[0, -1]]
        assert abs(last - path[-1][1]) < 0.5, name
        assert abs(first - path[0][1]) < 0.5 or name == "Hana"
        assert attempts[name].score > 40, name
    assert attempts["Hana"].plays[0].start > 1
