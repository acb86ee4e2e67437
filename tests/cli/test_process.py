import json
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from vr_bridge import Dancer, Joint, Landmark, Pipeline, Pose, Result, Video, read_take
from vr_bridge.body.landmarks import place_landmarks
from vr_bridge.detect.tracker import Tracker
from vr_bridge.formats.joints import read_joints
from vr_bridge.formats.video import write_video
from vr_bridge.mannequin.look import Look
from vr_bridge.mannequin.studio import body_at
from vr_bridge.pipeline.export import export


def refusal(outcome):
    """The one message of a failed run."""
    assert (outcome.code, outcome.out) == (1, "")
    (message,) = (line for line in outcome.err.splitlines() if not line.endswith("..."))
    return message


def test_joints_have_a_frame_for_each_frame_and_the_gesture_is_reported(bridge, tmp_path, studio, waving, monkeypatch):
    monkeypatch.chdir(tmp_path)
    empty = [(time, studio.draw([])) for time in (0, 0.04, 0.2)]
    frames = empty + [(time + 0.3, picture) for time, picture in studio.film([waving])]
    write_video(tmp_path / "my take.mp4", frames)

    outcome = bridge("process", "./my take.mp4", "--out", "new/take.npz", "--json")
    take = read_joints(tmp_path / "new" / "take.npz")
    np.testing.assert_allclose(take.times, [time for time, _ in frames], atol=1e-4)
    assert np.isnan(take.positions[:3]).all()
    assert np.isfinite(take.positions[-30:]).all()
    gesture, summary = map(json.loads, outcome.out.splitlines())
    assert (gesture["file"], gesture["gesture"], gesture["dancer"]) == ("./my take.mp4", "wave", 1)
    assert (summary["frames"], summary["seen"]) == (len(frames), np.isfinite(take.positions[:, 0, 0]).sum())


def test_a_video_shows_the_footage_beside_the_3d_views(bridge, tmp_path, wave_video, waving):
    outcome = bridge("process", wave_video, "--out", tmp_path / "review.MP4")
    with Video(tmp_path / "review.MP4") as video:
        pictures = [frame.rgb((400, 150)).astype(int) for frame in video]
    assert "wave" in outcome.out
    assert len(pictures) == len(waving)
    red_shirt = pictures[20][..., 0] - pictures[20][..., 1] > 80
    assert all(red_shirt[:, left:right].sum() > 40 for left, right in ((0, 200), (200, 300), (300, 400)))


def test_each_dancer_gets_a_file(bridge, tmp_path, studio, waving):
    pair = [replace(waving, positions=waving.positions + np.array([x, 0, 0]))[:45] for x in (-0.9, 0.9)]
    write_video(tmp_path / "pair.mp4", studio.film(pair))
    assert bridge("process", tmp_path / "pair.mp4", "--out", tmp_path / "pair.npz", "--people", 2).code == 0
    places = [read_joints(tmp_path / f"pair-{n}.npz").positions[-1, 0, 0] for n in (1, 2)]
    assert sorted(places) == pytest.approx([-0.9, 0.9], abs=0.2)


def test_a_rerun_removes_only_its_own_unchanged_files_of_dancers_who_have_gone(tmp_path, waving):
    pose = Pose(0.0, waving.positions[0], waving.rotations[0], np.ones(22), np.zeros(22, bool), np.ones(2, bool))

    def run(*ids):
        export([(None, Result(0.0, tuple(Dancer(number, pose=pose) for number in ids)))], tmp_path / "a.bvh", False)
        return sorted(path.name for path in tmp_path.glob("a-*"))

    assert run(1, 2, 3) == ["a-1.bvh", "a-2.bvh", "a-3.bvh"]
    (tmp_path / "a-3.bvh").write_text("edited by hand")
    shutil.copy(tmp_path / "a-2.bvh", tmp_path / "a-4.bvh")
    assert run(1) == ["a-1.bvh", "a-3.bvh", "a-4.bvh"]
    assert run(1, 3) == ["a-1.bvh", "a-3.bvh", "a-3.bvh.old1", "a-4.bvh"]
    (tmp_path / "a-3.bvh").write_text("edited again")
    run(3)
    assert [path.read_text() for path in sorted(tmp_path.glob("*.old?"))] == ["edited by hand", "edited again"]


