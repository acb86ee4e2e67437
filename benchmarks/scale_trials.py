"""The ways in which a row of scale.py is measured: a command, a server at work, and a page in Chromium."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import TypeAlias
from urllib.request import ProxyHandler, build_opener

import psutil
from costs import BRIDGE, PATIENCE, Cost, Meter, Terminal, free_port, spent
from crowd import Crowd, Listener
from playwright.sync_api import Page, expect, sync_playwright
from scale_inputs import MAKERS, Inputs
from stage import PROBE as WITHOUT_DRAWING

SETTLING, WINDOW = 1.0, 3.0  # s
CLIENTS, STAGED, WATCHED = 30, 6, 3
_IDLE = "serve --source none"
_FLAGS = (
    "--no-proxy-server --enable-unsafe-swiftshader --use-fake-device-for-media-stream --use-fake-ui-for-media-stream"
)
_ANSWERS = """
const ask = fetch;
window.asking = { open: 0, last: 0 };
window.fetch = (...request) => {
  asking.open++;
  return ask(...request).finally(() => Object.assign(asking, { open: asking.open - 1, last: performance.now() }));
};
"""
_SETTLED = "() => !asking.open && performance.now() > asking.last + 200 && !document.querySelector('.loading')"


class Bench(Terminal):
    """A folder for one trial."""

    def __init__(self, folder: Path, inputs: Inputs) -> None:
        super().__init__(folder, inputs.cache / "bytecode")
        self.inputs, self.times = inputs, inputs.times

    def furnish(self) -> None:
        """With a studio's data. Its files are replaced and never changed, but for the database."""

        def copy(source: str, target: str) -> None:
            (shutil.copy if source.endswith(".sqlite") else os.link)(source, target)

        shutil.copytree(self.inputs["home"], self.folder / "home", copy_function=copy)

    def command(self, line: str) -> list[str]:
        """The name of an input stands for its path, and `NAME/*` for every take in it."""
        words = [BRIDGE]
        for word in line.split():
            if word.endswith("/*"):
                words += sorted(map(str, self.inputs[word[:-2]].rglob("*.npz")))
            else:
                words.append(str(self.inputs[word]) if word in MAKERS else word)
        return words

    def server(self, line: str) -> AbstractContextManager[tuple[psutil.Process, int]]:
        return self.serving(self.command(line))

    def dancing(self, dancers: int) -> AbstractContextManager[tuple[psutil.Process, int]]:
        clips = sorted(Inputs(self.inputs.data, self.inputs.cache, 10)["clips"].iterdir())
        return self.serving([BRIDGE, "replay", "--loop", *map(str, clips[: dancers * self.times])])


Trial: TypeAlias = Callable[[Bench], Cost]


def typed(line: str) -> Trial:
    return lambda bench: bench.run(bench.command(line))


def fetch(port: int, path: str) -> bytes:
    with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}{path}", timeout=PATIENCE) as answer:
        return answer.read()


def doctor(bench: Bench) -> Cost:
    return typed(f"doctor --port {free_port()}")(bench)


def pair(bench: Bench) -> Cost:
    with bench.server(f"{_IDLE} --lan") as (_, port):
        return typed(f"pair --port {port}")(bench)


def bus(bench: Bench) -> Cost:
    with bench.server("bus " + " ".join(f"class{number}" for number in range(3 * bench.times))) as (process, _):
        time.sleep(SETTLING)
        return spent(process)


def starting(bench: Bench) -> Cost:
    """Until it has read the studio's data, and is idle."""
    with bench.server(_IDLE) as (process, port):
        fetch(port, "/health")
        _until_idle(process)
        return spent(process)


def streaming(line: str) -> Trial:
    def trial(bench: Bench) -> Cost:
        with bench.server(line) as (process, port):
            return _heard(process, port, CLIENTS * bench.times)

    return trial


def replaying(bench: Bench) -> Cost:
    with bench.dancing(WATCHED) as (process, port):
        return _heard(process, port, 1)


def _heard(server: psutil.Process, port: int, clients: int) -> Cost:
    crowd, deadline = Crowd(), time.monotonic() + PATIENCE
    with ExitStack() as closing:
        for _ in range(clients):
            closing.enter_context((last := crowd.add(Listener(port))).socket)
        while not last.ages:
            assert time.monotonic() < deadline, "No pose has come."
            crowd.listen(0.1)
        crowd.listen(SETTLING)
        meter = Meter(server)
        crowd.listen(WINDOW)
        return meter.each_second()


