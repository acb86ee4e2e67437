from importlib.resources import files

import pytest

from vr_bridge.errors import BridgeError
from vr_bridge.formats.gesture import built_in
from vr_bridge.formats.scene import MAX_BYTES, read_scene
from vr_bridge.protocol import Binding, GestureInfo

GESTURES = [GestureInfo(name, movement.how, movement.held) for name, movement in built_in().items()]
GOOD = """\
title = "Café"
commands = ["confetti"]
[states.menu]
wave = "change_view"
clap = { command = "confetti", cooldown = 3, args = { colour = "gold", amount = 40 } }
"""


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "party.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_scene(path, "party", GESTURES)

    return read


def shipped(name):
    return read_scene(files("vr_bridge.scenes") / name / "scene.toml", name, GESTURES)


def test_a_scene_binds_gestures_to_built_in_commands_and_its_own(read):
    scene = read(GOOD)
    assert (scene.title, scene.start) == ("Café", "menu")
    assert scene.states["menu"] == {
        "wave": Binding("change_view"),
        "clap": Binding("confetti", {"colour": "gold", "amount": 40}, 3.0),
    }


def test_a_file_from_notepad_reads_the_same(read):
    assert read(b"\xef\xbb\xbf" + GOOD.replace("\n", "\r\n").encode()) == read(GOOD)


@pytest.mark.parametrize(
    ("content", "key", "hint"),
    [
        ("[states.menu]\nwaev = 'reset'", "states.menu.waev", "'wave'"),
        ("[states.menu]\nwave = 'zoomin'", "states.menu.wave.command", "'zoom_in'"),
        ("[states.menu]\nwave = { comand = 'reset' }", "states.menu.wave.comand", "'command'"),
        (
            "[states.menu]\nwave = { command = 'reset', cooldown = '1' }",
            "states.menu.wave.cooldown",
            "Expected `float`",
        ),
        ("[states.menu]\nwave = { command = 'reset', cooldown = nan }", "states.menu.wave.cooldown", "seconds"),
        ("[states.menu]\nwave = { command = 'change_view', args.view = 'behnd' }", "wave.args.view", "'behind'"),
        ("[states.menu]\nwave = { command = 'zoom_in', args.facter = 2 }", "wave.args.facter", "'factor'"),
        ("[states.menu]\nwave = { command = 'zoom_in', args.factor = 0 }", "wave.args.factor", "above 1"),
        ("[states.menu]\nwave = 'pause'", "states.menu.wave.command", "[states.paused]"),
        ("[states.dancng]", "states.dancng", "'dancing'"),
        ("[states.dancing]\nwave = 'reset'", "states.dancing.wave", "cross_overhead"),
        ("[state.menu]", "state", "'states'"),
        ("start = 'paused'\n[states.menu]", "start", "'menu'"),
        ("[stage]\nview = 'Mirror'\n[states.menu]", "stage.view", "'mirror'"),
        ("[stage]\nfloor = 'red'\n[states.menu]", "stage.floor", "#ff7a59"),
        ("version = 2\nnew = true", "version", "reads version 1"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_what_would_do(read, content, key, hint):
    with pytest.raises(BridgeError) as refusal:
        read(content)
    assert "party.toml: " in str(refusal.value)
    assert hint in str(refusal.value).partition(f"{key}: ")[2]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "states"),
        ("[states.menu]\nwave = reset", "line 2"),
        (GOOD.encode("utf-16"), "UTF-8"),
        ("a = " + "[" * 20_000, "TOML"),
        ("#" * (MAX_BYTES + 1), "at most"),
    ],
    ids=["empty", "unquoted", "utf-16", "deep", "huge"],
)
def test_an_unreadable_file_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(BridgeError, match=cause):
        read(content)


def test_the_studio_starts_with_the_four_view_commands_and_dances_with_one_pose():
    studio = shipped("studio")
    commands = {studio.states[studio.start][gesture].command for gesture in ("wave", "kick", "walk", "stand_up")}
    assert commands == {"change_view", "zoom_in", "zoom_out", "reset"}
    assert list(studio.states["dancing"]) == ["cross_overhead"]


def test_the_playground_is_a_guide():
    assert shipped("playground").stage.guide
