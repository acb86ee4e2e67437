import json

import numpy as np
import pytest

from vr_bridge.formats.joints import write_joints
from vr_bridge.mannequin.choreography import Choreography, demonstrate


@pytest.fixture(scope="module")
def bows(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("bows"), np.random.default_rng(0)
    for index in range(4):
        write_joints(folder / f"{index}.npz", Choreography(rng).wait(0.5).add("chores", "bending").take().motion)
    return sorted(folder.iterdir())


def lines(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_recognize_prints_a_line_an_event_with_the_path_as_typed(bridge, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_joints(tmp_path / "kick.npz", demonstrate("kick").motion)
    (event,) = lines(bridge("recognize", "./kick.npz", "--json"))
    assert (event["file"], event["gesture"], event["side"]) == ("./kick.npz", "kick", "right")
    assert (1 < event["time"] < 2, 0.4 <= event["confidence"] <= 1) == (True, True)


def test_recognize_reads_video_and_goes_on_past_a_bad_file(bridge, wave_video, tmp_path):
    outcome = bridge("recognize", tmp_path / "missing.npz", wave_video, "--json")
    assert [event["gesture"] for event in lines(outcome)] == ["wave"]
    assert (outcome.code, "missing.npz" in outcome.err) == (1, True)


def test_a_gesture_is_taught_shared_removed_and_brought_back(bridge, bows, tmp_path):
    def found():
        return [event["gesture"] for event in lines(bridge("recognize", bows[3], "--json"))]

    name, shared = "../[b]ow", tmp_path / "bow.gesture"
    assert bridge("teach", name, *bows[:3], "--how", "Bow low.").out == f"Taught {name}, a movement, from 3 examples.\n"
    assert found() == [name]
    listed = lines(bridge("gestures", "list", "--json"))
    assert (len(listed), listed[-1]) == (14, {"gesture": name, "origin": "taught", "held": False, "how": "Bow low."})
    assert bridge("gestures", "export", name, "--out", shared).code == 0
    assert bridge("gestures", "remove", name).code == 0
    assert found() == []
    assert bridge("gestures", "import", shared, "--name", "reverence").code == 0
    assert found() == ["reverence"]


def test_a_taught_gesture_is_replaced_only_when_asked(bridge, bows):
    assert "fewer than three" in bridge("teach", "bow", bows[0]).err
    assert "--replace" in bridge("teach", "bow", *bows).err
    assert "4 examples" in bridge("teach", "bow", *bows, "--replace").out
    assert "bow" in bridge("gestures", "remove", "bwo").err


@pytest.mark.parametrize(("name", "message"), [("wave", "built-in"), ("", "printable"), ("x" * 49, "48")])
def test_a_bad_name_is_refused_before_anything_is_recorded(bridge, bridge_home, name, message):
    outcome = bridge("teach", name)
    assert (outcome.code, message in outcome.err, list(bridge_home.iterdir())) == (1, True, [])


def test_a_damaged_gesture_is_named_and_can_be_removed(bridge, bridge_home, bows):
    bridge("teach", "bow", *bows)
    (path,) = (bridge_home / "gestures").iterdir()
    path.write_bytes(b"torn")
    assert path.name in bridge("gestures").err
    assert (bridge("gestures", "remove", "bow").code, bridge("gestures").code) == (0, 0)


def test_export_never_writes_over_a_take(bridge, bows):
    bridge("teach", "bow", *bows)
    before = bows[0].read_bytes()
    assert "not a taught gesture" in bridge("gestures", "export", "bow", "--out", bows[0]).err
    assert bows[0].read_bytes() == before


def test_live_teaching_from_a_source_that_ends_too_soon_keeps_nothing(bridge, bridge_home, wave_video):
    outcome = bridge("teach", "hello", "--source", wave_video)
    assert (outcome.code, "Example 1 of 5" in outcome.err, "source ended" in outcome.err) == (1, True, True)
    assert not (bridge_home / "gestures").exists()
