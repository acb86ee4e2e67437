"""Stock MediaPipe Pose 0.10.21, the baseline, in an environment of its own that the first call makes.

    from stock import landmarks
    found = landmarks(Path("dance.mp4"))

or `python benchmarks/stock.py VIDEO OUT.npz`. Only the standard library and NumPy are imported at the top, because
the other environment runs this file too.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np


def stock_python() -> Path:
    """The interpreter that has MediaPipe. That needs Python 3.11 or 3.12, and 900 MB in the user's cache folder."""
    from vr_bridge.models.blazepose import cache_folder
    from vr_bridge.models.fetch import WHEEL

    folder = cache_folder() / "stock-mediapipe"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", "--without-pip", folder], check=True)
        subprocess.run([sys.executable, "-m", "pip", "--python", python, "install", "--quiet", WHEEL], check=True)
        (folder / "ready").touch()
    return python


def command(video: Path | str, out: Path, smooth: bool = True, paced: bool = False) -> list[str]:
    """With `paced`, each frame waits for its time, as it would from a camera. None is dropped."""
    return [str(stock_python()), __file__, "--inside", str(video), str(out), str(int(smooth)), str(int(paced))]


def landmarks(video: Path, smooth: bool = True) -> dict[str, np.ndarray]:
    """A row for each frame, NaN where nobody is found. MediaPipe smooths by default, and assumes 30 fps for it.

    `times` [T], `image_size` [2], `keypoints` [T, 33, 3] (pixels and visibility), and `mediapipe_world` [T, 33, 3]
    (metres from the hips; Y down, Z away). `spent` [T] is the seconds from each decoded picture to its landmarks.
    """
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "stock.npz"
        run = subprocess.run(command(video, out, smooth), capture_output=True, text=True)
        if run.returncode:
            raise RuntimeError(f"Stock MediaPipe failed on {video}:\n{run.stderr}")
        with np.load(out) as arrays:
            return dict(arrays)


def _run_inside(video: str, out: str, smooth: str, paced: str) -> None:
    """The loop of MediaPipe's own examples, at its default settings."""
    import cv2
    import mediapipe

    capture, times, keypoints, world, spent = cv2.VideoCapture(video), [], [], [], []
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    with mediapipe.solutions.pose.Pose(smooth_landmarks=smooth == "1") as pose:
        start = None
        while (picture := capture.read()[1]) is not None:
            height, width = picture.shape[:2]
            times.append(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)
            if paced == "1" and start:
                time.sleep(max(start + times[-1] - time.perf_counter(), 0))
            began = time.perf_counter()
            found = pose.process(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))
            spent.append(time.perf_counter() - began)
            start = start or time.perf_counter() - times[0]
            if found.pose_landmarks:
                keypoints.append([(p.x * width, p.y * height, p.visibility) for p in found.pose_landmarks.landmark])
                world.append([(p.x, p.y, p.z) for p in found.pose_world_landmarks.landmark])
            else:
                keypoints.append(np.full((33, 3), np.nan))
                world.append(np.full((33, 3), np.nan))
    np.savez(out, times=times, image_size=(width, height), keypoints=keypoints, mediapipe_world=world, spent=spent)


if __name__ == "__main__":
    if sys.argv[1] == "--inside":
        _run_inside(*sys.argv[2:])
    else:
        np.savez(sys.argv[2], **landmarks(Path(sys.argv[1])))
