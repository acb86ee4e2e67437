"""The sample stages in a class. harness/LessonTests.cs holds the other half of each test."""

import threading
import time
from dataclasses import replace

import numpy as np
import pytest

from vr_bridge.body.motion import Motion
from vr_bridge.body.rotations import from_quaternions
from vr_bridge.body.skeleton import FLIP, REST, mirror_rotations
from vr_bridge.body.stream import Gesture, Pose
from vr_bridge.detect.health import Health
from vr_bridge.formats.lesson import read_lesson, shipped_lessons
from vr_bridge.learn.lessons import trim
from vr_bridge.pipeline.result import Dancer
from vr_bridge.pipeline.settings import Settings
from vr_bridge.store.lessons import add_lesson


@pytest.mark.parametrize(("runtime", "mirrored"), [("dotnet", False), ("mono", True)], indirect=["runtime"])
def test_a_lesson_runs_from_its_count_in_to_its_result(csharp, start, feed, mirrored):
    lesson = replace(trim(read_lesson(shipped_lessons()["first-steps"]), 0, 4), mirrored=mirrored)
    hers = lesson.motion
    if mirrored:
        turns = mirror_rotations(from_quaternions(hers.rotations))
        hers = Motion.from_rotations(hers.times, turns, hers.positions[:, 0] * FLIP)
    name = add_lesson(lesson)
    feed.dance(lesson.motion[:1])
    cues = {
        "raise_hand": lambda: feed.gesture("raise_hand"),
        "follow": lambda began: feed.dance(hers, start=float(began), loop=False),
    }
    csharp("LessonTests.ALessonRunsFromItsCountInToItsResult", start().port, name, **cues)


@pytest.mark.parametrize(("runtime", "sample"), [("dotnet", "OpenXR"), ("mono", "Cardboard")], indirect=["runtime"])
def test_a_headset_claims_its_body_and_obeys_only_that(csharp, start, feed, waving, sample):
    def both_wave():
        feed.gesture("wave", 1)
        feed.gesture("wave", 2)

    feed.dance(waving[:1], waving[:1])
    cues = {"answer": lambda side: feed.gesture("raise_hand", 2, side), "both_wave": both_wave}
    csharp("LessonTests.AHeadsetClaimsItsBodyAndObeysOnlyThat", start(settings=Settings(people=2)).port, sample, **cues)


@pytest.mark.parametrize("runtime", ["mono"], indirect=True)
def test_the_cardboard_stage_warns_sounds_and_pauses(csharp, server, feed):
    her, raised, gone = {"left": 0.0, "health": Health()}, [], threading.Event()

    def film():
        upright, sure = np.tile([0.0, 0, 0, 1], (22, 1)), np.ones(22)
        while not gone.wait(1 / 30):
            now = time.perf_counter()
            pose = Pose(now, REST + np.array([her["left"], 0, 0]), upright, sure, sure < 1, np.ones(2, bool))
            gestures = (Gesture(now, raised.pop(), 0.9, "right"),) if raised else ()
            feed.send(Dancer(1, pose=pose, gestures=gestures, health=her["health"]), at=now)

    cues = {
        "stand": lambda left: her.update(left=float(left)),
        "raise_hand": lambda: raised.append("raise_hand"),
        "crop": lambda: her.update(health=Health(cropped=("feet",))),
        "vanish": gone.set,
    }
    threading.Thread(target=film, daemon=True).start()
    try:
        csharp("LessonTests.TheCardboardStageWarnsSoundsAndPauses", server.port, **cues)
    finally:
        gone.set()
