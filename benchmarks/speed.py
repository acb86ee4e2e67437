"""`vr-bridge process` beside stock MediaPipe Pose: process against process, on the same videos.

python benchmarks/speed.py DATA [--rounds 1|3]
"""

import tempfile
from pathlib import Path

import numpy as np
import stock
from costs import BRIDGE, Cost, Terminal
from lifting_trials import Trials, real_videos, shoot
from parts import command_line


def compare(video: Path, rounds: int, terminal: Terminal) -> tuple[int, Cost, Cost]:
    """Frames, and the median cost of ours and of stock. They take turns, so that both meet the same machine."""
    out = terminal.folder / "out.npz"
    commands = [BRIDGE, "process", str(video), "--out", str(out)], stock.command(video, terminal.folder / "stock.npz")
    costs = np.median([[terminal.run(command) for command in commands] for _ in range(rounds)], axis=0)
    with np.load(out) as ours:
        if np.isfinite(ours["positions"][:, 0, 0]).mean() < 0.9:
            raise SystemExit(f"The dancer is lost in over a tenth of {video.name}, which would pass for speed.")
        return len(ours["times"]), Cost(*costs[0]), Cost(*costs[1])


def report_files(videos: list[Path], rounds: int, terminal: Terminal) -> None:
    print("| video | frames | frames a CPU second | stock | ratio | peak MB | stock |\n" + "| --- " * 7 + "|")
    rows = []

    def show(name: str, frames: int, ours: Cost, theirs: Cost) -> None:
        speeds = f"{frames / ours.cpu:.0f} | {frames / theirs.cpu:.0f} | {theirs.cpu / ours.cpu:.2f}"
        print(f"| {name} | {frames} | {speeds} | {ours.memory:.0f} | {theirs.memory:.0f} |", flush=True)

    for video in videos:
        rows.append(compare(video, rounds, terminal))
        show(video.name, *rows[-1])
    frames, *sides = zip(*rows, strict=True)
    show("all", sum(frames), *(Cost(sum(c.cpu for c in side), max(c.memory for c in side)) for side in sides))


if __name__ == "__main__":
    given = command_line(__doc__, rounds=("3", "1"))
    with tempfile.TemporaryDirectory() as scratch:
        terminal, dances, real = Terminal(Path(scratch), Path(scratch)), [], real_videos(given.data.resolve())
        for seed, take in list(Trials(given.data).dances())[::3]:
            dances.append(Path(scratch, f"mannequin-{seed}.mp4"))
            shoot(dances[-1], take[:900], seed, (3.0, 4.0))
        compare(real[0], 1, terminal)  # neither side's first download or compilation is measured
        report_files(dances, int(given.rounds), terminal)
        print()
        report_files(real, int(given.rounds), terminal)
