import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import LIMBS, NAMES, OFFSETS, PARENTS, REST, Joint
from vr_bridge.errors import BridgeError
from vr_bridge.formats.atomic import replacing
from vr_bridge.formats.joints import write_joints
from vr_bridge.formats.motion import motion_files, read_motion

LOCAL = rot.from_axis_angles(np.random.default_rng(0).normal(0, 0.25, (3, 22, 3)))
TAKE = Motion.from_rotations(np.arange(3) / 25, LOCAL, REST[0] + np.arange(3)[:, None] * (0.1, 0, 0.2))
MIXAMO = {"UpperArm": "Arm", "LowerArm": "ForeArm", "UpperLeg": "UpLeg", "LowerLeg": "Leg", "Toes": "ToeBase"}
BIPED = {"Shoulder": "Clavicle", "LowerArm": "Forearm", "UpperLeg": "Thigh", "LowerLeg": "Calf", "Toes": "Toe0"}
XSENS = {"Shoulder": "Collar", "UpperArm": "Shoulder", "LowerArm": "Elbow", "UpperLeg": "Hip", "LowerLeg": "Knee"}


def bvh(order="ZXY", unit=100, names=None, prefix="", axes=rot.IDENTITY):
    def node(joint):
        side = next((side for side in ("Left", "Right") if NAMES[joint].startswith(side)), "")
        part = NAMES[joint].removeprefix(side)
        channels = [f"{axis}position" for axis in "XYZ" if not joint] + [f"{axis}rotation" for axis in order]
        children = [node(child) for child in np.flatnonzero(joint == PARENTS)] or ["End Site\n{\nOFFSET 0 0 0\n}"]
        heading = f"{'JOINT' if joint else 'ROOT'} {prefix}{side}{(names or {}).get(part, part)}"
        offset = "OFFSET " + " ".join(map(str, axes @ OFFSETS[joint] * unit))
        return "\n".join([heading, "{", offset, f"CHANNELS {len(channels)} " + " ".join(channels), *children, "}"])

    angles = Rotation.from_matrix((axes @ LOCAL @ axes.T).reshape(-1, 3, 3)).as_euler(order, degrees=True)
    rows = np.c_[TAKE.positions[:, 0] @ axes.T * unit, angles.reshape(3, -1)]
    table = "\n".join(" ".join(map(str, row)) for row in rows)
    return f"HIERARCHY\n{node(0)}\nMOTION\nFrames: 3\nFrame Time: 0.04\n{table}\n"


@pytest.mark.parametrize(
    "text",
    [
        bvh(),
        bvh("XYZ", 1, MIXAMO, "mixamorig:"),
        bvh(names=MIXAMO, prefix="Character1_"),
        bvh(names=BIPED, prefix="Bip01 ").replace("Left", "L ").replace("Right", "R "),
        bvh("YZX", 1000, XSENS),
        bvh(unit=1 / 0.0254, axes=rot.about("x", np.pi / 2)),
        "\ufeff" + bvh().replace("\n", "\r\n"),
    ],
    ids=["plain", "mixamo", "motionbuilder", "biped", "xsens", "inches-z-up", "windows"],
)
def test_bvh_from_any_exporter_gives_the_same_take(tmp_path, text):
    (path := tmp_path / "take.BVH").write_bytes(text.encode())
    take = read_motion(path)
    assert_allclose(take.times, TAKE.times)
    assert_allclose(take.positions, TAKE.positions, atol=1e-6)
    assert_allclose(take.rotations, TAKE.rotations, atol=1e-6)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (bvh()[:-400], "values for 3 frames"),
        (bvh().replace("LeftLowerLeg", "Bone7"), "LeftLowerLeg"),
        (bvh().replace("0.04\n", "0\n"), "Frame Time"),
        ("HIERARCHY\n" + "JOINT a\n{\n" * 5000 + "MOTION\n", "more than 1000 joints"),
        ("a shopping list", "no MOTION"),
        ("", "empty"),
    ],
    ids=["cut", "unknown-name", "no-rate", "deep", "other", "empty"],
)
def test_a_bad_bvh_is_refused_with_its_cause(tmp_path, text, cause):
    (path := tmp_path / "take.bvh").write_text(text)
    with pytest.raises(BridgeError, match=cause):
        read_motion(path)


