import os
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from vr_bridge.body import retarget, skeleton
from vr_bridge.body import rotations as rot
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import LIMBS, NAMES, OFFSETS, PARENTS, REST, Joint
from vr_bridge.errors import BridgeError
from vr_bridge.formats.atomic import replacing
from vr_bridge.formats.hints import Hints
from vr_bridge.formats.joints import write_joints
from vr_bridge.formats.motion import motion_files, read_motion, write_motion

LOCAL = rot.from_axis_angles(np.random.default_rng(0).normal(0, 0.25, (3, 22, 3)))
TAKE = Motion.from_rotations(np.arange(3) / 25, LOCAL, REST[0] + np.arange(3)[:, None] * (0.1, 0, 0.2))
Z_UP = rot.about("x", np.pi / 2)
MIXAMO = {"UpperArm": "Arm", "LowerArm": "ForeArm", "UpperLeg": "UpLeg", "LowerLeg": "Leg", "Toes": "ToeBase"}
BIPED = {"Shoulder": "Clavicle", "LowerArm": "Forearm", "UpperLeg": "Thigh", "LowerLeg": "Calf", "Toes": "Toe0"}
DAZ = {"Shoulder": "Collar", "UpperArm": "ShldrBend", "LowerArm": "ForearmBend", "UpperLeg": "ThighBend"}
DAZ |= {"LowerLeg": "Shin", "Toes": "Toe", "Hips": "hip", "Spine": "abdomenLower", "Neck": "neckLower"}
ROKOKO = {"UpperArm": "Arm", "LowerArm": "ForeArm", "UpperLeg": "Thigh", "LowerLeg": "Shin", "Toes": "Toe"}
RIGIFY = {"UpperArm": "upper_arm", "LowerArm": "forearm", "UpperLeg": "thigh", "LowerLeg": "shin", "Toes": "toe"}
RIGIFY |= {"Hips": "spine"} | {name: f"spine.00{n}" for n, name in enumerate(NAMES[1:6], 1)}
SMPL = {"Shoulder": "collar", "UpperArm": "shoulder", "LowerArm": "elbow", "Hand": "wrist", "UpperLeg": "hip"}
SMPL |= {"LowerLeg": "knee", "Foot": "ankle", "Toes": "foot"}
XSENS = {"Shoulder": "Collar", "UpperArm": "Shoulder", "LowerArm": "Elbow", "UpperLeg": "Hip", "LowerLeg": "Knee"}


def bvh(order="ZXY", unit=100, names=None, prefix="", axes=rot.IDENTITY, take=TAKE, offsets=OFFSETS):
    def node(joint):
        side = next((side for side in ("Left", "Right") if NAMES[joint].startswith(side)), "")
        part = NAMES[joint].removeprefix(side)
        channels = [f"{axis}position" for axis in "XYZ" if not joint] + [f"{axis}rotation" for axis in order]
        children = [node(child) for child in np.flatnonzero(joint == PARENTS)] or ["End Site\n{\nOFFSET 0 0 0\n}"]
        heading = f"{'JOINT' if joint else 'ROOT'} {prefix}{side}{(names or {}).get(part, part)}"
        offset = "OFFSET " + " ".join(map(str, axes @ offsets[joint] * unit))
        return "\n".join([heading, "{", offset, f"CHANNELS {len(channels)} " + " ".join(channels), *children, "}"])

    angles = Rotation.from_matrix((axes @ rot.from_quaternions(take.rotations) @ axes.T).reshape(-1, 3, 3)).as_euler(
        order, degrees=True
    )
    rows = np.c_[take.positions[:, 0] @ axes.T * unit, angles.reshape(3, -1)]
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
        bvh(names=MIXAMO, prefix="mixamorig"),
        bvh("ZYX", names=DAZ).replace("Left", "l").replace("Right", "r"),
        bvh("YXZ", names=ROKOKO),
        re.sub(r"(Left|Right)(\w+)", lambda name: f"{name[2]}.{name[1][0]}", bvh("XZY", 1, RIGIFY, axes=Z_UP)),
        bvh(names=SMPL).replace("Left", "left_").replace("Right", "right_"),
        bvh().replace("\n{\n", " { ").replace("\n}", "}"),
    ],
    ids=[
        "plain",
        "mixamo",
        "motionbuilder",
        "biped",
        "xsens",
        "inches-z-up",
        "windows",
        "no-colon",
        "daz",
        "rokoko",
        "blender",
        "smpl",
        "braces",
    ],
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
        (bvh().replace("JOINT Spine", "JOINT a\n{\n" * 99 + "JOINT Spine"), "nested more than 64"),
        (bvh().replace("Frames: 3", "Frames: 999999999999"), "more than 500,000 frames"),
        (re.sub(r"(?m)^([-\d].*)$", r"\1" + " 0" * 23, bvh()), "276 values for 3 frames of 69"),
        ("a shopping list", "no MOTION"),
        ("", "empty"),
    ],
    ids=["cut", "unknown-name", "no-rate", "deep", "nested", "huge", "wide", "other", "empty"],
)
def test_a_bad_bvh_is_refused_with_its_cause(tmp_path, text, cause):
    (path := tmp_path / "take.bvh").write_text(text)
    with pytest.raises(BridgeError, match=cause):
        read_motion(path)


