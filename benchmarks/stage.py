"""What the stage page costs: the bytes of a first load, and the script time of a frame.

    python benchmarks/stage.py [--avatar FILE]

Chromium runs the page against the real server, which is fed ready-made poses at 30 a second for each dancer. Script
time is the CPU time of all the page's JavaScript (messages, panels and drawing) over the frames that it drew. Every
draw call is made but cut to one triangle, as drawing in software would hold the page far below the display's rate.
"""

import argparse
import os
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, expect, sync_playwright

from vr_bridge.body.stream import Pose
from vr_bridge.formats.taught import Taught
from vr_bridge.mannequin.choreography import demo_routine
from vr_bridge.pipeline.result import Dancer, Result
from vr_bridge.serve.listener import listen
from vr_bridge.serve.monitor import Monitor
from vr_bridge.serve.scene_files import SceneFiles
from vr_bridge.serve.server import Server

WARM_UP, FRAMES = 200, 200
PROBE = """
const gl = WebGL2RenderingContext.prototype, { drawElements } = gl, request = requestAnimationFrame;
window.probe = { calls: 0, triangles: 0, frames: 0 };
gl.drawElements = function (mode, count, type, offset) {
  probe.calls++;
  probe.triangles += count / 3;
  drawElements.call(this, mode, 3, type, offset);
};
gl.clear = gl.blitFramebuffer = () => {};
window.requestAnimationFrame = (draw) => request((time) => { probe.frames++; draw(time); });
const upright = { alpha: 0, beta: 90, gamma: 0 };
setInterval(() => dispatchEvent(new DeviceOrientationEvent("deviceorientation", upright)), 500);
"""


class Troupe:
    """Dancers in rows, each at another point of the demo's routine."""

    def __init__(self, count: int) -> None:
        self._places = [np.array([1.2 * (n % 6) - 3, 0, -1.2 * (n // 6)]) * (count > 1) for n in range(count)]
        self._closed = threading.Event()
        self.monitor = Monitor("a troupe")

    def __iter__(self) -> Iterator[Result]:
        motion, seen, start = demo_routine().motion, np.ones(22), time.perf_counter()
        assert motion.rotations is not None
        tick = 0
        while not self._closed.wait(start + (tick := tick + 1) / 30 - time.perf_counter()):
            now, dancers = time.perf_counter(), []
            for number, place in enumerate(self._places, 1):
                frame = (tick + 97 * number) % len(motion)
                pose = Pose(now, motion.positions[frame] + place, motion.rotations[frame], seen, seen < 0, seen[:2] > 0)
                dancers.append(Dancer(number, pose=pose))
            yield Result(now, tuple(dancers))

    def teach(self, taught: Sequence[Taught]) -> None:
        pass

    def close(self) -> None:
        self._closed.set()


def measure(browser: Browser, dancers: int, view: str, avatar: Path | None = None) -> str:
    with listen(0) as listener, Server(listener, SceneFiles("studio"), Troupe(dancers)) as server:
        page = browser.new_page(viewport={"width": 320, "height": 180})
        page.set_default_timeout(180_000)
        page.add_init_script(PROBE)
        page.goto(server.url)
        expect(page.locator("#link")).to_contain_text(f"{dancers} dancer", timeout=180_000)
        loaded = page.evaluate("performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)")
        if avatar:
            page.set_input_files("#avatar-file", avatar)
        clicks = {"front": [], "behind": ["[data-command=change_view]"] * 2, "Cardboard": ["#enter-cardboard"]}
        if view == "Cardboard":  # with a body of her own, and so a boundary
            page.dispatch_event("#step-go", "click")
            expect(page.locator("#set-up")).to_have_text("Set up", timeout=180_000)
        for selector in clicks[view]:
            page.dispatch_event(selector, "click")
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def after(frames: int) -> np.ndarray:
            page.wait_for_function("n => probe.frames > n", arg=page.evaluate("probe.frames") + frames, polling=200)
            metrics = {metric["name"]: metric["value"] for metric in tools.send("Performance.getMetrics")["metrics"]}
            counts = page.evaluate("[probe.frames, probe.calls, probe.triangles]")
            return np.array([*counts, metrics["ScriptDuration"], time.perf_counter()])

        before = after(WARM_UP)
        frames, calls, triangles, script, seconds = after(FRAMES) - before
        page.close()
    name = f"{dancers}{f' as {avatar.name}' if avatar else ''}"
    drawn = f"{calls / frames:.0f} | {triangles / frames:,.0f} | {frames / seconds:.0f}"
    return f"| {name} | {view} | {1000 * script / frames:.2f} | {drawn} | {loaded / 1000:.0f} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--avatar", type=Path, action="append", default=[], help="also time one dancer in this")
    parser.add_argument("--dancers", type=int, nargs="*", default=[6, 60])
    options = parser.parse_args()
    print("| dancers | view | script, ms a frame | draw calls | triangles | frames a second | first load, kB |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ["VR_BRIDGE_HOME"] = home
        flags = ["--enable-unsafe-swiftshader", "--no-proxy-server"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        for dancers in options.dancers:
            for view in ("front", "behind", "Cardboard") if dancers < 10 else ("front",):
                print(measure(browser, dancers, view), flush=True)
        for avatar in options.avatar:
            print(measure(browser, 1, "front", avatar), flush=True)
        browser.close()
