"""The built-in gestures: real people, mid-dance, false fires, delay, cost, and mannequin video.

python benchmarks/gestures.py DATA [PART ...] [--subjects odd|even]
"""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from gesture_trials import SETS, Clip, at_rate, lifted, poses_of, read_clips
from parts import command_line

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import length
from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.frame import Frame
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import standardize
from vr_bridge.body.skeleton import LIMBS
from vr_bridge.body.stream import Gesture
from vr_bridge.formats.gesture import built_in
from vr_bridge.mannequin.choreography import Choreography, Cue, Take, perform
from vr_bridge.recognize.recognizer import Recognizer, recognize
from vr_bridge.train.datasets import takes
from vr_bridge.train.gestures.scenes import BODY_GESTURES, FPS, Recordings, dance_around, dance_under

Trial = tuple[str, list[Gesture]]  # what was made, and what fired
HELD = [name for name, movement in built_in().items() if movement.held]
ARM_GESTURES = [name for name in built_in() if name not in (*BODY_GESTURES, *HELD)]


def is_right(name: str, events: list[Gesture]) -> bool:
    """Its gesture fires, and no other movement does."""
    fired = {event.name for event in events}
    return name in fired and fired <= {name, *HELD}


def tabulate(title: str, trials: Iterable[Trial], mistakes: bool = True) -> None:
    results: dict[str, list[bool]] = {}
    wrong: Counter[str] = Counter()
    twice = 0
    for name, events in trials:
        fired = [event.name for event in events]
        results.setdefault(name, []).append(is_right(name, events))
        twice += fired.count(name) > 1
        wrong[f"{name} as {'+'.join(sorted(set(fired))) or 'nothing'}"] += not is_right(name, events)
    shares = {name: np.mean(each) for name, each in sorted(results.items())}
    clips = [right for each in results.values() for right in each]
    print(f"{title}: {np.mean([*shares.values()]):.1%} by gesture, {np.mean(clips):.1%} of {len(clips)} clips")
    print("   ", ", ".join(f"{name} {share:.0%}" for name, share in shares.items()), f"; {twice} fired twice")
    if mistakes:
        print("   ", ", ".join(f"{mistake} {count}" for mistake, count in (+wrong).most_common()))


def count_firing(title: str, clips: list[Clip], see: Callable[[Motion], Motion]) -> None:
    fired = [(clip.label, {event.name for event in recognize(see(clip.motion))}) for clip in clips]
    common = Counter(f"{label} as {name}" for label, names in fired for name in names).most_common(8)
    print(f"{title}: {np.mean([bool(names) for _, names in fired]):.1%} of {len(clips)} fire something")
    print("   ", ", ".join(f"{mistake} {count}" for mistake, count in common))


def joints(clips: list[Clip], data: Path) -> None:
    found = [(clip, recognize(clip.motion)) for clip in clips if clip.gesture]
    tabulate("From 3D joints", ((str(clip.gesture), events) for clip, events in found))
    count_firing("Throws, punches and swings", [clip for clip in clips if clip.sport], lambda motion: motion)
    count_firing("All other actions", [clip for clip in clips if not (clip.sport or clip.gesture)], lambda m: m)
    delays = [events[0].time - _end_of(clip.motion) for clip, events in found if is_right(str(clip.gesture), events)]
    print(f"Delay after the movement's end: median {1000 * np.median(delays):.0f} ms")


def _end_of(motion: Motion) -> float:
    """When nine tenths of the limbs' travel is done, which leaves out the settling at the end of a clip."""
    even = at_rate(motion, 7.5)
    travel = np.cumsum(np.linalg.norm(length(np.diff(even.positions[:, LIMBS], axis=0))[..., 0], axis=1))
    return float(motion.times[0] + np.interp(0.9 * travel[-1], travel, even.times[1:]))


def lift(clips: list[Clip], data: Path) -> None:
    rng = np.random.default_rng(0)
    tabulate("Lifted", ((clip.gesture, recognize(lifted(clip.motion, rng))) for clip in clips if clip.gesture))
    count_firing("Lifted throws, punches and swings", [c for c in clips if c.sport], lambda m: lifted(m, rng))


def conditions(clips: list[Clip], data: Path) -> None:
    """Every third clip, lifted."""
    some = [clip for clip in clips if clip.gesture][::3]
    for title, fps, yaws, crop in (
        ("30 fps, facing", 30, [0], ""),
        ("15 fps", 15, [0], ""),
        ("60 fps", 60, [0], ""),
        ("45 degrees off", 30, [-45, 45], ""),
        ("feet out of the picture", 30, [0], "feet"),
        ("raised wrists out of the picture", 30, [0], "wrists"),
    ):
        rng = np.random.default_rng(0)
        trials = ((str(c.gesture), recognize(lifted(c.motion, rng, fps, rng.choice(yaws), crop))) for c in some)
        tabulate(title, trials, mistakes=False)