def test_a_figure_of_no_plausible_size_becomes_a_human_one(tmp_path):
    (path := tmp_path / "take.bvh").write_text(bvh(unit=17.7))
    assert retarget.size(read_motion(path).positions) == pytest.approx(1)


def test_an_a_pose_at_rest_gives_rotations_from_the_t_pose(tmp_path):
    offsets, still = OFFSETS.copy(), Motion.from_rotations(TAKE.times, LOCAL * 0 + rot.IDENTITY, TAKE.positions[:, 0])
    offsets[[Joint.LeftLowerArm, Joint.LeftHand]] @= rot.about("z", 0.8)
    (path := tmp_path / "take.bvh").write_text(bvh(take=still, offsets=offsets))
    assert_allclose(
        rot.from_quaternions(read_motion(path).rotations[0, Joint.LeftUpperArm]), rot.about("z", -0.8), atol=1e-6
    )


@pytest.mark.parametrize("legs", [1, -1], ids=["every-bone-up", "legs-down"])
def test_a_rig_whose_bones_lie_along_one_axis_at_rest_keeps_its_head_and_hands(tmp_path, legs):
    local = np.tile(rot.IDENTITY, (3, 22, 1, 1))
    local[:, retarget.MIDDLE] = rot.from_axis_angles(retarget.HINGES * np.array([0.8, 1, 1.2])[:, None, None])
    local[:, Joint.Head] = rot.about("y", np.array([-0.7, 0, 0.7]))
    local[:, Joint.LeftHand] = rot.about("z", np.array([-0.5, 0, 0.5]))
    take = Motion.from_rotations(TAKE.times, local, TAKE.positions[:, 0])
    along = np.outer(np.where(np.arange(22) < Joint.LeftUpperLeg, 1, legs), (0, 1, 0))
    axes = rot.between(along, OFFSETS[skeleton.CHILDREN]) @ rot.about("y", np.arange(22.0))
    theirs = rot.to_quaternions(skeleton.to_local(skeleton.to_world(local) @ axes))
    offsets = rot.rotate(rot.inverse(axes[PARENTS]), OFFSETS)
    (path := tmp_path / "take.bvh").write_text(bvh(take=Motion(take.times, take.positions, theirs), offsets=offsets))
    found = read_motion(path)
    assert_allclose(found.positions, take.positions, atol=1e-4)
    assert_allclose(found.rotations, take.rotations, atol=0.02)


@pytest.mark.parametrize("repeated", [0, 1], ids=["added-to-the-offset", "in-place-of-it"])
def test_position_channels_on_a_joint_follow_either_convention(tmp_path, repeated):
    head, table = bvh().split("0.04\n")
    head = "CHANNELS 6 Zrotation Xrotation Yrotation Xposition Yposition Zposition".join(
        head.rsplit("CHANNELS 3 Zrotation Xrotation Yrotation", 1)
    )
    more = " {} {} {}\n".format(*OFFSETS[-1] * 100 * repeated)
    (path := tmp_path / "take.bvh").write_text(f"{head}0.04\n" + table.replace("\n", more))
    assert_allclose(read_motion(path).positions, TAKE.positions, atol=1e-6)


