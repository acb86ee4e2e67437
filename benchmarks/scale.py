"""Every command and page, at the usual size and at ten times that. It needs Linux, Chromium, nats-server and torch.

    python benchmarks/scale.py DATA [ROW...] [--cache FOLDER]

A command is a whole process, from start to exit, with its bytecode cached. What runs until it is stopped is measured
for each second of running. A page is Chromium's process for its tab; the desk's views and downloads add the server's.
"""

import argparse
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import scale_inputs as usual
import scale_trials as trials
from costs import Cost
from scale_inputs import ATTEMPT, DANCER, Inputs
from scale_trials import Bench, Trial, download, typed, view
from typer.main import get_command

from vr_bridge.cli.app import app
from vr_bridge.models.blazepose import load_blazepose
from vr_bridge.serve.web.pages import PAGES

VIDEO, TAKE = f"{usual.VIDEO} s at 720p", f"{usual.TAKE // 60} min"
CLIPS, EXAMPLES = f"{usual.CLIPS} clips of {usual.CLIP} s", f"{usual.EXAMPLES} clips"
ATTEMPTS, LESSONS = f"{usual.ATTEMPTS} attempts", f"{usual.LESSONS} lessons"
TAUGHT, DEVICES, CLIENTS = f"{usual.TAUGHT} taught", f"{usual.DEVICES} devices", f"{trials.CLIENTS} clients"
FORMATS = "bvh", "glb", "csv", "npz"


class Row(NamedTuple):
    name: str  # it starts with the command in backquotes, or with the page
    size: str  # the usual one; empty if it has none
    trial: Trial
    studio: bool = False  # whether it starts with a studio's data, or with none
    long: bool = False  # it is run only when it is asked for


def command(line: str, size: str = "", studio: bool = False, long: bool = False) -> Row:
    return Row(f"`{line}`", size, typed(line), studio, long)


def desk(name: str, size: str, trial: Trial) -> Row:
    return Row(f"desk: {name}", size, trial, studio=True)


ROWS = [
    command("--help"),
    Row("`doctor`", "", trials.doctor),
    Row("`serve`, starting", f"{LESSONS}, {ATTEMPTS}", trials.starting, studio=True),
    Row("`serve`, each second", CLIENTS, trials.streaming("serve --source dance.mp4")),
    Row("`demo`, each second", CLIENTS, trials.streaming("demo --no-browser")),
    Row("`replay`, each second", f"{trials.WATCHED} dancers", trials.replaying),
    Row("`bus`, starting", "3 classes", trials.bus),
    Row("`pair`", "", trials.pair),
    command("devices", DEVICES, studio=True),
    command("revoke --all", DEVICES, studio=True),
    command("process dance.mp4 --out out.npz", VIDEO),
    command("process dance.mp4 --out out.mp4", VIDEO),
    command("process openpose.json --out out.npz", f"{usual.VIDEO} s"),
    *(command(f"convert take.npz --out out.{suffix}", TAKE) for suffix in FORMATS),
    command("convert bare.npz --out out.glb", f"{TAKE}, no rotations"),
    *(command(f"convert take.{suffix} --out out.npz", TAKE) for suffix in FORMATS[:3]),
    command("repair gaps.npz --out out.npz", TAKE),
    command("repair gaps.npz --smooth --out out.npz", TAKE),
    command("compose clips/* --out out.npz", CLIPS),
    command("compose clips/* --out out.lesson", CLIPS),
    command("recognize take.npz", TAKE),
    command("teach bowl bowling/*", TAUGHT, studio=True),
    command("gestures list", TAUGHT, studio=True),
    command("gestures export bowl0 --out out.gesture", TAUGHT, studio=True),
    command("gestures import bowl.gesture", TAUGHT, studio=True),
    command("gestures remove bowl0", TAUGHT, studio=True),
    command("lessons make take.npz", TAKE),
    command("lessons make take.npz --music music.mp3", TAKE),
    command("lessons edit routine --tempo 100", TAKE, studio=True),
    command("lessons export routine --out out.lesson", TAKE, studio=True),
    command("lessons list", LESSONS, studio=True),
    command("lessons remove routine", LESSONS, studio=True),
    command("score attempt.npz --reference take.npz", TAKE),
    command("attempts", ATTEMPTS, studio=True),
    command(f"forget {DANCER.name} --yes", ATTEMPTS, studio=True),
    command("train library clips --out out.npz", CLIPS),
    command("train grader examples --out out.npz", EXAMPLES),
    command("train grader examples --method gan-densenet --out out.npz", EXAMPLES, long=True),
    command("train moves examples --quick --out out.npz", EXAMPLES),
    command("train moves examples --out out.npz", EXAMPLES, long=True),
    command("train moves examples --method lstm-forest --out out.npz", EXAMPLES, long=True),
    command("train gestures examples --quick --out out.onnx", EXAMPLES),
    command("grade examples/* --grader grader.npz", EXAMPLES),
    command("name examples/*", EXAMPLES, studio=True),
    command("mobility take.npz", TAKE),
    command("transcribe take.npz --out out.svg", TAKE, studio=True),
    Row("stage, each 60 frames", f"{trials.STAGED} dancers", trials.stage),
    Row("pairing, opening", "", trials.pairing),
    Row("camera, each second", "", trials.camera),
    Row("desk: a class in a lesson, each second", f"{trials.WATCHED} dancers", trials.live_class),
    desk("lessons", LESSONS, view("lessons", ".tiles article")),
    desk("a lesson", TAKE, view("lessons/routine", "canvas")),
    desk("review", ATTEMPTS, view("review/class", "table")),
    desk("dancers", ATTEMPTS, view("dancers", ".tiles a")),
    desk("a dancer", ATTEMPTS, view(f"dancers/{DANCER.id}", "table")),
    desk("examples", ATTEMPTS, view("examples", "table")),
    desk("gestures", TAUGHT, view("gestures", ".panel")),
    desk("devices", DEVICES, view("devices", ".invitation", lan=True)),
    desk("an attempt", TAKE, view(f"attempts/{ATTEMPT}", "canvas")),
    desk("its range of motion", TAKE, view(f"attempts/{ATTEMPT}", "canvas", "Range of motion")),
    desk("its notation", TAKE, view(f"attempts/{ATTEMPT}", "canvas", "Moves and notation")),
    desk("its grade", TAKE, view(f"attempts/{ATTEMPT}", "canvas", "Grade")),
    *(desk(f"its download as .{each}", TAKE, download(f"/api/attempts/{ATTEMPT}/take.{each}")) for each in FORMATS),
    desk("the report", ATTEMPTS, download("/api/report.html")),
    desk("the CSV", ATTEMPTS, download("/api/report.csv")),
]


