"""How the shipped lifting network is made."""

from collections.abc import Callable
from pathlib import Path

from numpy.random import Generator

from vr_bridge.body.motion import Motion
from vr_bridge.lift.view import Observation
from vr_bridge.train.lifter.detector import observe
from vr_bridge.train.lifter.episodes import Episodes, draw_episodes
from vr_bridge.train.lifter.fitting import EPISODE, train_network
from vr_bridge.train.lifter.footage import film_reel, read_reels
from vr_bridge.train.lifter.mimic import Mimic
from vr_bridge.train.lifter.repertoire import Repertoire

STEPS, REELS, MIMIC_STEPS = 29_000, 45, 3000
BATCH = 64  # episodes


def train_lifter(sets: list[tuple[float, list[Motion]]], work: Path, share: float, say: Callable[[str], None]) -> bytes:
    """The network as ONNX, after `share` of the full training. What `work` holds of an earlier run is not redone."""
    repertoire = Repertoire.of(sets)
    reels = [work / f"reel-{seed}.npz" for seed in range(max(round(REELS * share), 1))]
    for seed, path in enumerate(reels):
        if not path.exists():
            say(f"Filming reel {seed + 1} of {len(reels)}")
            film_reel(repertoire, seed, path)

    mimic = Mimic(*read_reels(reels), max(round(MIMIC_STEPS * share), 1))

    def source(random: Generator) -> tuple[Episodes, Observation]:
        episodes = draw_episodes(repertoire, random, BATCH, EPISODE)
        return episodes, observe(episodes, random, mimic)

    steps = max(round(STEPS * share), 1)

    def report(step: int, error: float) -> None:
        if step % 200 == 0:
            say(f"Step {step} of {steps}: joints are {1000 * error:.0f} mm off")

    return train_network(source, steps, work / "lifter.pt", report)
