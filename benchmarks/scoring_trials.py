"""Is the score fair, does it name a known fault, and how fast is it live? python benchmarks/scoring_trials.py DATA

The teachers are AIST++ test takes. Each attempt is the teacher's own take with one thing changed, both as 15 joints
at 25 fps, at another size and heading, and projected to noisy 2D and lifted.
"""

import time
from collections import defaultdict
from dataclasses import replace

import numpy as np
from gesture_trials import at_rate, lifted
from parts import command_line

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.curves import blur
from vr_bridge.body.motion import Motion
from vr_bridge.body.stream import Pose
from vr_bridge.coach.delay import CLAP_BEATS, measure_delay
from vr_bridge.coach.live import LiveScorer
from vr_bridge.coach.scoring import score
from vr_bridge.coach.terms import LIMBS, Play
from vr_bridge.errors import BridgeError
from vr_bridge.formats.gesture import Key, Style
from vr_bridge.learn.lesson_outline import as_reference
from vr_bridge.mannequin.choreography import Choreography
from vr_bridge.train.datasets import takes

CHAINS = [[7, 8, 9], [11, 12, 13], [14, 15, 16], [18, 19, 20]]  # the joints of each arm and leg
SPARE = [1, 2, 3, 6, 10, 17, 21]  # the joints that a Kinect lacks


def elsewhere(motion, rng):
    motion = at_rate(motion, 25)
    positions = motion.positions @ rot.about("y", rng.uniform(0, 6.3)).T * rng.uniform(0.6, 1.3) + (2, 0, -1)
    positions[:, SPARE] = np.nan
    return Motion(motion.times, positions)


def frames(motion, order):
    return replace(motion[np.asarray(order)], times=motion.times[0] + np.arange(len(order)) * np.diff(motion.times)[0])


def within(motion, section):
    return np.flatnonzero((motion.times >= section.start) & (motion.times < section.end))


def wrong_limb(motion, rows, limb, donor):
    """In those rows, the limb does what it does in another dance."""

    def facing(p):
        up = skeleton.centre(p, skeleton.SHOULDERS) - skeleton.centre(p, skeleton.HIPS)
        return rot.about("y", rot.heading(rot.from_axes(p[:, 14] - p[:, 18], up)))

    positions, theirs, joints = motion.positions.copy(), donor.positions[rows % len(donor)], CHAINS[limb]
    turn = facing(positions[rows]) @ rot.inverse(facing(theirs))
    reach = rot.rotate(turn[:, None], theirs[:, joints] - theirs[:, joints[:1]])
    positions[rows[:, None], joints] = positions[rows, joints[0], None] + reach
    return replace(motion, positions=positions)


def claps(rng):
    """A dancer who claps to the clicks, each up to 40 ms off."""
    dancer, wide, last = Choreography(), rng.uniform(0.2, 0.45), 0.0
    for beat in np.array(CLAP_BEATS) + rng.uniform(-0.04, 0.04, len(CLAP_BEATS)):
        closing = rng.uniform(0.18, 0.3)
        keys = Key(beat - last - closing, hand=(wide, -0.15, 0.3)), Key(closing, hand=(0.03, -0.15, 0.36))
        dancer, last = dancer.dance(Style("clap", keys, together=True)), beat
    return dancer.dance(Style("open", (Key(0.6, hand=(wide, -0.15, 0.3)),), together=True)).take().motion