def check_rows() -> None:
    def commands(group: object, above: str = "`") -> Iterator[str]:
        for name, each in group.commands.items():
            yield from commands(each, f"{above}{name} ") if hasattr(each, "commands") else [above + name]

    pages = ["stage" if page.stem == "index" else page.stem for page in PAGES.glob("*.html")]
    wanted = [*(f"{name}[ `]" for name in commands(get_command(app))), *pages]
    if missing := [start for start in wanted if not any(re.match(start, row.name) for row in ROWS)]:
        raise SystemExit(f"There is no row for: {', '.join(each.strip('[ `]') for each in missing)}")


def measure(row: Row, inputs: Inputs) -> Cost:
    """A run that had to compile some module is made again."""

    def compiled() -> float:
        return max((folder.stat().st_mtime for folder in inputs.cache.glob("bytecode/**/")), default=0)

    for _ in range(2):
        with tempfile.TemporaryDirectory(dir=inputs.cache) as folder:
            bench, before = Bench(Path(folder), inputs), compiled()
            if row.studio:
                bench.furnish()
            cost = row.trial(bench)
        if compiled() == before:
            break
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of the data sets")
    parser.add_argument("rows", nargs="*", metavar="ROW", help="a pattern that is in a row's name; . for every row")
    parser.add_argument("--cache", type=Path, help="keep the inputs here, for the next run")
    asked = parser.parse_intermixed_args()
    check_rows()
    wanted = [row for row in ROWS if (re.search("|".join(asked.rows), row.name) if asked.rows else not row.long)]
    if not wanted:
        parser.error("No row has such a name.")
    load_blazepose()  # the download is not measured
    print("| command or page | usual size | CPU s | MB | ten times: CPU s | MB |\n" + "| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        (cache := Path(asked.cache or scratch).resolve()).mkdir(parents=True, exist_ok=True)
        for row in wanted:
            costs = [measure(row, Inputs(asked.data, cache, times)) for times in (1, 10)[: 2 if row.size else 1]]
            cells = [f"{cpu:.{2 if cpu < 1 else 1}f} | {memory:.0f}" for cpu, memory in costs]
            print(f"| {row.name} | {row.size} | {' | '.join(cells if row.size else [*cells, '|'])} |", flush=True)


if __name__ == "__main__":
    main()
