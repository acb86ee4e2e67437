"""Checks an installed copy: its gestures, networks, scenes and pages are all there. Takes a scratch folder."""

import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from vr_bridge.body.camera import Camera, Lens
from vr_bridge.formats.video import write_video
from vr_bridge.mannequin.choreography import demonstrate
from vr_bridge.mannequin.studio import Studio


def bridge(*arguments: str) -> str:
    command = [Path(sys.executable).with_name("vr-bridge"), *arguments]
    return subprocess.check_output(command, cwd=sys.argv[1], text=True, timeout=120)


assert Path(str(files("vr_bridge"))).is_relative_to(sys.prefix), "this is the checkout, not an installed copy"
assert (files("vr_bridge") / "py.typed").is_file()
write_video(Path(sys.argv[1], "wave.mp4"), Studio(Camera(Lens((640, 480)))).film([demonstrate("wave").motion]))
print(bridge("doctor", "--port", "0"))
assert "wave" in bridge("process", "wave.mp4", "--out", "wave.npz")
assert "command change_view" in bridge("serve", "--source", "wave.mp4", "--port", "0")