def fairness(teacher, lesson, attempt, film, rng, note):
    count, mean = len(attempt), np.nanmean(teacher.positions - teacher.positions[:, :1], 0)
    noise = blur(rng.normal(size=teacher.positions.shape), rng.uniform(0.5, 6))
    for name, take in {
        "the teacher herself": attempt,
        "frozen in one of her poses": frames(attempt, [rng.integers(count)] * count),
        "frozen in the average pose": Motion(teacher.times, np.tile(mean, (len(teacher), 1, 1))),
        "shaking": Motion(teacher.times, mean + noise / noise.std() * rng.uniform(0.02, 0.15)),
        "a tenth, and no more frames": attempt[: count // 10],
        "a tenth, and then standing": frames(attempt, np.minimum(np.arange(count), count // 10)),
    }.items():
        note(f"score: {name}", score(take, lesson).score)
    late = rng.uniform(-0.3, 0.3)
    found = score(replace(attempt, times=attempt.times + late), lesson).late_ms
    note("ms: error of lateness", np.inf if found is None else abs(found - 1000 * late))
    clapped = film(claps(rng))
    try:
        delay = measure_delay(replace(clapped, times=clapped.times + 0.2), CLAP_BEATS)
        left = score(replace(attempt, times=attempt.times + 0.2), lesson, [Play(delay, 0, lesson.duration)]).late_ms
    except BridgeError:
        left = np.inf
    note("ms: left of 200 ms of delay", abs(left))


def faults(lesson, attempt, donor, rng, note):
    sections, everything = lesson.sections, np.arange(len(attempt))
    note(
        "share: a faultless take has a fault named",
        bool((f := score(attempt, lesson)).missing + f.out_of_order + f.wrong_limbs),
    )
    for limb in range(4):
        n = rng.integers(len(sections))
        found = score(wrong_limb(attempt, within(attempt, sections[n]), limb, donor), lesson).sections[n]
        note("share: wrong limb named, in its section", LIMBS[limb] in found.wrong_limbs)
        note("share: another limb named there too", bool(set(found.wrong_limbs) - {LIMBS[limb]}))
    for n in rng.choice(len(sections), 2, replace=False):
        rows = within(attempt, sections[n])
        stood = np.where(np.isin(everything, rows), rows[0], everything)
        for how, order in (("cut out", np.delete(everything, rows)), ("stood through", stood)):
            note(
                f"share: section {how} named, alone",
                score(frames(attempt, order), lesson).missing == [sections[n].name],
            )
        one, other = (sections[m] for m in sorted(rng.choice(len(sections), 2, replace=False)))
        a, b = within(attempt, one), within(attempt, other)
        order = np.r_[everything[: a[0]], b, everything[a[-1] + 1 : b[0]], a, everything[b[-1] + 1 :]]
        found = score(frames(attempt, order), lesson).out_of_order
        note("share: both swapped sections named", {one.name, other.name} <= set(found))


def live_speed(teacher):
    lesson, noise = as_reference(teacher), np.random.default_rng(0).normal(0, 0.04, teacher.positions.shape)
    attempt, play = Motion(teacher.times + 0.1, teacher.positions + noise), Play(0, 0, lesson.duration)
    rest = np.zeros((22, 4)), np.ones(22), np.zeros(22, bool), np.zeros(2, bool)
    for fps in (15, 30, 60):
        take, live = at_rate(attempt, fps), LiveScorer(lesson)
        poses = [Pose(at, joints, *rest) for at, joints in zip(take.times.tolist(), take.positions, strict=True)]
        live.play, began = play, time.process_time()
        scores = sum(live.step(pose) is not None for pose in poses)
        spent = 1000 * (time.process_time() - began)
        print(f"live at {fps} fps: {spent / len(poses):.3f} ms a frame, {spent / scores:.2f} ms for each score")


def main():
    arguments = command_line(__doc__, split=("test", "train"))
    rng, notes = np.random.default_rng(0), defaultdict(lambda: defaultdict(list))
    named = list(takes(arguments.data, f"aistpp/{arguments.split}"))
    basic, advanced = ([motion for name, motion in named if kind in name] for kind in ("sBM", "sFM"))
    basic, advanced = basic[:: len(basic) // 44], advanced[:: len(advanced) // 34]
    films = {
        "3D": lambda take: elsewhere(take, rng),
        "lifted": lambda take: lifted(take, rng, yaw=rng.uniform(-30, 30)),
    }
    for number, teacher in enumerate(advanced + basic):
        lesson = as_reference(teacher)
        for kind, film in films.items():
            attempt = film(teacher)

            def note(name, value, kind=kind):
                notes[name][kind].append(value)

            fairness(teacher, lesson, attempt, film, rng, note)
            if number < len(advanced):
                faults(lesson, attempt, advanced[(number + len(advanced) // 2) % len(advanced)], rng, note)
    for name, kinds in sorted(notes.items()):
        print(name.ljust(46), end="")
        for kind, values in kinds.items():
            spread = "least {:.0f}, median {:.0f}, 95% {:.0f}, most {:.0f}".format(
                *np.percentile(np.array(values, float), [0, 50, 95, 100], method="nearest")
            )
            print(
                f"  {kind}: {f'{np.mean(values):.1%}' if name.startswith('share') else spread} of {len(values)}", end=""
            )
        print()
    live_speed(max(advanced, key=len))


if __name__ == "__main__":
    main()
