"""Scenes and gestures that change on disk while the server runs."""

import sys

import numpy as np
import pytest

from vr_bridge.errors import BridgeError
from vr_bridge.formats.atomic import replacing
from vr_bridge.formats.taught import Taught
from vr_bridge.serve.scene_files import SceneFiles
from vr_bridge.store.gestures import forget_taught, keep_taught


@pytest.fixture
def save(bridge_home):
    def save(bindings):
        with replacing(bridge_home / "scenes" / "mine" / "scene.toml") as draft:
            draft.write_text(f"[states.menu]\n[states.paused]\n{bindings}")
        return bridge_home / "scenes" / "mine" / "scene.toml"

    return save


def test_a_saved_scene_is_used_at_once_and_a_mistake_leaves_the_last_good_one(save, start, feed, visit):
    path = save("wave = 'reset'")
    client = visit(start("mine"))
    client.ask("set_state", state="paused")

    save("wave = 'zoom_in'")
    assert client.until("scene")["scene"]["state"] == "paused"
    save("wvae = 'zoom_out'")
    text = client.until("notice")["text"]
    assert text.startswith(f"{path}: states.paused.wvae: ")
    assert "nearest is 'wave'" in text
    feed.show("wave")
    assert client.until("command")["name"] == "zoom_in"

    save("clap = 'zoom_out'")
    assert client.until("notice")["text"] == ""
    feed.show("clap")
    assert client.until("command")["name"] == "zoom_out"


def test_a_gesture_is_taught_and_removed_with_no_restart(save, start, feed, visit):
    save("")
    client = visit(start("mine"))
    save("salute = 'reset'")
    assert "no gesture 'salute'" in client.until("notice")["text"]

    keep_taught(Taught("salute", True, (np.zeros((1, 12, 4)),), 0.1, "Hand to brow."))
    scene = client.until("scene")["scene"]
    assert scene["gestures"][-1] == {"name": "salute", "how": "Hand to brow.", "held": True, "on": True}
    assert scene["states"]["paused"]["salute"]["command"] == "reset"
    assert [taught.name for taught in feed.taught] == ["salute"]

    forget_taught("salute")
    assert len(client.until("scene")["scene"]["gestures"]) == 13
    assert not feed.taught


def test_a_scene_opens_by_its_file_or_its_folder(tmp_path):
    (tmp_path / "party").mkdir()
    for path in (tmp_path / "party" / "scene.toml", tmp_path / "gala.toml"):
        path.write_text("[states.menu]")
    assert SceneFiles(str(tmp_path / "party")).director.scenes == ["club", "party", "playground", "studio"]
    assert SceneFiles(str(tmp_path / "gala.toml")).director.scene.name == "gala"


@pytest.mark.parametrize(("scene", "text"), [("studoi", "nearest is 'studio'"), ("absent.toml", "Cannot read absent")])
def test_a_scene_that_is_not_there_is_one_clear_error(scene, text):
    with pytest.raises(BridgeError, match=text):
        SceneFiles(scene)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such names")
def test_a_scene_whose_name_is_not_utf8_does_not_stop_the_server(bridge_home, server, visit):
    client = visit(server)
    client.read()
    with replacing(bridge_home / "scenes" / "caf\udce9" / "scene.toml") as draft:
        draft.write_text("[states.mneu]")
    assert "caf?" in client.until("scene")["scene"]["scenes"]
    assert "nearest is 'menu'" in client.ask("set_scene", scene="caf?")["text"]