def _until_idle(server: psutil.Process) -> None:
    while True:
        meter = Meter(server)
        time.sleep(0.3)
        if meter.total().cpu < 0.025:
            return


def download(path: str) -> Trial:
    def trial(bench: Bench) -> Cost:
        with bench.server(_IDLE) as (server, port):
            fetch(port, "/api/dancers")  # as the desk has by then
            _until_idle(server)
            meter = Meter(server)
            fetch(port, path)
            return meter.total()

    return trial


@contextmanager
def _tab(port: int, path: str, probe: str = "", size: tuple[int, int] = (1920, 1080)) -> Iterator:
    """A page, and the process that runs its scripts and lays it out."""
    with sync_playwright() as playwright:
        flags = [*_FLAGS.split(), *["--disable-gpu"] * (probe != WITHOUT_DRAWING)]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(viewport=dict(zip(("width", "height"), size, strict=True)))
        page.set_default_timeout(1000 * PATIENCE)
        expect.set_options(timeout=1000 * PATIENCE)
        page.add_init_script(probe)
        page.goto(f"http://127.0.0.1:{port}{path}")
        # Chromium does not say which of its processes has the tab, so the tab is made to show itself.
        listed = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
        renderers = [psutil.Process(each["id"]) for each in listed if each["type"] == "renderer"]
        meters = {process: Meter(process) for process in renderers}
        page.evaluate("() => { let sum = 0; for (let n = 0; n < 2e7; n++) sum += Math.sin(n); return sum; }")
        yield page, max(renderers, key=lambda process: meters[process].total().cpu)
        browser.close()


def _running(tab: psutil.Process) -> Cost:
    time.sleep(SETTLING)
    meter = Meter(tab)
    time.sleep(WINDOW)
    return meter.each_second()


def stage(bench: Bench) -> Cost:
    """For 60 frames, since the rate that is reached with no graphics card means little."""
    with bench.dancing(STAGED) as (_, port), _tab(port, "/", WITHOUT_DRAWING, (320, 180)) as (page, tab):
        expect(page.locator("#link")).to_contain_text(f"{STAGED * bench.times} dancers")

        def draw(frames: int) -> int:
            page.wait_for_function("n => probe.frames > n", arg=page.evaluate("probe.frames") + frames, polling=200)
            return page.evaluate("probe.frames")

        first, meter = draw(120), Meter(tab)
        frames, (cpu, memory) = draw(120) - first, meter.total()
        return Cost(cpu * 60 / frames, memory)


def live_class(bench: Bench) -> Cost:
    with bench.dancing(WATCHED) as (_, port), _tab(port, "/desk") as (page, tab):
        expect(page.get_by_role("article")).to_have_count(WATCHED * bench.times)
        page.get_by_role("combobox", name="Lesson").select_option(label="First steps")
        page.get_by_role("switch", name="Loop").click()
        page.get_by_role("button", name="Start").click()
        expect(page.locator(".tally")).to_have_count(WATCHED * bench.times)
        return _running(tab)


def camera(bench: Bench) -> Cost:
    with bench.server("serve --source phone") as (_, port), _tab(port, "/camera", size=(400, 800)) as (page, tab):
        page.click("#switch")
        expect(page.locator("#state")).to_contain_text("Sending")
        return _running(tab)


def pairing(bench: Bench) -> Cost:
    with bench.server(_IDLE) as (_, port), _tab(port, "/pair", size=(400, 800)) as (page, tab):
        meter = Meter(tab)
        page.reload()
        expect(page.locator("#code")).to_be_visible()
        return meter.total()


def view(address: str, sign: str, press: str = "", lan: bool = False) -> Trial:
    """The first visit to a view of the desk, or a `press` of a button there, until it shows the element `sign`."""

    def settle(page: Page) -> None:
        page.wait_for_function(_SETTLED, polling=100)

    def trial(bench: Bench) -> Cost:
        with (
            bench.server(_IDLE + " --lan" * lan) as (server, port),
            _tab(port, f"/desk#/{address if press else 'class'}", _ANSWERS) as (page, tab),
        ):
            expect(page.locator("nav .lamp")).to_have_text("Connected")
            settle(page)
            _until_idle(server)
            meter = Meter(server, tab)
            if press:
                page.get_by_text(press, exact=True).click()
            else:
                page.evaluate("address => location.hash = `#/${address}`", address)
            page.wait_for_function("sign => document.querySelector(sign)", arg=f"main {sign}", polling=100)
            settle(page)
            cost = meter.total()
            assert "could not be loaded" not in (shown := page.inner_text("main")), shown
            return cost

    return trial
