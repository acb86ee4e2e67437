import json

import numpy as np
import pytest

from vr_bridge.body.landmarks import Landmark
from vr_bridge.errors import BridgeError
from vr_bridge.formats.openpose import read_openpose


def person(count=25, scale=1.0):
    """Point N is at (100 + N, 200 + N)."""
    return {"pose_keypoints_2d": [v for n in range(count) for v in ((100 + n) * scale, (200 + n) * scale, 0.8)]}


def write(path, content):
    path.write_text(json.dumps(content))
    return path


def only(path, **options):
    ((_, (keypoints,)),) = read_openpose(path, **options)
    return keypoints


@pytest.mark.parametrize(
    ("count", "places"),
    [
        (18, {"Nose": 0, "RightWrist": 4, "LeftShoulder": 5, "RightHip": 8, "LeftAnkle": 13, "LeftEar": 17}),
        (25, {"RightHip": 9, "LeftAnkle": 14, "RightEye": 15, "LeftToe": 19, "LeftHeel": 21, "RightHeel": 24}),
    ],
)
def test_points_go_to_their_landmarks(tmp_path, count, places):
    keypoints = only(write(tmp_path / "a.json", {"version": 1.3, "people": [person(count)]}))
    for name, index in places.items():
        assert keypoints.points[Landmark[name]].tolist() == [100 + index, 200 + index]
    assert np.count_nonzero(keypoints.visibility) == {18: 17, 25: 21}[count]


@pytest.mark.parametrize("missing", [(0, 0, 0), (-1, -1, -1), (np.nan, np.nan, 0.1), (None, None, None)])
def test_a_missing_point_has_no_visibility(tmp_path, missing):
    body = person()
    body["pose_keypoints_2d"][12:15] = missing
    keypoints = only(write(tmp_path / "a.json", {"people": [body, {"pose_keypoints_2d": None}]}))
    assert keypoints.visibility[Landmark.RightWrist] == 0
    assert np.isfinite(keypoints.points).all()


def test_a_folder_is_timed_by_its_frame_numbers(tmp_path):
    for number in (10, 8, 9, 12):
        write(tmp_path / f"take2_{number}_keypoints.json", {"people": [person()] * (number - 8)})
    (tmp_path / "._take2_8_keypoints.json").write_bytes(b"\0")
    frames = list(read_openpose(tmp_path, fps=10))
    assert [(time, len(people)) for time, people in frames] == [(0, 0), (0.1, 1), (0.2, 2), (0.4, 4)]


def test_a_list_of_frames_with_a_byte_order_mark_and_the_old_key(tmp_path):
    frame = {"people": [{"pose_keypoints": person(18)["pose_keypoints_2d"]}]}
    (tmp_path / "a.json").write_text(json.dumps([frame] * 3), encoding="utf-8-sig")
    assert [len(people) for _, people in read_openpose(tmp_path / "a.json")] == [1, 1, 1]


@pytest.mark.parametrize(("scale", "size"), [(1, (640, 480)), (2.7, (480, 640)), (4.5, (720, 1280)), (8, (1080, 1920))])
def test_the_size_is_the_smallest_usual_one_that_fits(tmp_path, scale, size):
    assert only(write(tmp_path / "a.json", {"people": [person(scale=scale)]})).image_size == size


def test_strays_and_guesses_beyond_the_edge_do_not_enlarge_the_picture(tmp_path):
    bodies = [person() for _ in range(50)]
    for body in bodies:
        body["pose_keypoints_2d"][57:60] = 120, 600, 0.2
    bodies[7]["pose_keypoints_2d"][12] = 3000
    assert read_openpose(write(tmp_path / "a.json", [{"people": [body]} for body in bodies])).size == (640, 480)


def test_a_canvas_gives_the_size(tmp_path, caplog):
    frame = {"people": [person(18, scale=0.001)], "canvas_width": 500, "canvas_height": 1000}
    path = write(tmp_path / "a.json", [frame])
    assert only(path).points[0] == pytest.approx([50, 200])
    assert "Assuming --fps 30 for" in caplog.text


def test_points_from_0_to_1_need_the_size(tmp_path):
    path = write(tmp_path / "a.json", {"people": [person(scale=0.001)]})
    with pytest.raises(BridgeError, match="not pixels"):
        read_openpose(path)
    assert only(path, size=(2000, 1000)).points[0] == pytest.approx([200, 200])


def test_mirroring_exchanges_the_sides(tmp_path):
    keypoints = only(write(tmp_path / "a.json", {"people": [person()]}), mirrored=True)
    assert keypoints.points[Landmark.LeftWrist].tolist() == [640 - 104, 204]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not OpenPose's JSON"),
        ('{"persons": []}', "people"),
        ("[]", "none"),
        (json.dumps({"people": [person(17)]}), "51 numbers"),
        (json.dumps({"people": [person(scale=1e30)]}), "far outside"),
        ('{"x": ' + "[" * 100_000, "not OpenPose's JSON"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(BridgeError, match=cause):
        read_openpose(tmp_path / "a.json")


def test_a_folder_must_hold_exactly_one_video(tmp_path):
    with pytest.raises(BridgeError, match="no OpenPose files"):
        read_openpose(tmp_path)
    for name in ("a_0_keypoints.json", "b_0_keypoints.json"):
        write(tmp_path / name, {"people": []})
    with pytest.raises(BridgeError, match="repeats"):
        read_openpose(tmp_path)