def mid_dance(clips: list[Clip], data: Path) -> None:
    """Real arms on a test dancer's body, or a real whole-body gesture between two stretches of her dance.

    Only what fires from the gesture's start to half a second after its end is judged.
    """
    rng, dancers, trials = np.random.default_rng(0), Recordings.sort(takes(data, "aistpp/test")), []
    dancers.reversible = False
    for clip in clips:
        if not clip.gesture or not len(motion := standardize(at_rate(clip.motion, FPS))):
            continue
        motion = motion[np.clip(np.arange(-FPS // 3, len(motion) + FPS // 3), 0, len(motion) - 1)]  # room to blend
        motion = Motion(np.arange(len(motion)) / FPS, motion.positions, motion.rotations)
        end = motion.times[-1]
        take = Take(motion, (Cue(clip.gesture, "both", 0, 0, end, end, end),))
        take = (
            dance_around(take, dancers, rng)
            if clip.gesture in BODY_GESTURES
            else dance_under(take, dancers, rng, "both")
        )
        events = [event for event in recognize(take.motion) if take.cues[0].start < event.time < take.cues[0].end + 0.5]
        trials.append((clip.gesture, events))
    tabulate("Mid-dance", trials)


def dance(clips: list[Clip], data: Path) -> None:
    _false_fires("AIST++ test dancers", [motion for _, motion in takes(data, "aistpp/test")])


def lifted_dance(clips: list[Clip], data: Path) -> None:
    rng = np.random.default_rng(0)
    _false_fires("AIST++ test dancers, lifted", [lifted(motion, rng) for _, motion in takes(data, "aistpp/test")])


def _false_fires(title: str, dances: list[Motion]) -> None:
    minutes = sum(motion.times[-1] - motion.times[0] for motion in dances) / 60
    fired = Counter(event.name for motion in dances for event in recognize(motion))
    arms = sum(fired[name] for name in ARM_GESTURES)
    held = sum(fired[name] for name in HELD)
    print(f"{title}, {minutes:.1f} min: {arms / minutes:.3f} arm movements a minute; {held} held poses")
    print("   ", dict(fired.most_common()))


def cost(clips: list[Clip], data: Path) -> None:
    for fps in (15, 30, 60):
        for title, name, style in (("dancing", "dance", "twist"), ("still", "idle", "standing")):
            choreography = Choreography()
            for _ in range(20):
                choreography.add(name, style)
            poses, recognizer = poses_of(choreography.take(fps).motion), Recognizer()
            start = time.process_time()
            for pose in poses:
                recognizer.step(pose)
            print(f"Cost at {fps} fps, {title}: {1000 * (time.process_time() - start) / len(poses):.3f} ms a frame")


def video(clips: list[Clip], data: Path) -> None:
    """The gestures that have no real examples, in random styles, through the real detector, up to 45 degrees off."""
    from vr_bridge.mannequin.look import Look
    from vr_bridge.mannequin.studio import Studio
    from vr_bridge.pipeline.pipeline import Pipeline

    rng, trials, delays = np.random.default_rng(0), [], []
    for name in ("jump", "spin", *HELD):
        for seed in range(15):
            take = perform(name, rng)
            position = rot.about("y", np.radians(rng.uniform(-45, 45))) @ (0, 1.1, 3.3)
            studio = Studio(Camera.looking_at(Lens((640, 480)), position, np.array([0, 1.1, 0])), seed)
            with Pipeline() as pipeline:
                pictures = studio.film([take.motion], [Look.random(seed, headset=seed % 3 == 0)])
                results = [*(pipeline.step(Frame.from_bgr(picture, t)) for t, picture in pictures), pipeline.finish()]
            events = [event for result in results for dancer in result.dancers for event in dancer.gestures]
            trials.append((name, events))
            delays += [event.time - take.cues[0].end for event in events if event.name == name and name not in HELD]
    tabulate("Mannequin video (no real people)", trials)
    print(f"    jump and spin come a median {1000 * np.median(delays):.0f} ms after their end")


def delay(clips: list[Clip], data: Path) -> None:
    """On generated takes the end of the gesture itself is known, before the limbs go back to rest."""
    rng, delays = np.random.default_rng(0), {}
    for name in (*ARM_GESTURES, *BODY_GESTURES):
        generated = [perform(name, rng) for _ in range(20)]
        delays[name] = [e.time - t.cues[0].end for t in generated for e in recognize(t.motion) if e.name == name]
    print(f"Delay on generated takes: median {1000 * np.median(np.concatenate([*delays.values()])):.0f} ms")
    print("   ", ", ".join(f"{name} {1000 * np.median(each):.0f}" for name, each in delays.items()))


PARTS = {part.__name__: part for part in (joints, mid_dance, dance, delay, cost, lift, conditions, lifted_dance, video)}

if __name__ == "__main__":
    given = command_line(__doc__, PARTS, subjects=("all", "odd", "even"))
    remainders = {"odd": [1], "even": [0], "all": [0, 1]}[given.subjects]
    chosen = [clip for clip in read_clips(given.data, *SETS) if clip.subject % 2 in remainders]
    for part in given.parts:
        PARTS[part](chosen, given.data)