@pytest.mark.filterwarnings("ignore:Gimbal lock")
@pytest.mark.parametrize("axes", [rot.IDENTITY, Z_UP], ids=["y-up", "z-up"])
@pytest.mark.parametrize("way", [1, -1], ids=["on-her-front", "on-her-back"])
def test_a_dancer_who_lies_down_stays_down(tmp_path, axes, way):
    local = LOCAL * 0 + rot.IDENTITY
    local[:, 0] = rot.about("x", way * np.pi / 2)
    lying = Motion.from_rotations(TAKE.times, local, np.tile([0, 0.14, 0.0], (3, 1)))
    (tmp_path / "take.bvh").write_text(bvh(axes=axes, take=lying))
    poses = np.zeros((3, 156 if axes is Z_UP else 72))
    poses[:, :3] = Rotation.from_matrix(axes @ local[0, 0]).as_rotvec()
    np.savez(tmp_path / "take.npz", poses=poses, trans=lying.positions[:, 0] @ axes.T, mocap_framerate=25)
    for name in ("take.bvh", "take.npz"):
        assert_allclose(read_motion(tmp_path / name).positions, lying.positions, atol=1e-6)


def test_a_take_that_is_z_up_though_its_rest_pose_is_not_stands_up(tmp_path):
    local = LOCAL.copy()
    local[:, 0] = Z_UP @ local[:, 0]
    (path := tmp_path / "take.bvh").write_text(
        bvh(take=Motion.from_rotations(TAKE.times, local, TAKE.positions[:, 0] @ Z_UP.T))
    )
    assert_allclose(read_motion(path).positions, TAKE.positions, atol=1e-6)
    assert_allclose(read_motion(path, Hints(up="y")).positions, TAKE.positions @ Z_UP.T, atol=1e-6)


def test_our_own_bvh_is_never_stood_up(tmp_path):
    local = LOCAL.copy()
    local[:, 0] = Z_UP @ local[:, 0]
    swimming = Motion.from_rotations(TAKE.times, local, TAKE.positions[:, 0] @ Z_UP.T)
    write_motion(path := tmp_path / "take.bvh", swimming)
    assert_allclose(read_motion(path).positions, swimming.positions, atol=1e-3)


def test_unknown_joints_are_listed_and_can_be_named_beside_the_file(tmp_path):
    (path := tmp_path / "take.bvh").write_text(bvh().replace("LeftHand", "Mano.S").replace("RightFoot", "Piede.D"))
    with pytest.raises(BridgeError, match=r"LeftHand, RightFoot\. Its unmatched joints are .*Mano.S, Piede.D.*--map"):
        read_motion(path)
    (tmp_path / "joint-names.toml").write_text('LeftHand = "Mano.S"\nrightfoot = "Piede.D"\nHead = "OfAnotherRig"')
    assert_allclose(read_motion(path).positions, TAKE.positions, atol=1e-6)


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
    assert list(tmp_path.iterdir()) == [path]


def test_a_killed_writers_draft_goes_at_the_next_write_and_a_live_one_stays(tmp_path):
    script = "import sys, pathlib; from vr_bridge.formats.atomic import replacing\n"
    script += "with replacing(pathlib.Path(sys.argv[1])) as draft: print(draft, flush=True); input()"
    command = [sys.executable, "-c", script, tmp_path / "take.npz"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as live, subprocess.Popen(command, **pipes) as killed:
        drafts = [writer.stdout.readline().strip() for writer in (live, killed)]
        killed.kill()
        killed.wait()
        with replacing(tmp_path / "other.npz"):
            assert [*map(os.path.exists, drafts)] == [True, False]
        live.communicate("\n")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has namespaces of process ids")
def test_a_containers_draft_stays_though_its_process_cannot_be_seen(tmp_path):
    script = "import os, pathlib, sys; from vr_bridge.formats.atomic import replacing\n"
    script += "pathlib.Path.readlink = lambda link: 'pid:[1]'\n"
    script += "with replacing(pathlib.Path(sys.argv[1])): os._exit(0)"
    subprocess.run([sys.executable, "-c", script, tmp_path / "take.npz"], check=True)
    with replacing(tmp_path / "other.npz"):
        assert len([*tmp_path.iterdir()]) == 2


def test_a_draft_fits_wherever_its_file_does(tmp_path):
    with replacing(tmp_path / f"{'a' * 100}.npz") as draft:
        assert len(draft.name) < 100


def test_hidden_copies_and_other_tables_are_not_takes(tmp_path):
    (tmp_path / ".stversions").mkdir()
    for name in ("b.bvh", "._b.bvh", ".stversions/b.bvh", "a.NPZ", "notes.txt"):
        (tmp_path / name).touch()
    (tmp_path / "marks.csv").write_text("name,time,max,min\nAda,3,9,1\n")
    write_motion(tmp_path / "c.csv", TAKE)
    assert [path.name for path in motion_files(tmp_path)] == ["a.NPZ", "b.bvh", "c.csv"]
