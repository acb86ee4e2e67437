import pytest

from vr_bridge.errors import BridgeError
from vr_bridge.lift.calibration import Calibration
from vr_bridge.store.cameras import CameraMemory, recall, remember

MEMORY = CameraMemory(True, Calibration((0.0, 1.0, 0.1), 0.9, (0.0,) * 6))


@pytest.fixture
def stored(bridge_home):
    remember("Desk", MEMORY)
    (path,) = (bridge_home / "cameras").iterdir()
    return path


@pytest.mark.parametrize("name", ["Desk", "../../elsewhere", "rtsp://studio:554", "カメラ"])
def test_each_camera_is_remembered_by_its_name(name, bridge_home):
    remember(name, MEMORY)
    assert recall(name) == MEMORY
    assert recall("Another") == CameraMemory(False, None)
    assert len(list((bridge_home / "cameras").iterdir())) == 1


def test_only_a_changed_mirror_setting_drops_the_calibration():
    assert MEMORY.seen(None) == MEMORY.seen(True) == MEMORY
    assert MEMORY.seen(False) == CameraMemory(False, None)


def test_a_file_saved_by_notepad_reads_the_same(stored):
    stored.write_bytes(b"\xef\xbb\xbf" + stored.read_bytes().replace(b"\n", b"\r\n"))
    assert recall("Desk") == MEMORY


@pytest.mark.parametrize("content", [b"", b"\xff\xfe", b"[]", b'{"version":1,"camera":"","memory":{"mirrored":"yes"}}'])
def test_a_damaged_file_is_named(stored, content):
    stored.write_bytes(content)
    with pytest.raises(BridgeError, match=f"{stored.name}.*damaged"):
        recall("Desk")


def test_a_newer_version_is_not_guessed_at(stored):
    stored.write_text('{"version": 2, "camera": "Desk", "memory": []}')
    with pytest.raises(BridgeError, match="newer"):
        recall("Desk")
