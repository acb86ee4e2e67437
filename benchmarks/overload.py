"""More cameras than the machine can follow: are all cores used, do the cameras slow evenly, and does delay stay put?

    python benchmarks/overload.py [--sources 1 2 8] [--seconds 6]

Each source shows two drawn dancers at 720p and 30 fps, from pictures that were drawn beforehand.
"""

import argparse
import itertools
import os
import tempfile
import time
from dataclasses import replace

import numpy as np

from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.frame import Frame
from vr_bridge.capture.live import Live
from vr_bridge.capture.watch import Watch
from vr_bridge.mannequin.choreography import demo_routine
from vr_bridge.mannequin.look import Look
from vr_bridge.mannequin.studio import Studio
from vr_bridge.pipeline.settings import Settings
from vr_bridge.serve.feed import LiveFeed
from vr_bridge.serve.listener import listen
from vr_bridge.serve.monitor import WINDOW
from vr_bridge.serve.scene_files import SceneFiles
from vr_bridge.serve.server import Server, tune_interpreter


def measure(pictures: list[np.ndarray], count: int, seconds: float) -> None:
    def camera() -> Watch:
        loop = enumerate(itertools.cycle(pictures + pictures[::-1]))
        return Watch(Live((Frame.from_bgr(picture, frame / 30) for frame, picture in loop), "a camera"))

    settings = Settings(people=2)
    feeds = [LiveFeed(camera(), settings) for _ in range(count)]
    with listen(0) as listener, Server(listener, SceneFiles("studio"), *feeds, settings=settings):
        while not all(feed.monitor.dancers == 2 for feed in feeds):
            time.sleep(0.1)
        time.sleep(WINDOW)
        first, used = [feed.monitor.report(0) for feed in feeds], time.process_time()
        time.sleep(seconds)
        last, cores = [feed.monitor.report(0) for feed in feeds], (time.process_time() - used) / seconds
    rates = [report.stages[-1].fps for report in last]
    delays = " | ".join(f"{np.mean([report.delay_ms for report in reports]):.0f}" for reports in (first, last))
    print(f"| {count} | {min(rates):.1f} to {max(rates):.1f} | {delays} | {cores:.2f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sources", type=int, nargs="+", default=[1, 2, 8])
    parser.add_argument("--seconds", type=float, default=6)
    asked, dance = parser.parse_args(), demo_routine().motion[:45]
    pair = [replace(dance, positions=dance.positions + np.array([x, 0, 0])) for x in (-0.9, 0.9)]
    film = [picture for _, picture in Studio(Camera(Lens((1280, 720)))).film(pair, [Look(), Look.random(1)])]
    tune_interpreter()
    print("| sources | each one's fps | delay at first, ms | at last | cores used |\n" + "| --- " * 5 + "|")
    with tempfile.TemporaryDirectory() as os.environ["VR_BRIDGE_HOME"]:
        for count in asked.sources:
            measure(film, count, asked.seconds)
