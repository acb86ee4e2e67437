"""The networks are downloaded once, and the tests use local copies of them."""

import zipfile

import numpy as np
import pytest

from vr_bridge.errors import BridgeError
from vr_bridge.models import blazepose, fetch
from vr_bridge.models.blazepose import load_blazepose
from vr_bridge.models.litert import LiteNetwork


@pytest.fixture
def cache(networks, tmp_path, monkeypatch):
    monkeypatch.setattr(blazepose, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def bundle(networks, tmp_path):
    with zipfile.ZipFile(tmp_path / "pose_landmarker_full.task", "w") as archive:
        archive.writestr("pose_detector.tflite", networks.detector)
        archive.writestr("pose_landmarks_detector.tflite", networks.landmarks)
    return tmp_path / "pose_landmarker_full.task"


@pytest.fixture
def index(tmp_path, monkeypatch):
    """pip sees this folder and nothing else."""
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    return tmp_path


def test_the_mask_is_cut_off(networks):
    outputs = LiteNetwork(networks.landmarks).run(np.zeros((256, 256, 3), np.uint8))
    assert [output.shape for output in outputs] == [(195,), (1,), (64, 64, 39), (117,)]


def test_a_bundle_or_its_folder_works_offline(networks, cache, bundle):
    picture = np.random.default_rng(0).integers(256, size=(256, 256, 3), dtype=np.uint8)
    given = load_blazepose(bundle)
    assert np.array_equal(LiteNetwork(given.landmarks).run(picture)[0], LiteNetwork(networks.landmarks).run(picture)[0])
    (bundle.parent / f"._{bundle.name}").write_text("what macOS leaves on a USB stick")
    zipfile.ZipFile(bundle.parent / "hand_landmarker.task", "w").close()
    assert load_blazepose(bundle.parent) == given


def test_the_download_happens_once_and_again_after_damage(networks, cache, monkeypatch):
    downloads = []
    monkeypatch.setattr(blazepose, "download", lambda _: downloads.append(1) or (networks.detector, networks.landmarks))
    first = load_blazepose()
    assert (load_blazepose(), len(downloads)) == (first, 1)
    (stored,) = cache.iterdir()
    stored.write_bytes(stored.read_bytes()[:-1])
    assert (load_blazepose(), len(downloads)) == (first, 2)


def test_a_cache_that_cannot_be_written_only_warns(cache, bundle, caplog):
    cache.touch()
    assert load_blazepose(bundle).landmarks
    assert "Cannot keep" in caplog.text


def test_no_network_on_the_first_run_says_what_to_do(cache, index):
    with pytest.raises(BridgeError, match=r"needs the network.*--models"):
        load_blazepose()
    assert not cache.exists()


def test_a_wheel_with_other_networks_is_refused(cache, index):
    with zipfile.ZipFile(index / "mediapipe-0.10.21-py3-none-any.whl", "w") as wheel:
        wheel.writestr(
            "mediapipe-0.10.21.dist-info/METADATA", "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21"
        )
        wheel.writestr("mediapipe-0.10.21.dist-info/WHEEL", "Wheel-Version: 1.0")
        for name in ("pose_detection.tflite", "pose_landmark_full.tflite"):
            wheel.writestr(f"mediapipe/{name}", "something else")
    reports = []
    with pytest.raises(BridgeError, match="not the published ones"):
        fetch.download(lambda done, total: reports.append(done / total))
    assert (reports[0], reports[-1]) == (0, 1)


@pytest.mark.parametrize(
    ("files", "given", "cause"),
    [
        ([], "nowhere", "Cannot read"),
        ([], ".", "holds no pose networks"),
        (["pose.task"], "pose.task", "not a .task bundle"),
        (["pose_detection.tflite", "pose_landmark_full.tflite"], ".", "not BlazePose's"),
    ],
)
def test_bad_models_are_refused_with_the_cause(cache, tmp_path, files, given, cause):
    for name in files:
        (tmp_path / name).write_text("something else")
    with pytest.raises(BridgeError, match=cause):
        load_blazepose(tmp_path / given)
