import gc
import weakref
from dataclasses import replace

import cv2
import numpy as np
import pytest
from threadpoolctl import threadpool_info

from vr_bridge import BridgeError, Frame, Health, Joint, Keypoints, Pipeline, Settings, read_take
from vr_bridge.body.landmarks import place_landmarks
from vr_bridge.detect.tracker import Sighting
from vr_bridge.formats.joints import write_joints
from vr_bridge.lift.lifter import Lifter
from vr_bridge.mannequin.choreography import demonstrate
from vr_bridge.mannequin.look import Look
from vr_bridge.mannequin.studio import body_at
from vr_bridge.pipeline import troupe as troupe_module
from vr_bridge.pipeline.troupe import Troupe


def sighting(identity, motion, time, camera, x=0.0):
    """What a perfect detector would see."""
    body = body_at(motion, time, Look())
    points = camera.project(place_landmarks(body.world, body.positions + np.array([x, 0, 0])))
    return Sighting(identity, Keypoints(time, camera.lens.size, points, np.ones(33)), Health())


@pytest.mark.parametrize("fps", [15, 60])
def test_frames_become_poses_and_one_gesture(studio, waving, fps):
    times = np.arange(0, waving.times[-1], 1 / fps)
    with Pipeline() as pipeline:
        results = [pipeline.step(Frame.from_bgr(picture, time)) for time, picture in studio.film([waving], None, times)]
        results.append(pipeline.finish())
    dancers = [dancer for result in results for dancer in result.dancers]
    assert [gesture.name for dancer in dancers for gesture in dancer.gestures] == ["wave"]
    poses = [dancer.pose for dancer in dancers if dancer.pose]
    assert len(poses) > 0.9 * len(times)
    truth = np.array([body_at(waving, pose.time, Look()).positions for pose in poses])
    error = np.array([pose.positions - pose.root for pose in poses]) - (truth - truth[:, :1])
    assert np.linalg.norm(error, axis=-1).mean() < 0.07


def test_a_recording_run_in_turns_gives_what_single_steps_give(studio, waving):
    frames = [Frame.from_bgr(picture, time) for time, picture in studio.film([waving[:20]])]
    with Pipeline() as one, Pipeline() as other:
        stepped = [(frame, one.step(frame).dancers[0].pose.positions.tolist()) for frame in frames]
        assert [(frame, result.dancers[0].pose.positions.tolist()) for frame, result in other.run(frames)] == stepped


def test_a_gesture_belongs_to_the_dancer_who_made_it(studio, waving):
    troupe, standing = Troupe(Settings(people=2), None, ()), waving[:1]
    results = [
        troupe.step(t, [sighting(1, standing, t, studio.camera, -1), sighting(2, waving, t, studio.camera, 1)])
        for t in waving.times
    ]
    assert [(d.id, g.name) for r in [*results, troupe.finish()] for d in r.dancers for g in d.gestures] == [(2, "wave")]
    assert [round(dancer.pose.root[0]) for dancer in results[-1].dancers] == [-1, 1]


def test_a_departed_dancer_is_forgotten_but_her_calibration_serves_the_next(studio, waving, monkeypatch):
    made = []

    def spy(fov, height, calibration, library):
        lifter = Lifter(fov, height, calibration, library)
        made.append((weakref.ref(lifter), calibration))
        return lifter

    monkeypatch.setattr(troupe_module, "Lifter", spy)
    troupe = Troupe(Settings(), None, ())
    for time in np.arange(0, 8, 1 / 15):
        troupe.step(time, [sighting(1, waving, time, studio.camera)])
    settled = troupe.calibration
    assert settled is not None

    (unseen,) = troupe.step(8, [Sighting(1, None, Health(lost=True))]).dancers
    assert (unseen.pose, unseen.problems) == (None, ["lost"])
    assert troupe.step(9, []).dancers == ()
    gc.collect()
    assert not any(lifter() for lifter, _ in made)
    troupe.step(10, [sighting(2, waving, 10, studio.camera)])
    assert made[-1][1] == settled


def test_a_coarse_clock_is_borne_but_time_may_not_go_back(studio, waving):
    picture = studio.shoot([waving], 0)
    with Pipeline() as pipeline:
        times = [pipeline.step(Frame.from_bgr(picture, time)).time for time in (5.0, 5.0, 5.0)]
        assert (np.diff(times) > 0).all()
        for time in (0.0, float("nan"), float("inf")):
            with pytest.raises(BridgeError, match="must rise"):
                pipeline.step(Frame.from_bgr(picture, time))


def test_no_library_is_left_with_threads_to_spin():
    cv2.setNumThreads(4)
    Pipeline().close()
    assert cv2.getNumThreads() == 1
    assert all(pool["num_threads"] == 1 for pool in threadpool_info() if pool["user_api"] == "blas")


def test_a_take_is_read_from_a_video_as_from_a_joints_file(tmp_path, wave_video, waving):
    write_joints(tmp_path / "wave.npz", waving)
    written, filmed = read_take(tmp_path / "wave.npz"), read_take(str(wave_video))
    np.testing.assert_allclose(filmed.times, written.times, atol=1e-4)
    for hand in (Joint.LeftHand, Joint.RightHand):
        assert np.nanmax(filmed.positions[:, hand, 1]) == pytest.approx(written.positions[:, hand, 1].max(), abs=0.15)


def test_height_sets_her_size(studio):
    child = demonstrate("clap").motion[:20]
    child, troupe = replace(child, positions=child.positions * 1.2 / 1.7), Troupe(Settings(height=1.2), None, ())
    *_, last = (troupe.step(time, [sighting(1, child, time, studio.camera)]) for time in child.times)
    assert last.dancers[0].pose.positions[Joint.Head, 1] == pytest.approx(child.positions[-1, Joint.Head, 1], abs=0.06)


def test_a_bare_array_is_refused_with_the_way_to_make_a_frame():
    picture = np.zeros((48, 64, 3), np.uint8)
    with Pipeline() as pipeline:
        with pytest.raises(BridgeError, match=r"not ndarray.*Frame\.from_bgr"):
            pipeline.step(picture)
        with pytest.raises(BridgeError, match=r"Frame\.from_bgr"):
            next(pipeline.run([picture]))
