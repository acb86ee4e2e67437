"""`vr-bridge serve` beside stock MediaPipe Pose, each given the same video in real time. It needs an idle machine.

python benchmarks/live.py DATA [PART...]
"""

import resource
import tempfile
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
import psutil
import stock
from costs import BRIDGE, Meter, Terminal, spent
from lifting_trials import Trials, real_videos, shoot
from parts import command_line

from vr_bridge import protocol
from vr_bridge.body.arrays import Floats, Image
from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import resample
from vr_bridge.capture.video import Video
from vr_bridge.client import Client
from vr_bridge.formats.video import write_video
from vr_bridge.mannequin.studio import Studio

FRAMES = 900  # at 30 fps
NOISE = 2  # levels of sensor noise, which takes H.264 from under 1 Mbit/s to 11


class Served(NamedTuple):
    arrivals: Floats  # of each pose, in seconds from the command's start
    ages: Floats  # ms from when its frame was due
    cpu: float  # seconds, from start to exit
    memory: float  # peak MB


def serve(video: Path, people: int, terminal: Terminal) -> Served:
    """Play a whole video to one client."""
    began, before, poses, memory = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), [], 0.0
    command = [BRIDGE, "serve", "--source", str(video), "--people", str(people)]
    with terminal.serving(command) as (process, port), Client(port) as client:
        for message in client:
            if isinstance(message, protocol.Pose):
                now = time.perf_counter()  # one machine, one clock
                poses.append((now - began, 1000 * (now - message.time)))
                if len(poses) % 30 == 0:
                    memory = max(memory, spent(process).memory)
        while process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)
    return Served(*np.transpose(poses), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, memory)


def compare(title: str, videos: list[Path], terminal: Terminal) -> None:
    """Only frames that gave a pose count, on either side, so one that `serve` drops is no gain."""
    served, cpu, found, waits, frames = [], 0.0, 0, [], 0
    for video in videos:
        served.append(serve(video, 1, terminal))
        cpu += terminal.run(stock.command(video, out := terminal.folder / "stock.npz", paced=True)).cpu
        with np.load(out) as theirs:
            found += np.isfinite(theirs["keypoints"][:, 0, 0]).sum()
            frames += len(theirs["spent"])
            waits += [*(1000 * theirs["spent"])]
    ages = np.concatenate([each.ages for each in served])
    ours = len(ages) / sum(each.cpu for each in served)
    cells = [f"{len(ages)} of {frames}", f"{ours:.0f}", f"{found / cpu:.0f}", f"{ours * cpu / found:.2f}"]
    cells += [f"{ms:.1f}" for ms in (np.median(ages), np.median(waits), np.percentile(ages, 99))]
    cells += [f"{max(each.arrivals[0] for each in served):.1f}", f"{max(each.memory for each in served):.0f}"]
    print(f"| {title} | {' | '.join(cells)} |", flush=True)


def one_dancer(takes: list[Motion], terminal: Terminal) -> None:
    video = terminal.folder / "one.mp4"
    for title, take, noise in (
        ("mannequin, 30 fps", takes[0], 0),
        ("mannequin, 60 fps", resample(takes[1], 60), 0),
        ("mannequin with sensor noise, 30 fps", takes[0], NOISE),
    ):
        shoot(video, take, 0, (3, 4), noise=noise)
        compare(f"{title}, {megabits(video)}", [video], terminal)


def four_dancers(takes: list[Motion], terminal: Terminal) -> None:
    places = zip(takes, np.outer([-2.1, -0.7, 0.7, 2.1], [1, 0, 0]), strict=False)
    row = [replace(take, positions=take.positions - take.positions[:, :1] * (1, 0, 1) + x) for take, x in places]
    write_video(video := terminal.folder / "four.mp4", wide_room(NOISE).film(row))
    arrivals, ages, cpu, memory = serve(video, 4, terminal)
    seconds, (median, worst) = arrivals[-1] - arrivals[0], np.percentile(ages, [50, 99])
    print(f"Four dancers, {megabits(video)}: {len(ages) / seconds / 4:.1f} poses a second each, ", end="")
    print(f"{median:.1f} ms old ({worst:.1f} at the 99th percentile), {cpu / seconds:.0%} of a core, {memory:.0f} MB")


def empty_room(takes: list[Motion], terminal: Terminal) -> None:
    times, h264, jpeg = takes[0].times[:450], terminal.folder / "empty.mp4", terminal.folder / "empty.avi"

    def idle(title: str, video: Path) -> None:
        with terminal.serving([BRIDGE, "serve", "--source", str(video)]) as (process, port), Client(port):
            time.sleep(1)
            meter = Meter(process)
            time.sleep(12)
            print(f"An empty room, {title}, {megabits(video)}: {meter.each_second().cpu:.1%} of a core", flush=True)

    for noise in (0, NOISE):
        write_video(h264, wide_room(noise).film([], times=times))
        idle(f"H.264 {'with' if noise else 'without'} sensor noise", h264)
    write_webcam_video(jpeg, wide_room(NOISE).film([], times=times))
    idle("JPEG with sensor noise, as a webcam sends it", jpeg)


def wide_room(noise: float) -> Studio:
    return Studio(Camera.looking_at(Lens((1280, 720)), np.array([0, 1.2, 5]), np.array([0, 1, 0])), noise=noise)


def write_webcam_video(path: Path, frames: Iterable[tuple[float, Image]]) -> None:
    with av.open(path, "w", format="avi") as container:
        stream = container.add_stream("mjpeg", 30, width=1280, height=720, pix_fmt="yuvj422p", bit_rate=25_000_000)
        for _, picture in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))


def megabits(path: Path) -> str:
    with Video(path) as video:
        return f"{path.stat().st_size * 8e-6 * video.fps / video.frames:.1f} Mbit/s"


if __name__ == "__main__":
    given = command_line(__doc__, ("one", "real", "four", "empty"))
    dances, real = [take[:FRAMES] for _, take in Trials(given.data).dances()], real_videos(given.data.resolve())
    with tempfile.TemporaryDirectory() as scratch:
        terminal = Terminal(Path(scratch), Path(scratch))
        serve(real[0], 1, terminal)  # neither side's first download or compilation is measured
        terminal.run(stock.command(real[0], Path(scratch, "stock.npz")))
        columns = "poses | a CPU second | stock | ratio | median age, ms | stock | 99th percentile | first pose, s | MB"
        print(f"| video | {columns} |\n" + "| --- " * 10 + "|")
        if "one" in given.parts:
            one_dancer(dances, terminal)
        if "real" in given.parts:
            compare("the real videos", real, terminal)
        if "four" in given.parts:
            four_dancers(dances, terminal)
        if "empty" in given.parts:
            empty_room(dances, terminal)
