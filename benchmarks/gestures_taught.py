"""Taught gestures, on ten actions of UTD-MHAD that are no built-in gesture.

python benchmarks/gestures_taught.py DATA

Each person made each action four times. So "same person" teaches three of her takes and tests the fourth, and "other
people" teaches five examples, her four and one of the next person's, and tests the remaining six people.
"""

import time
from pathlib import Path

import numpy as np
from gesture_trials import Clip, read_clips
from parts import command_line

from vr_bridge.body.stream import Gesture
from vr_bridge.formats.taught import Taught
from vr_bridge.learn.teach import teach
from vr_bridge.recognize.features import RATE, describe, ticks_of
from vr_bridge.recognize.matching import MovementMatcher
from vr_bridge.recognize.recognizer import recognize
from vr_bridge.train.datasets import takes

ACTIONS = (
    *("arm_cross", "arm_curl", "baseball_swing", "basketball_shoot", "bowling"),
    *("boxing", "draw_circle_cw", "draw_x", "push", "tennis_serve"),
)


def teach_all(examples: list[Clip]) -> list[Taught]:
    return [teach(name, [(name, c.motion) for c in examples if c.label == name], held=False) for name in ACTIONS]


def are_right(taught: list[Taught], clips: list[Clip]) -> list[bool]:
    """Its gesture fires, and no other taught gesture does."""
    return [{event.name for event in recognize(clip.motion, taught)} & set(ACTIONS) == {clip.label} for clip in clips]


def main(data: Path) -> None:
    clips = [clip for clip in read_clips(data, "utd-mhad") if clip.label in ACTIONS]
    people = sorted({clip.subject for clip in clips})
    dances = [describe(ticks_of(motion)) for _, motion in takes(data, "aistpp/test")]
    minutes = sum(map(len, dances)) / RATE / 60
    same, others, fires, costs = [], [], [], []
    for person, neighbour in zip(people, people[1:] + people[:1], strict=True):
        hers, theirs = (
            [[c for c in clips if (c.subject, c.label) == (who, name)] for name in ACTIONS]
            for who in (person, neighbour)
        )
        for take in (0, -1):
            tested = [each[take] for each in hers]
            same += are_right(teach_all([c for each in hers for c in each if c is not each[take]]), tested)
        taught = teach_all([clip for each in hers for clip in each] + [each[0] for each in theirs])
        others += are_right(taught, [clip for clip in clips if clip.subject not in (person, neighbour)])
        matcher, start, count = MovementMatcher(taught), time.process_time(), 0
        for dance in dances:
            events = [event for features in dance for event in matcher.step(0, features)] + matcher.finish(0)
            count += sum(isinstance(event, Gesture) for event in events)
        fires.append(count / minutes)
        costs.append(1000 * (time.process_time() - start) / (minutes * 60 * 30))
    print(f"Same person, from three examples: {np.mean(same):.1%} of {len(same)}")
    print(f"Other people, from five examples: {np.mean(others):.1%} of {len(others)}")
    print(f"False fires a minute of dance, all ten taught: mean {np.mean(fires):.3f}, worst teacher {max(fires):.3f}")
    print(f"Ten taught movements add {np.mean(costs):.3f} ms a frame at 30 fps")


if __name__ == "__main__":
    main(command_line(__doc__).data)
