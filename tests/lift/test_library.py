import json

import numpy as np
import pytest

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.arrays import length
from vr_bridge.body.skeleton import Joint
from vr_bridge.errors import BridgeError
from vr_bridge.formats.joints import write_joints
from vr_bridge.learn.library import fit_library
from vr_bridge.lift.library import Matcher, load_library, pose_key, read_library
from vr_bridge.mannequin.choreography import Choreography

EVEN = np.full(33, 1 / 11)


@pytest.fixture(scope="module")
def take():
    return Choreography().add("kick").add("wave").add("squat").take().motion


def worlds(take):
    return skeleton.to_world(rot.from_quaternions(take.rotations))


def test_a_library_covers_its_takes_on_both_sides_with_fewer_poses(take):
    library = fit_library([take])
    assert len(library.rotations) < len(take) / 3
    for world in (worlds(take), skeleton.mirror_rotations(worlds(take))):
        assert np.mean([library.misfits(key, EVEN).min() for key in pose_key(world)]) < 0.05**2


def test_search_keeps_to_successors_until_they_fit_badly(monkeypatch):
    library = load_library()
    matcher, asked, misfits = Matcher(library), [], type(library).misfits
    monkeypatch.setattr(type(library), "misfits", lambda *given: asked.append(given[3:]) or misfits(*given))
    far = int(library.misfits(library.keys[0], EVEN).argmax())
    for pose, searches in ((0, 1), (library.successors[0, 0], 1), (far, 2)):
        asked.clear()
        assert pose in matcher.search(library.keys[pose], EVEN)[0]
        assert len(asked) == searches
        assert pose == 0 or len(asked[0][0]) < 120


def test_a_doubted_limb_is_drawn_toward_the_library(take):
    local = rot.from_quaternions(take.rotations[0])
    true = skeleton.to_world(local)
    local[Joint.LeftLowerLeg] = rot.about("x", 1.2)
    wrong, doubt = skeleton.to_world(local), np.full(22, 0.01)
    doubt[[Joint.LeftFoot, Joint.LeftToes]] = 0.3
    matched = Matcher(fit_library([take])).step(wrong, doubt, 1.0)
    before, after = (length((pose_key(world) - pose_key(true)).reshape(-1, 3)).max() for world in (wrong, matched))
    assert after < 0.8 * before


def test_train_library_adds_to_the_users_own(bridge, bridge_home, tmp_path, take):
    write_joints(tmp_path / "takes" / "mine.npz", take)
    (tmp_path / "takes" / "broken.bvh").write_text("HIERARCHY")
    runs = [bridge("train", "library", tmp_path / "takes", "--json") for _ in range(2)]
    assert [run.code for run in runs] == [0, 0]
    assert "broken.bvh" in runs[0].err
    assert len(read_library(bridge_home / "library.npz").rotations) == 2 * json.loads(runs[0].out)["poses"]


def test_train_library_never_replaces_a_take(bridge, tmp_path, take):
    write_joints(path := tmp_path / "mine.npz", take)
    before = path.read_bytes()
    assert bridge("train", "library", tmp_path, "--out", path).code == 1
    assert path.read_bytes() == before


def test_a_moment_of_motion_is_too_little(take):
    with pytest.raises(BridgeError, match="too little"):
        fit_library([take[:10]])
