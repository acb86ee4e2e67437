import os
import shutil
import signal
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

from vr_bridge.body.camera import Camera, Lens
from vr_bridge.cli.app import main
from vr_bridge.formats.video import write_video
from vr_bridge.mannequin.choreography import demonstrate
from vr_bridge.mannequin.studio import Studio

os.environ.setdefault("OMP_NUM_THREADS", "1")  # on a busy machine, torch's threads spend minutes waiting for each other
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def bridge_home(tmp_path_factory, monkeypatch):
    """No test sees the user's own data, or another test's."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("VR_BRIDGE_HOME", str(home))
    return home


@pytest.fixture(scope="session")
def program():
    """`program("node")` is its path. Without it a test skips, or in CI fails."""

    def find(name):
        if path := shutil.which(name):
            return path
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")

    return find


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def bridge(capfd, monkeypatch):
    """`bridge("process", video, ...)` runs the command in this process, and gives its exit code and output."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["vr-bridge", *map(str, arguments)])
        on_terminate = signal.getsignal(signal.SIGTERM)
        with pytest.raises(SystemExit) as ending:
            main()
        signal.signal(signal.SIGTERM, on_terminate)
        return Outcome(ending.value.code or 0, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def waving():
    """A take of one wave."""
    return demonstrate("wave").motion


@pytest.fixture(scope="session")
def studio():
    """A level camera 3.5 m from the origin, with a usual lens."""
    return Studio(Camera(Lens((640, 480))))


@pytest.fixture(scope="session")
def wave_video(tmp_path_factory, studio, waving):
    """`waving`, filmed in `studio`. Leave the file as it is."""
    path = tmp_path_factory.mktemp("video") / "wave.mp4"
    write_video(path, studio.film([waving]))
    return path
