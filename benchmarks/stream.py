"""What clients get from `vr-bridge serve`: poses a second, and each pose's age when it is read.

    python benchmarks/stream.py [VIDEO]

The default video is 12 s of the demo's dancer at 720p and 30 fps. The age runs from the moment that the frame was due
to the moment that the client had decoded its pose; both processes read the same monotonic clock.
"""

import argparse
import asyncio
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import msgpack
import numpy as np
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from vr_bridge.body.camera import Camera, Lens
from vr_bridge.formats.video import write_video
from vr_bridge.mannequin.choreography import demo_routine
from vr_bridge.mannequin.studio import Studio

WARM_UP = 1.0  # s
SLOW = 0.2  # s that the slow client spends on each pose
CROWDS = {"one client": (0, 0, 0), "and 30 more, 10 that never read, 1 slow": (30, 10, 1)}


async def read(url: str, pause: float = 0.0) -> np.ndarray:
    """[N, 2]: the capture time and the age of each pose."""
    poses = []
    with suppress(ConnectionClosed):
        async with connect(url, proxy=None, max_queue=1) as socket:
            async for data in socket:
                if (message := msgpack.unpackb(data))["type"] == "pose":
                    poses.append((message["time"], time.perf_counter() - message["time"]))
                    await asyncio.sleep(pause)
    return np.array([pose for pose in poses if pose[0] > poses[0][0] + WARM_UP])


async def attend(url: str, others: int, deaf: int, slow: int) -> list[np.ndarray]:
    unread = [await connect(url, proxy=None, max_queue=1) for _ in range(deaf)]
    readings = await asyncio.gather(*(read(url, pause) for pause in [0.0] * (1 + others) + [SLOW] * slow))
    for socket in unread:
        socket.transport.abort()
    return readings


def row(name: str, poses: np.ndarray, cpu: str = "") -> str:
    rate = (len(poses) - 1) / (poses[-1, 0] - poses[0, 0])
    median, worst = np.percentile(poses[:, 1], [50, 99]) * 1000
    return f"| {name} | {rate:.1f} | {median:.0f} | {worst:.0f} | {cpu} |"


def measure(video: Path) -> None:
    print("| clients | poses a second | median age, ms | 99th percentile, ms | server's CPU time, s |")
    print("| --- | --- | --- | --- | --- |")
    command = [sys.executable, "-m", "vr_bridge", "serve", "--source", str(video), "--port", "0"]
    for name, (others, deaf, slow) in CROWDS.items():
        before = sum(os.times()[2:4])
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            url = next(match[0] for line in server.stdout if (match := re.search(r"ws://\S+", line)))
            readings = asyncio.run(attend(url, others, deaf, slow))
            server.communicate()
        print(row(name, readings[others], f"{sum(os.times()[2:4]) - before:.1f}"))
        if slow:
            print(row(f"that slow one, at {SLOW} s a pose", readings[-1]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", nargs="?", type=Path)
    with tempfile.TemporaryDirectory() as folder:
        if (video := parser.parse_args().video) is None:
            video = Path(folder, "demo.mp4")
            write_video(video, Studio(Camera(Lens((1280, 720)))).film([demo_routine().motion[:360]]))
        measure(video)