def test_a_mirrored_video_gives_her_own_sides(bridge, tmp_path, studio, waving):
    write_video(tmp_path / "selfie.mp4", ((time, picture[:, ::-1]) for time, picture in studio.film([waving[:45]])))
    bridge("process", tmp_path / "selfie.mp4", "--out", tmp_path / "take.npz", "--mirrored")
    hands = [Joint.LeftHand, Joint.RightHand]
    found = read_joints(tmp_path / "take.npz").positions[-1, hands, 1]
    assert found == pytest.approx(waving.positions[44, hands, 1], abs=0.2)


@pytest.fixture
def openpose(tmp_path, studio, waving):
    """A folder of COCO-18 files at 15 fps, with nobody in the last."""
    arm, leg = ("Shoulder", "Elbow", "Wrist"), ("Hip", "Knee", "Ankle")
    limbs = [side + part for limb in (arm, leg) for side in ("Right", "Left") for part in limb]
    order = [Landmark[name] for name in ("Nose", "Nose", *limbs, "RightEye", "LeftEye", "RightEar", "LeftEar")]
    bodies = (body_at(waving, time, Look()) for time in waving.times[::2])
    frames = [studio.camera.project(place_landmarks(body.world, body.positions))[order] for body in bodies]
    people = [[{"pose_keypoints_2d": np.c_[pixels, np.full(18, 0.9)].ravel().tolist()}] for pixels in frames]
    (tmp_path / "keypoints").mkdir()
    for number, seen in enumerate([*people, []]):
        (tmp_path / "keypoints" / f"wave_{number:012}_keypoints.json").write_text(json.dumps({"people": seen}))
    return tmp_path / "keypoints"


def test_openpose_keypoints_are_lifted_and_recognised(bridge, tmp_path, openpose, waving):
    outcome = bridge("process", openpose, "--out", tmp_path / "take.npz", "--fps", 15, "--size", "640x480")
    take, truth = read_joints(tmp_path / "take.npz"), waving[::2]
    assert outcome.out.split()[2] == "wave"
    np.testing.assert_allclose(take.times[:-1], truth.times, atol=1e-6)
    assert np.isnan(take.positions[-1]).all()
    error = (take.positions - take.positions[:, :1])[:-1] - (truth.positions - truth.positions[:, :1])
    assert np.linalg.norm(error, axis=-1).mean() < 0.07
    recognized = bridge("recognize", openpose, "--fps", 15, "--size", "640x480")
    assert recognized.out.split()[:3] == outcome.out.split()[:3] and "Assuming" not in recognized.err
    assert "Assuming --fps 30" in bridge("recognize", openpose).err
    assert read_take(openpose, fps=15).times.tolist() == take.times.tolist()


@pytest.mark.parametrize("name", ["take.bvh", "take.glb", "take.csv"])
def test_other_formats_have_a_frame_for_each_frame_too(bridge, tmp_path, openpose, waving, name):
    assert bridge("process", openpose, "--out", tmp_path / name, "--fps", 15).code == 0
    np.testing.assert_allclose(read_take(tmp_path / name).times[:-1], waving.times[::2], atol=1e-5)


def test_what_openpose_does_not_record_is_assumed_aloud(bridge, tmp_path, openpose):
    outcome = bridge("process", openpose, "--out", tmp_path / "review.mp4")
    assert outcome.code == 0
    assert "Assuming --fps 30 --size 640x480" in outcome.err


def test_a_size_must_be_well_formed_and_is_not_for_videos(bridge, tmp_path, openpose, wave_video):
    assert "such as 1280x720" in refusal(bridge("process", openpose, "--out", tmp_path / "a.npz", "--size", "720p"))
    assert "has its own" in refusal(bridge("process", wave_video, "--out", tmp_path / "a.npz", "--size", "640x480"))


