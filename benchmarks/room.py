"""What the room and the bus cost: `python benchmarks/room.py`. The second part needs nats-server.

The room is timed on a clock of its own, with ready-made poses, so that neither tracking nor waiting is in the figures.
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil

from vr_bridge import protocol
from vr_bridge.body.stream import Pose
from vr_bridge.client import Client
from vr_bridge.errors import BridgeError
from vr_bridge.formats.lesson import shipped_lessons
from vr_bridge.pipeline.result import Dancer, Result
from vr_bridge.room.lesson_catalog import describe
from vr_bridge.room.outbox import Outbox
from vr_bridge.room.room import Room
from vr_bridge.serve.scene_files import SceneFiles
from vr_bridge.store.home import home
from vr_bridge.store.lessons import load_lesson

LESSON = "first-steps"
SURE = np.ones(22), np.zeros(22, bool), np.ones(2, bool)


def run_class(dancers: int) -> None:
    lesson, now, spent = load_lesson(LESSON), 0.0, {"room": 0.0, "disk": 0.0, "slow": 0.0}
    room = Room(SceneFiles("studio").director, lambda: now, lambda event: None, cameras=["camera"])
    room.context.catalog.stock({LESSON: (describe(LESSON, lesson), shipped_lessons()[LESSON])})
    room.join(desk := Outbox("instructor", lambda: None, "desk"))
    room.ask(protocol.ChooseLesson(lesson=LESSON), desk)
    room.ask(protocol.Play(), desk)
    began, frames = -room.context.player.playback.position, 0
    while (now := now + 1 / 30) < began + lesson.duration + 1:
        frame = min(max(round((now - began) * 30), 0), len(lesson.motion) - 1)
        pose = Pose(now, lesson.motion.positions[frame], lesson.motion.rotations[frame], *SURE)
        result, frames = Result(now, tuple(Dancer(number + 1, pose=pose) for number in range(dancers))), frames + 1
        start = time.process_time()
        room.step(result)
        if frames % 3:
            room.tick()
        desk.take(now)
        spent["room"] += time.process_time() - start
        for kind in ("disk", "slow", "disk"):
            start, queue = time.process_time(), getattr(room.context.chores, kind)
            while queue:
                chore = queue.popleft()
                chore.then(chore.job())
            spent[kind] += time.process_time() - start
    each = 1000 / frames / dancers
    print(
        f"{dancers:3} dancers in a {lesson.duration:.0f} s lesson: room {spent['room'] * each:.3f} ms and disk "
        f"{spent['disk'] * each:.3f} ms a dancer a frame; final score {spent['slow'] / dancers:.3f} s a dancer"
    )


def run_bus(dancers: int, seconds: float = 8.0) -> None:
    """One station replays the dancers, and a desk reads them at a gateway."""
    with ExitStack() as running:

        def launch(name: str, *arguments: str) -> tuple[psutil.Process, int]:
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]
            command = [sys.executable, "-m", "vr_bridge", *arguments, "--port", str(port)]
            environment = os.environ | {"VR_BRIDGE_HOME": str(home() / name)}
            process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            running.callback(process.wait)
            running.callback(process.terminate)
            return psutil.Process(process.pid), port

        broker, port = launch("broker", "bus", "trial")
        while not ((key := home() / "broker/bus/trial.key").exists() and broker.children()):
            time.sleep(0.1)
        join = "--bus", f"nats://127.0.0.1:{port}", "--bus-key", str(key)
        launch("station", "replay", "--loop", *[str(shipped_lessons()[LESSON])] * dancers, *join)
        gateway, port = launch("gateway", "serve", "--source", "none", *join)
        desk = running.enter_context(_connect(port))
        poses = (message for message in desk if isinstance(message, protocol.Pose))
        for _ in range(60 * dancers):
            next(poses)
        parts = {"gateway": gateway, "broker": broker.children()[0]}
        before = {name: sum(process.cpu_times()[:2]) for name, process in parts.items()}
        start, delays = time.perf_counter(), []
        while time.perf_counter() < start + seconds:
            delays.append(-next(poses).time + time.perf_counter())  # processes on one machine share that clock
        used = {name: (sum(process.cpu_times()[:2]) - before[name]) / len(delays) for name, process in parts.items()}
        median, worst = 1000 * np.percentile(delays, [50, 99])
        print(
            f"{dancers} dancers on the bus: {len(delays) / seconds:.0f} poses a second; delay {median:.1f} ms, "
            f"{worst:.1f} at the 99th percentile; "
            + ", ".join(f"{n} {1000 * cpu:.3f} ms a pose" for n, cpu in used.items())
        )


def _connect(port: int) -> Client:
    while True:
        try:
            return Client(port)
        except BridgeError:
            time.sleep(0.2)


if __name__ == "__main__":
    for trial, size in [(run_class, 8), (run_class, 80), (run_bus, 8)]:
        if len(sys.argv) == 1 or trial.__name__ in sys.argv:
            with tempfile.TemporaryDirectory() as folder:
                os.environ["VR_BRIDGE_HOME"] = str(Path(folder))
                trial(size)
