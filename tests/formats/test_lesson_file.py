from dataclasses import replace

import numpy as np
import pytest

from vr_bridge.errors import BridgeError
from vr_bridge.formats.lesson import Mark, Section, read_lesson, read_plan, shipped_lessons, write_lesson
from vr_bridge.formats.motion import read_motion

SHIPPED = shipped_lessons()["first-steps"]
LESSON = read_lesson(SHIPPED)


def test_a_lesson_comes_back_as_it_was_written_and_reads_as_motion(tmp_path):
    lesson = replace(LESSON, title="Tänze <b>", mirrored=True, tempo=np.float32(99.5), marks=(Mark(50, 70),))
    write_lesson(path := tmp_path / "a.lesson", lesson)
    assert vars(read_lesson(path)) | {"motion": None} == vars(lesson) | {"motion": None}
    assert np.array_equal(read_motion(path).rotations, lesson.motion.rotations)


def test_a_plan_says_all_of_a_lesson_but_its_poses_and_music():
    plan, left_out = read_plan(SHIPPED), {"motion": None, "music": None}
    assert vars(plan) | left_out == vars(LESSON) | left_out
    assert plan.duration == LESSON.duration


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"title": " "}, "title"),
        ({"title": "a\nb"}, "title"),
        ({"tempo": float("nan")}, "tempo"),
        ({"first_beat": 99}, "first beat"),
        ({"sections": ()}, "sections"),
        ({"sections": (Section("A", 5, 99),)}, "'A' runs from 5 to 99"),
        ({"sections": (Section("A", 0, 5), Section("B", 4, 9))}, "'B' starts before 'A' ends"),
        ({"marks": (Mark(50, 101),)}, "mark"),
    ],
)
def test_a_revision_that_makes_no_sense_is_refused(change, words):
    with pytest.raises(BridgeError, match=words):
        replace(LESSON, **change)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"lesson_version": 2}, "Update vr-bridge"),
        ({"plan": np.frombuffer(b'{"title": 3}', np.uint8)}, "damaged"),
        ({"plan": np.frombuffer(b'{"x":' + b"[" * 100_000, np.uint8)}, "damaged"),
        ({"positions": LESSON.motion.positions * np.nan}, "gaps"),
        ({"times": LESSON.motion.times * 2}, "30 frames a second"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(tmp_path, change, words):
    with np.load(SHIPPED) as arrays, (path := tmp_path / "a.lesson").open("wb") as file:
        np.savez(file, **{**arrays, **change})
    with pytest.raises(BridgeError, match=words):
        read_lesson(path)
