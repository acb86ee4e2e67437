from dataclasses import replace

import numpy as np
import pytest

from vr_bridge.body import rotations as rot
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import ANKLES, LIMBS, Joint
from vr_bridge.body.stream import Gesture, Hold, Pose
from vr_bridge.errors import BridgeError
from vr_bridge.formats.gesture import built_in, everyday
from vr_bridge.mannequin.choreography import Choreography, demo_routine, demonstrate, perform
from vr_bridge.mannequin.graft import graft
from vr_bridge.recognize.recognizer import Recognizer, recognize
from vr_bridge.recognize.spotter import open_network


def names(motion):
    return [gesture.name for gesture in recognize(motion)]


def stream(recognizer, motion, later=0.0):
    rest = np.zeros((22, 4)), np.ones(22), np.zeros(22, bool), np.ones(2, bool)
    frames = zip(motion.times.tolist(), motion.positions, strict=True)
    return [event for time, positions in frames for event in recognizer.step(Pose(time + later, positions, *rest))]


@pytest.mark.parametrize("fps", [15, 25, 60])
@pytest.mark.parametrize("name", built_in())
def test_each_demonstration_fires_its_gesture_once_and_in_good_time(name, fps):
    take = demonstrate(name, fps)
    (gesture,), (cue,) = recognize(take.motion), take.cues
    assert (gesture.name, gesture.side) == (name, cue.side)
    assert cue.start < gesture.time < cue.end + 0.4
    assert 0.4 <= gesture.confidence <= 1


def test_new_styles_are_recognised_and_everyday_movement_is_not():
    rng = np.random.default_rng(123)
    assert np.mean([names(perform(name, rng).motion) == [name] for name in [*built_in()] * 5]) > 0.9
    assert np.mean([names(perform(name, rng).motion) == [] for name in [*everyday()] * 8]) > 0.9


def test_the_demo_fires_its_gestures_and_nothing_in_its_dance():
    take = demo_routine()
    assert names(take.motion) == [cue.name for cue in take.cues if cue.name != "dance"]


@pytest.mark.parametrize("name", ["wave", "kick", "raise_hand"])
def test_the_side_is_the_dancers_own(name):
    for side in ("left", "right"):
        assert [g.side for g in recognize(Choreography().wait(0.5).add(name, side=side).take().motion)] == [side]


@pytest.mark.parametrize("name", ["kick", "swipe_left", "squat"])
def test_the_same_gesture_twice_is_two_events(name):
    assert names(Choreography().add(name).wait(0.2).add(name).take().motion) == [name, name]


def test_a_wave_fires_mid_dance():
    wave = demonstrate("wave").motion
    dance = Choreography().add("dance", "side step").take().motion[: len(wave)]
    assert names(graft(dance, wave, "right", 0, wave.times[-1])) == ["wave"]


@pytest.mark.parametrize("name", ["swipe_left", "squat", "jump"])
def test_size_place_heading_uneven_frames_and_missing_trunk_joints_do_not_matter(name):
    motion = demonstrate(name, 60).motion
    motion = motion[np.random.default_rng(0).random(len(motion)) < 0.4]
    positions = np.full_like(motion.positions, np.nan)
    positions[:, LIMBS] = motion.positions[:, LIMBS] * 0.75 @ rot.about("y", 2.0) + (3, -1, 5)
    assert names(Motion(motion.times + 1e5, positions)) == [name]


def test_unknown_feet_and_frames_with_nobody_are_bridged(waving):
    positions = waving.positions.copy()
    positions[:, ANKLES] = positions[30:33] = np.nan
    assert names(replace(waving, positions=positions)) == ["wave"]
    assert names(replace(waving, positions=positions * np.nan)) == []


def test_a_gesture_cut_short_by_the_end_is_still_judged():
    take, recognizer = demonstrate("swipe_left"), Recognizer()
    motion = take.motion[take.motion.times < take.cues[0].end - 0.03]
    assert stream(recognizer, motion) == []
    assert [(event.name, event.time) for event in recognizer.finish()] == [("swipe_left", motion.times[-1])]


def test_a_held_pose_shows_its_progress_and_fires_once():
    *holds, gesture = stream(Recognizer(), demonstrate("cross_overhead").motion)
    progress = [hold.progress for hold in holds]
    assert progress == sorted(progress)
    assert (len(progress) > 5, progress[-1]) == (True, 1)
    assert isinstance(gesture, Gesture)


def test_a_pose_held_until_she_vanishes_is_let_go():
    take, recognizer = demonstrate("raise_hand"), Recognizer()
    events = stream(recognizer, take.motion[take.motion.times < take.cues[0].start + 0.3])
    events += stream(recognizer, take.motion[:5], later=10)
    assert all(isinstance(event, Hold) for event in events)
    assert (events[-2].progress > 0, events[-1].progress) == (True, 0)


def test_it_sleeps_while_she_is_still_and_wakes_for_a_gesture(waving):
    recognizer = Recognizer()
    assert stream(recognizer, Choreography().wait(4).take().motion) == []
    assert recognizer.asleep
    assert [event.name for event in stream(recognizer, waving, later=4.05)] == ["wave"]
    assert not recognizer.asleep


def test_a_file_that_is_no_gesture_network_is_refused(tmp_path):
    from importlib.resources import files

    with pytest.raises(BridgeError, match="not a gesture network"):
        open_network(files("vr_bridge.models") / "lifter.onnx")
    with pytest.raises(BridgeError, match="Cannot read"):
        open_network(tmp_path / "missing.onnx")


def test_joints_that_all_coincide_fire_nothing():
    assert names(Motion(np.arange(90) / 30, np.zeros((90, len(Joint), 3)))) == []
