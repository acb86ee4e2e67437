"""Does the 0-100 score tell the right routine from the others of its genre? python benchmarks/scoring.py DATA

Each AIST++ basic routine of a test dancer is scored against ten takes by other dancers, one of each routine, with
the calls that `vr-bridge score` makes. `--split train` gives the figures that the scorer was tuned on.
"""

from functools import cache
from pathlib import Path

import numpy as np
from gesture_trials import lifted
from parts import command_line

from vr_bridge.body.motion import Motion
from vr_bridge.coach.bones import STEP, TICKS, TURNING
from vr_bridge.coach.scoring import score
from vr_bridge.learn.lesson_outline import as_reference, sample
from vr_bridge.train.datasets import takes


def plain_dtw(cost):
    totals = cost[0].cumsum()
    for row in cost[1:]:
        entered, along = row + np.minimum(totals, np.r_[np.inf, totals[:-1]]), row.cumsum()
        totals = along + np.minimum.accumulate(entered - along)
    return totals[-1] / sum(cost.shape)


# Each takes the mean angle between bones, [attempt's frames, reference's], to a distance.
BASELINES = {
    "no alignment": lambda cost: cost.diagonal().mean(),
    "one global offset": lambda cost: min(cost.diagonal(shift).mean() for shift in range(-2 * TICKS, 2 * TICKS + 1)),
    "plain DTW": plain_dtw,
}


def directions(motion):
    return sample(motion).directions[::STEP, :TURNING].reshape(-1, 10, 3).swapaxes(0, 1)


def angles(ours, theirs):
    return np.arccos(np.clip(ours @ theirs.swapaxes(1, 2), -1, 1)).mean(0)


def references(name, names, same_music):
    """By routine. Names are genre_kind_camera_dancer_music_routine."""
    genre, _, _, dancer, music, _ = name.split("_")
    others = [other for other in names if other.startswith(genre) and dancer not in other]
    others.sort(key=lambda other: ((music in other) == same_music, -abs(int(other[-6]) - int(music[-1]))))
    return {other[-4:]: other for other in others}


def summary(rows):
    """From (right routine's value, the others' values), where more is better."""
    right, wrong = np.array([row[0] for row in rows]), np.concatenate([row[1] for row in rows])
    auc = (right[:, None] > wrong).mean() + (right[:, None] == wrong).mean() / 2
    return f"{auc:.3f} / {np.mean([row[0] > max(row[1]) for row in rows]):.1%}"


def main():
    arguments = command_line(__doc__, split=("test", "train"))

    def basics(split, genres):
        named = (take for genre in genres for take in takes(arguments.data, f"aistpp/{split}/{genre}_sBM"))
        return {Path(name).stem: Motion(motion.times, motion.positions) for name, motion in named}

    genres = ("gJS", "gKR", "gLH", "gLO", "gMH")
    attempts, teachers, rng = basics(arguments.split, genres), basics("train", genres), np.random.default_rng(0)
    lesson, bones = cache(lambda name: as_reference(teachers[name])), cache(lambda name: directions(teachers[name]))
    filmed = {name: lifted(motion, rng, yaw=rng.uniform(-30, 30)) for name, motion in attempts.items()}
    print(f"{len(attempts)} attempts; pooled AUC / top-1")
    for title, takes_, same_music in (
        ("3D", attempts, True),
        ("lifted", filmed, True),
        ("other tempo", attempts, False),
    ):
        rows = {method: [] for method in (*BASELINES, "vr-bridge score")}
        for name, attempt in takes_.items():
            chosen, own = references(name, teachers, same_music), directions(attempt)
            if name[-4:] not in chosen:
                continue
            names = [chosen.pop(name[-4:]), *chosen.values()]
            costs = [angles(own, bones(other)) for other in names]
            values = {method: [-distance(cost) for cost in costs] for method, distance in BASELINES.items()}
            values["vr-bridge score"] = [score(attempt, lesson(other)).score for other in names]
            for method, (right, *wrong) in values.items():
                rows[method].append((right, wrong))
        print(f"{title}:", *(f"{method} {summary(each)};" for method, each in rows.items()), end=" ")
        right, wrong = zip(*rows["vr-bridge score"], strict=True)
        print(f"median score {np.median(right):.0f} right, {np.median(np.concatenate(wrong)):.0f} wrong", flush=True)


if __name__ == "__main__":
    main()
