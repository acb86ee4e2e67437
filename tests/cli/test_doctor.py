import json
import socket

import numpy as np
import pytest

from vr_bridge import Frame
from vr_bridge.capture import live, webcam
from vr_bridge.capture.webcam import Webcam
from vr_bridge.cli import doctor
from vr_bridge.errors import BridgeError
from vr_bridge.mannequin.choreography import Choreography
from vr_bridge.mannequin.studio import Studio
from vr_bridge.store.cameras import CameraMemory, recall, remember


class Played:
    """Stands in for a live camera, with no waiting and no dropped frames."""

    name, paced = "Desk", False

    def __init__(self, pictures):
        self._pictures = pictures

    def __enter__(self):
        return self

    def __exit__(self, *error):
        pass

    def __iter__(self):
        return (Frame.from_bgr(picture, time) for time, picture in self._pictures)


@pytest.fixture
def examine(bridge, monkeypatch):
    """Runs doctor with one camera that shows these pictures: its exit code, and its findings by check."""

    def run(*arguments, pictures=()):
        monkeypatch.setattr(webcam, "list_cameras", lambda: [Webcam(2, "Desk")])
        monkeypatch.setattr(live, "open_live", lambda source: Played(pictures))
        outcome, findings = bridge("doctor", "--json", "--port", 0, *arguments), {}
        for line in map(json.loads, outcome.out.splitlines()):
            findings.setdefault(line["check"], []).append(f"{line['status']}: {line['text']}")
        return outcome.code, {check: " ".join(texts) for check, texts in findings.items()}

    return run


def test_cameras_are_listed_by_name_and_a_frame_is_timed(examine):
    remember("Desk", CameraMemory(mirrored=True))
    code, findings = examine()
    assert code == 0
    assert findings["cameras"] == "ok: 2: Desk, mirrored"
    assert " ms: " in findings["speed"]


def test_every_problem_comes_with_what_to_do(examine, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("VR_BRIDGE_HOME", str(tmp_path / "file"))
    with socket.create_server(("127.0.0.1", 0)) as busy:
        code, findings = examine("--port", busy.getsockname()[1], "--models", tmp_path)
    assert code == 1
    assert "--port" in findings["port"]
    assert "Set VR_BRIDGE_HOME" in findings["data"]
    assert ".task bundle" in findings["models"]


def test_no_camera_is_only_a_warning(bridge, monkeypatch):
    monkeypatch.setattr(webcam, "list_cameras", list)
    outcome = bridge("doctor", "--port", 0)
    assert outcome.code == 0
    assert outcome.out.startswith("warning cameras  None found.")


def test_a_slow_dim_camera_gets_advice(examine, studio, waving):
    pictures = Studio(studio.camera, light=0.25).film([waving], None, np.arange(0, 4, 0.1))
    _, findings = examine("--source", "desk", pictures=pictures)
    assert "640 x 480 at 10 frames a second" in findings["picture"]
    assert "Add light" in findings["picture"]


def test_the_picture_is_judged_once_she_has_walked_to_her_spot(examine, studio, waving):
    pictures = ((time, studio.shoot([waving], 0) if time > 5 else studio.draw([])) for time in np.arange(0, 99, 0.25))
    _, findings = examine("--source", "desk", pictures=pictures)
    assert "ok: The dancer is in view from head to foot" in findings["picture"]
    assert next(pictures)[0] < 12


def test_an_unplugged_camera_is_a_problem(examine, studio):
    def unplugged():
        yield 0.0, studio.draw([])
        raise BridgeError("Is it unplugged?")

    code, findings = examine("--source", "desk", pictures=unplugged())
    assert (code, findings["picture"]) == (1, "problem: Is it unplugged?")


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_raised_right_hand_tells_whether_the_camera_is_mirrored(examine, studio, mirrored):
    remember("Desk", CameraMemory(not mirrored))
    motion = Choreography().wait(0.3).add("raise_hand", side="right").take(15).motion
    pictures = ((2 * time, picture[:, :: -1 if mirrored else 1].copy()) for time, picture in studio.film([motion]))
    code, _ = examine("--check-mirror", pictures=pictures)
    assert (code, recall("Desk").mirrored) == (0, mirrored)


def test_the_mirror_check_gives_up_when_no_hand_is_raised(examine, studio, waving, monkeypatch):
    monkeypatch.setattr(doctor, "_PATIENCE", 2)
    remember("Desk", CameraMemory(True))
    code, findings = examine("--check-mirror", pictures=studio.film([waving[:1]], None, np.arange(0, 1e4, 0.1)))
    assert (code, recall("Desk").mirrored) == (1, True)
    assert "No raised hand" in findings["mirror"]
