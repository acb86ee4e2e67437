"""Making a gesture out of a few examples, and saying what may go wrong with it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from vr_bridge.body.arrays import Floats
from vr_bridge.body.motion import Motion
from vr_bridge.body.stream import Gesture
from vr_bridge.errors import BridgeError
from vr_bridge.formats.gesture import everyday
from vr_bridge.formats.taught import LONGEST, MOST_EXAMPLES, SHORTEST, Taught
from vr_bridge.mannequin.choreography import Choreography
from vr_bridge.recognize.features import PLACE, RATE, describe, ticks_of
from vr_bridge.recognize.matching import STANDING, UNUSUAL, MovementMatcher, PoseMatcher, pose_distance, signature
from vr_bridge.recognize.recognizer import recognize

_TOLERANCES = (0.55, 0.75)  # a movement gets as much room as it can have while staying clear of dance
_CLEARANCE = 0.82
_POSE_TOLERANCE = 0.16  # m
_STEADY = 0.07  # m; a pose is held while no joint strays further than this from its mean
_HELD_TICKS = round(0.8 * RATE)
_SLIGHT = 0.3  # a signature that changes by less than this is noise

Example = tuple[str, Motion]  # what to call it in a message, and the take


def teach(name: str, examples: Sequence[Example], held: bool | None = None, how: str = "") -> Taught:
    """With `held` None, it is a held pose if every example holds one, and a movement otherwise."""
    if not 0 < len(examples) <= MOST_EXAMPLES:
        raise BridgeError(
            f"A gesture takes up to {MOST_EXAMPLES} examples, not {len(examples)}. Three to five will do."
        )
    takes = [(label, ticks_of(motion)) for label, motion in examples]
    for label, ticks in takes:
        if not len(ticks):
            raise BridgeError(f"The dancer is never seen in {label}.")
    poses = [_held_pose(ticks, asked=bool(held)) for _, ticks in takes]
    if held or (held is None and all(pose is not None for pose in poses)):
        for (label, _), pose in zip(takes, poses, strict=True):
            if pose is None:
                raise BridgeError(f"No pose but plain standing is held in {label}. Hold it still for a second.")
        return Taught(name, True, tuple(pose for pose in poses if pose is not None), _POSE_TOLERANCE, how)
    gesture = Taught(name, False, tuple(_movement(label, ticks) for label, ticks in takes), _TOLERANCES[0], how)
    matcher = MovementMatcher([gesture])
    nearest = min(matcher.advance(features).min() for features in describe(_ordinary_dance()))
    return replace(gesture, tolerance=float(np.clip(_CLEARANCE * nearest, *_TOLERANCES)))


def _held_pose(ticks: Floats, asked: bool) -> Floats | None:
    """[1, 12, 4]: the steady pose that is least like standing. Unless `asked` for, it must be what the take is about."""
    places = describe(ticks)[..., PLACE]
    windows = np.lib.stride_tricks.sliding_window_view(places, min(_HELD_TICKS, len(places)), 0)
    means = windows.mean(-1)
    unsteady = np.median(pose_distance(np.moveaxis(windows, -1, 0), means), 0).max(1)
    unusual = pose_distance(means, STANDING).max(1)
    merit = np.where(unsteady < _STEADY * (1 if asked else 0.5), unusual - 4 * unsteady, -1)
    best = int(merit.argmax())
    if merit[best] <= 0 or unusual[best] < UNUSUAL:
        return None
    # Between standing and a held pose she goes straight there and back. A movement that merely pauses goes elsewhere.
    travel = pose_distance(places[3::3], places[:-3:3]).max(1)
    if not asked and travel[travel > _STEADY].sum() > 4 * unusual[best]:
        return None
    pose: Floats = np.median(ticks[best : best + windows.shape[-1]], 0, keepdims=True)
    return pose


def _movement(label: str, ticks: Floats) -> Floats:
    """The example without the waiting on either side of it."""
    path = signature(describe(ticks)).reshape(len(ticks), -1)
    from_first, from_last = (np.linalg.norm(path - np.median(end, 0), axis=1) for end in (path[:3], path[-3:]))
    if from_first.max() < 2 * _SLIGHT:
        raise BridgeError(f"Hardly anything moves in {label}. For a held pose, add --held.")
    start = np.flatnonzero(from_first > max(0.2 * from_first.max(), _SLIGHT))[0]
    stop = np.flatnonzero(from_last >= min(max(0.2 * from_last.max(), _SLIGHT), from_last.max()))[-1]
    example = ticks[max(start - 1, 0) : stop + 1]
    if not SHORTEST <= len(example) <= LONGEST:
        raise BridgeError(
            f"The movement in {label} lasts {len(example) / RATE:.1f} s. An example is the gesture made once, "
            f"in {SHORTEST / RATE:.1f} to {LONGEST / RATE:.0f} s."
        )
    return example


def review(gesture: Taught, examples: Sequence[Example], others: Sequence[Taught]) -> list[str]:
    """Warnings, as sentences: examples that disagree, gestures that it resembles, and fires in ordinary dance."""
    warnings = []
    if len(examples) < 3:
        warnings.append("With fewer than three examples it will often be missed.")
    for index, (label, _) in enumerate(examples) if len(examples) > 2 else ():
        rest = gesture.examples[:index] + gesture.examples[index + 1 :]
        if not _fires(replace(gesture, examples=rest), gesture.examples[index]):
            warnings.append(f"The gesture in {label} is unlike the other examples.")
    others = [other for other in others if other.name != gesture.name]
    fired = Counter(name for _, motion in examples for name in {event.name for event in recognize(motion, others)})
    for name, count in fired.most_common():
        if 3 * count >= len(examples):
            warnings.append(f"It resembles {name}, which fires for {count} of the {len(examples)} examples.")
    for other in others:
        if 3 * fired[other.name] < len(examples) and all(_fires(gesture, example) for example in other.examples):
            warnings.append(f"It resembles {other.name}, whose examples would all fire it.")
    if count := _fires(gesture, _ordinary_dance()):
        minutes = len(_ordinary_dance()) / RATE / 60
        warnings.append(
            f"It would fire during ordinary dance: {count} in a trial of {minutes:.0f} minutes. "
            "Choose something larger or more unusual, or bind it only where nobody dances."
        )
    return warnings


def _fires(gesture: Taught, ticks: Floats) -> int:
    """How often, when the last tick is held for a second."""
    matcher = PoseMatcher(gesture) if gesture.held else MovementMatcher([gesture])
    features = describe(np.concatenate([ticks, ticks[-1:].repeat(round(RATE), 0)]))
    return sum(isinstance(event, Gesture) for tick in features for event in matcher.step(0.0, tick))


@cache
def _ordinary_dance() -> Floats:
    """Generated, because no recorded dance comes with the package."""
    rng = np.random.default_rng(0)
    steps = [style.name for style in everyday()["dance"].styles] * 6
    return np.concatenate([ticks_of(Choreography(rng).add("dance", step).take(RATE).motion) for step in steps])
