"""What the desk costs: the page with a live class, and its answers for a usual store and for ten times that.

    python benchmarks/desk.py

The page runs in Chromium, with no graphics card, against the real server, which is fed ready-made poses at 30 a second
while a lesson is scored. Its figure is the CPU time of the page's main thread. An answer's figure is the CPU time of
the function that the server runs in its other process, on a second call.
"""

import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Callable

import numpy as np
from msgspec.structs import replace
from playwright.sync_api import Browser, expect, sync_playwright
from stage import Troupe

from vr_bridge.body.motion import Motion
from vr_bridge.coach.scoring import score
from vr_bridge.coach.terms import Allowance, Play
from vr_bridge.formats.lesson import RATE, Lesson, Section
from vr_bridge.pipeline.settings import Settings
from vr_bridge.serve.desk import analysis, attempts, dancers
from vr_bridge.serve.desk.clips import attempt_clips
from vr_bridge.serve.desk.examples import frames_of
from vr_bridge.serve.desk.records import Choice
from vr_bridge.serve.desk.report import write_report
from vr_bridge.serve.desk.sheet import write_sheet
from vr_bridge.serve.listener import listen
from vr_bridge.serve.scene_files import SceneFiles
from vr_bridge.serve.server import Server
from vr_bridge.store.attempts import Attempt, add_attempt
from vr_bridge.store.lessons import add_lesson, keep_edition, load_lesson, revision_of
from vr_bridge.store.takes import add_to_take, begin_take

SECONDS = 8
PROBE = """
const pen = CanvasRenderingContext2D.prototype, { clearRect } = pen;
window.figures = 0;
pen.clearRect = function (...box) { figures++; clearRect.apply(this, box); };
"""


def live(browser: Browser, count: int) -> str:
    with listen(0) as door, Server(door, SceneFiles("studio"), Troupe(count), settings=Settings(people=2)) as server:
        page = browser.new_page(viewport={"width": 1920, "height": 1080})
        page.add_init_script(PROBE)
        page.goto(f"{server.url}desk")
        expect(page.get_by_role("article")).to_have_count(count, timeout=60_000)
        loaded = page.evaluate("performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)")
        page.get_by_role("combobox", name="Lesson").select_option(label="First steps")
        page.get_by_role("switch", name="Loop").click()
        page.get_by_role("button", name="Start").click()
        expect(page.locator(".tally")).to_have_count(count, timeout=60_000)
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def spent() -> np.ndarray:
            metrics = {metric["name"]: metric["value"] for metric in tools.send("Performance.getMetrics")["metrics"]}
            return np.array([page.evaluate("figures"), metrics["TaskDuration"], time.perf_counter()])

        before = spent()
        time.sleep(SECONDS)
        figures, busy, seconds = spent() - before
        page.close()
    cost = f"{busy / seconds:.0%} | {1000 * busy / figures:.2f}"
    return f"| {count} | {figures / count / seconds:.0f} | {cost} | {loaded / 1000:.0f} |"


def danced(minutes: float) -> tuple[Attempt, Callable[[Attempt], object]]:
    """An attempt at a lesson of this length, and the way to file copies of it."""
    steps = load_lesson("first-steps").motion
    frames = np.arange(round(60 * minutes * RATE) + 1)
    motion = Motion(frames / RATE, *(column[frames % len(steps)] for column in (steps.positions, steps.rotations)))
    sections = tuple(Section(f"Part {n + 1}", 10.0 * n, 10.0 * n + 10) for n in range(round(6 * minutes)))
    lesson = Lesson(f"{minutes} minutes", motion, 120, 0, sections)
    keep_edition(revision := revision_of(lesson), lesson)
    plays = (Play(0, 0, lesson.duration),)
    assessment = score(motion, lesson, plays, Allowance())
    attempt = Attempt(secrets.token_hex(8), time.time(), lesson=add_lesson(lesson), revision=revision, plays=plays)
    attempt = replace(attempt, stage="done", score=assessment.score, unmarked=assessment.unmarked)
    begin_take(attempt.id)
    add_to_take(attempt.id, frames_of(motion))
    add_attempt(attempt, assessment)
    return attempt, lambda copy: add_attempt(copy, assessment)


def timed(work: Callable[..., object], *arguments: object) -> str:
    work(*arguments)
    start = time.process_time()
    work(*arguments)
    return f"{1000 * (time.process_time() - start):.0f}"


def answers() -> None:
    print(
        "\n| attempts of 3 minutes, by 30 dancers | list, ms | dancers | heat map | report | CSV |\n"
        + "| --- " * 6
        + "|"
    )
    attempt, file = danced(3)
    people, choice = [dancers.enrol(f"Dancer {n}") for n in range(30)], Choice(lesson=attempt.lesson)
    for filed, count in ((1, 300), (300, 3000)):
        for n in range(filed, count):
            file(replace(attempt, id=secrets.token_hex(8), date=attempt.date + n, person=people[n % 30]))
        works = (attempts._listed, choice), (dancers._pupils,), (attempts._heat, choice), (write_report, choice)
        print(f"| {count} | {' | '.join(timed(*work) for work in (*works, (write_sheet, choice)))} |", flush=True)
    print("\n| one attempt | replay, ms | range of motion | notation | GLB |\n" + "| --- " * 5 + "|")
    for minutes, one in ((3, attempt.id), (30, danced(30)[0].id)):
        works = (attempt_clips, one), (analysis._mobility, one), (analysis._notation, one)
        print(f"| {minutes} minutes | {' | '.join(timed(*w) for w in (*works, (attempts._exported, one, '.glb')))} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["VR_BRIDGE_HOME"] = home
        print(
            "| dancers | fps each | main thread, share of a core | ms a figure | first load, kB |\n"
            + "| --- " * 5
            + "|"
        )
        with sync_playwright() as playwright:
            flags = ["--disable-gpu", "--no-proxy-server"]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
            for count in (3, 30):
                print(live(browser, count), flush=True)
            browser.close()
        answers()