@given(st.integers(0, 3000), st.integers(0, 200), st.text("{} \n0-.eJOINTnan", max_size=6))
def test_a_mangled_bvh_is_read_or_refused(tmp_path_factory, start, cut, junk):
    text = bvh()
    (path := tmp_path_factory.getbasetemp() / "mangled.bvh").write_text(text[:start] + junk + text[start + cut :])
    try:
        assert read_motion(path).positions.shape[1:] == (22, 3)
    except BridgeError as error:
        assert "mangled.bvh" in str(error)


@pytest.mark.parametrize("z_up", [False, True])
def test_amass_motion_stands_upright(tmp_path, z_up):
    poses = np.zeros((2, 156))
    poses[:, 0], poses[:, 18 * 3 + 1] = z_up * np.pi / 2, -np.pi / 2  # SMPL's joint 18 is the left elbow
    np.savez(tmp_path / "a.npz", poses=poses, trans=[(0, 0, 0.93) if z_up else (0, 0.93, 0)] * 2, mocap_framerate=60.0)
    take = read_motion(tmp_path / "a.npz")
    assert_allclose(take.times, [0, 1 / 60])
    assert_allclose(take.positions[1, Joint.LeftHand], REST[Joint.LeftLowerArm] + (0, 0, 0.25), atol=1e-6)


def test_a_joints_file_keeps_everything(tmp_path):
    take = Motion(
        TAKE.times, TAKE.positions, TAKE.rotations, np.full((3, 22), 0.5), np.eye(3, 22) > 0, np.eye(3, 2) > 0
    )
    write_joints(tmp_path / "take.npz", take)
    for name, column in vars(read_motion(tmp_path / "take.npz")).items():
        assert_allclose(column, getattr(take, name), atol=1e-6)


def limbs_file(path, **changes):
    joints = LIMBS[::-1]
    arrays = {"times": TAKE.times, "joint_names": [NAMES[j] for j in joints], "positions": TAKE.positions[:, joints]}
    np.savez(path, **arrays | changes)
    return path


def test_a_joints_file_may_have_only_the_limbs_in_any_order(tmp_path):
    take = read_motion(limbs_file(tmp_path / "take.npz"))
    assert_allclose(take.positions[:, LIMBS], TAKE.positions[:, LIMBS])
    assert np.isnan(take.positions[:, skeleton.TOES]).all()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 2}, "Update vr-bridge"),
        ({"times": [0, 2, 1]}, "rise"),
        ({"joint_names": ["Hips"]}, "lacks LeftUpperArm"),
        ({"positions": np.zeros((3, 12, 2))}, r"shape \[3, 12, 3\]"),
        ({"positions": np.array([{}], object)}, "plain arrays"),
    ],
)
def test_a_bad_joints_file_is_refused_with_its_cause(tmp_path, changes, cause):
    with pytest.raises(BridgeError, match=cause):
        read_motion(limbs_file(tmp_path / "take.npz", **changes))


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "take.npz").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half of the new")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert list(tmp_path.glob("*take*")) == [path]


def test_a_draft_fits_wherever_its_file_does(tmp_path):
    with replacing(tmp_path / f"{'a' * 100}.npz") as draft:
        assert len(draft.name) < 100


def test_hidden_copies_are_not_takes(tmp_path):
    for name in ("b.bvh", "._b.bvh", "a.NPZ", "notes.txt"):
        (tmp_path / name).touch()
    assert [path.name for path in motion_files(tmp_path)] == ["a.NPZ", "b.bvh"]