def test_nothing_is_remembered_about_a_file(bridge, tmp_path, wave_video, bridge_home):
    assert bridge("process", wave_video, "--out", tmp_path / "take.npz", "--mirrored").code == 0
    assert not list(bridge_home.iterdir())


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "No such file"), (b"", "is empty"), (b"\x00\x01" * 999, "not a video")]
)
def test_a_bad_video_gets_one_message(bridge, tmp_path, content, cause):
    video = tmp_path / "[bold]take.mp4"
    if content is not None:
        video.write_bytes(content)
    message = refusal(bridge("process", video, "--out", tmp_path / "take.npz"))
    assert cause in message
    assert "[bold]take.mp4" in message
    assert not (tmp_path / "take.npz").exists()


@pytest.mark.parametrize("name", ["take.npz", "take.mp4"])
def test_an_empty_room_gets_one_message_and_spoils_nothing(bridge, tmp_path, studio, name):
    write_video(tmp_path / "room.mp4", ((frame / 30, studio.draw([])) for frame in range(5)))
    (tmp_path / name).write_text("yesterday")
    assert "No person" in refusal(bridge("process", tmp_path / "room.mp4", "--out", tmp_path / name))
    assert (tmp_path / name).read_text() == "yesterday"


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("take.txt", "must end in"),
        ("folder.npz", "is a folder"),
        ("in.mp4/take.npz", "Cannot write"),
        ("folder.npz/../in.mp4", "also an input"),
        ("new/../in.mp4", "also an input"),
    ],
)
def test_a_bad_destination_is_refused_before_any_frame(bridge, tmp_path, wave_video, monkeypatch, out, cause):
    monkeypatch.delattr(Pipeline, "step")
    shutil.copy(wave_video, tmp_path / "in.mp4")
    (tmp_path / "folder.npz").mkdir()
    assert cause in refusal(bridge("process", tmp_path / "in.mp4", "--out", tmp_path / out))


@pytest.mark.parametrize("option", ["--library", "--gestures", "--models"])
def test_a_missing_model_is_named(bridge, tmp_path, wave_video, option):
    assert "absent" in refusal(bridge("process", wave_video, "--out", tmp_path / "a.npz", option, tmp_path / "absent"))


def test_a_height_in_centimetres_gets_advice(bridge, tmp_path, wave_video):
    assert "give 1.70" in refusal(bridge("process", wave_video, "--out", tmp_path / "take.npz", "--height", 170))


@pytest.mark.parametrize("name", ["take.npz", "take.mp4"])
def test_ctrl_c_ends_cleanly_and_keeps_the_old_file(bridge, tmp_path, wave_video, monkeypatch, name):
    step = Tracker.step

    def interrupted(tracker, frame):
        if frame.time > 0.8:
            raise KeyboardInterrupt
        return step(tracker, frame)

    monkeypatch.setattr(Tracker, "step", interrupted)
    (tmp_path / name).write_text("yesterday")
    assert bridge("process", wave_video, "--out", tmp_path / name).code == 130
    assert [path.read_text() for path in tmp_path.iterdir()] == ["yesterday"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_being_told_to_end_leaves_no_draft(tmp_path, wave_video, name):
    command = [sys.executable, "-m", "vr_bridge", "process", wave_video, "--out", tmp_path / "take.mp4"]
    previous = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # in case the tests run under nohup
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGHUP, previous)
        assert "Processing...\n" in process.stderr
        process.send_signal(signal.Signals[name])
        assert (process.stderr.read(), process.wait()) == ("Stopped.\n", 130)
    assert not list(tmp_path.iterdir())


def test_motion_is_not_called_a_damaged_video(bridge, tmp_path):
    (tmp_path / "take.bvh").write_text("HIERARCHY")
    assert "recognize" in refusal(bridge("process", tmp_path / "take.bvh", "--out", tmp_path / "take.npz"))


def test_a_name_that_the_system_refuses_gets_one_message(bridge, tmp_path):
    name = "long" * 100
    assert name in refusal(bridge("process", tmp_path / f"{name}.mp4", "--out", tmp_path / "take.npz"))
