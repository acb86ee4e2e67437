"""The files that the rows of scale.py work on. Each is made when it is first wanted."""

import json
import os
import shutil
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import av
import msgspec
import numpy as np
from lifting_trials import Trials, shoot
from repair_trials import damage

from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import standardize
from vr_bridge.body.skeleton import Joint
from vr_bridge.coach.grading import write_grader
from vr_bridge.coach.moves import write_moves
from vr_bridge.coach.scoring import score
from vr_bridge.coach.terms import Play
from vr_bridge.edit.compose import compose
from vr_bridge.formats.lesson import read_lesson, write_lesson
from vr_bridge.formats.motion import read_motion, write_motion
from vr_bridge.formats.taught import read_taught, write_taught
from vr_bridge.learn.examples import read_examples
from vr_bridge.learn.grader import train_grader
from vr_bridge.learn.lessons import make_lesson
from vr_bridge.learn.moves import train_moves
from vr_bridge.learn.teach import teach
from vr_bridge.store.attempts import Attempt, add_attempt
from vr_bridge.store.gestures import keep_taught
from vr_bridge.store.lessons import add_lesson, keep_edition, lessons_folder, revision_of
from vr_bridge.store.models import grader_path, moves_path
from vr_bridge.store.pairing import Devices
from vr_bridge.store.people import Person, keep_person
from vr_bridge.store.takes import add_to_take, begin_take, pack_motion, take_path
from vr_bridge.train.datasets import takes

VIDEO, TAKE, CLIP = 15, 180, 18  # s
CLIPS, EXAMPLES = 10, 32
DANCERS, ATTEMPTS, LESSONS, TAUGHT, DEVICES = 30, 300, 10, 4, 30
ATTEMPT, DANCER = f"{0:016x}", Person("dancer0")  # the first of each
_EPOCH = 1_750_000_000
_COCO = "Head Neck RightUpperArm RightLowerArm RightHand LeftUpperArm LeftLowerArm LeftHand"
_COCO += " RightUpperLeg RightLowerLeg RightFoot LeftUpperLeg LeftLowerLeg LeftFoot"


@dataclass(frozen=True)
class Inputs:
    """Those that are `times` the usual size."""

    data: Path
    cache: Path
    times: int

    def __getitem__(self, name: str) -> Path:
        if not (path := self.cache / f"{self.times}x" / name).exists():
            draft = path.with_name(f"draft-{name}")
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.rmtree(draft, ignore_errors=True)
            MAKERS[name](self, draft)
            draft.rename(path)
        return path

    @property
    def usual(self) -> "Inputs":
        return replace(self, times=1)

    def dance(self, seconds: float) -> Motion:
        return _free_dance(self.data)[: round(30 * seconds * self.times)]


@cache
def _free_dance(data: Path) -> Motion:
    """Over half an hour by the AIST++ test dancers, with every column that `process` writes."""
    whole = standardize(compose([take for name, take in takes(data, "aistpp/test") if "_sFM_" in name] * 2).motion)
    sure = np.random.default_rng(0).uniform(0.5, 1, whole.positions.shape[:2])
    return replace(whole, confidence=sure, inferred=sure < 0.51, contacts=sure[:, :2] > 0.7)


def _video(inputs: Inputs, path: Path) -> None:
    """A long one repeats the short one's packets, as drawing a frame takes longer than following it."""
    if inputs.times == 1:
        shoot(path, next(Trials(inputs.data).dances())[1][: 30 * VIDEO], 0, (3, 4))
        return
    with av.open(str(path), "w") as long:
        for turn in range(inputs.times):
            with av.open(str(inputs.usual["dance.mp4"])) as short:
                stream = long.streams[0] if turn else long.add_stream_from_template(short.streams[0])
                for packet in filter(lambda packet: packet.size, short.demux()):
                    packet.pts = packet.dts = packet.pts + round(turn * VIDEO / packet.time_base)
                    packet.stream = stream
                    long.mux(packet)


def _openpose(inputs: Inputs, path: Path) -> None:
    joints = inputs.dance(VIDEO).positions[:, [Joint[name] for name in _COCO.split()]]
    pixels = Camera(Lens((1280, 720))).project(joints - joints[:, 1:2] * (1, 0, 1))[..., :2]
    points = np.pad(np.dstack([pixels, np.full(pixels.shape[:2], 0.9)]), ((0, 0), (0, 4), (0, 0))).round(2)
    path.write_text(json.dumps([{"people": [{"pose_keypoints_2d": frame.ravel().tolist()}]} for frame in points]))


def _attempt(inputs: Inputs, path: Path) -> None:
    """She is a little late, and shakes."""
    take = inputs.dance(TAKE)
    noise = np.random.default_rng(0).normal(0, 0.02, take.positions.shape)
    write_motion(path, replace(take, times=take.times + 0.1, positions=take.positions + noise))


def _clips(inputs: Inputs, folder: Path) -> None:
    dance = inputs.dance(CLIPS * CLIP)
    for number in range(CLIPS * inputs.times):
        write_motion(folder / f"{number:03}.npz", dance[30 * CLIP * number :][: 30 * CLIP])


def _examples(inputs: Inputs, folder: Path) -> None:
    """Two exercises of UI-PRMD, done rightly and wrongly, by eight people."""
    labels = defaultdict(list)
    for exercise in ("deep_squat", "side_lunge"):
        for member, motion in takes(inputs.data, f"ui-prmd/{exercise}"):
            labels[f"{exercise} {Path(member).parent.name}"].append((Path(member).stem, motion))
    for label, clips in labels.items():
        for name, motion in clips[:: 10 // inputs.times]:
            write_motion(folder / label / f"{name}.npz", motion)


def _bowling(inputs: Inputs, folder: Path) -> None:
    clips = (motion for member, motion in takes(inputs.data, "utd-mhad") if "bowling" in member)
    for number, motion in zip(range(5), clips, strict=False):
        write_motion(folder / f"{number}.npz", motion)


def _gesture(inputs: Inputs, path: Path) -> None:
    write_taught(path, teach("bowl", [("", read_motion(each)) for each in sorted(inputs.usual["bowling"].iterdir())]))


def _labelled(inputs: Inputs) -> list:
    return read_examples(inputs.usual["examples"], read_motion, print)


def _home(inputs: Inputs, folder: Path) -> None:
    """A studio's data. The lesson `routine` and the first attempt grow in length, and all else in number."""
    os.environ["VR_BRIDGE_HOME"] = str(folder)
    people = [Person(f"dancer{number}") for number in range(DANCERS)]
    for person in people:
        keep_person(person)

    def file(title: str, sized: Inputs, numbers: range) -> None:
        lesson, take = replace(read_lesson(sized["routine.lesson"]), title=title), read_motion(sized["attempt.npz"])
        keep_edition(revision := revision_of(lesson), lesson)
        name, found = add_lesson(lesson), score(take, lesson, plays := (Play(0, 0, lesson.duration),))
        scores = {key: getattr(found, key) for key in ("score", "unmarked", "shape", "timing", "late_ms")}
        first = Attempt(f"{numbers[0]:016x}", lesson=name, revision=revision, plays=plays, **scores)
        first = msgspec.structs.replace(first, ending="finished", stage="done", duration=lesson.duration)
        begin_take(first.id)
        add_to_take(first.id, pack_motion(take))
        for number in numbers:  # each dancer dances three times a day
            own = {"id": f"{number:016x}", "date": _EPOCH + 960 * number, "person": people[number % DANCERS].id}
            if number != numbers[0]:
                take_path(own["id"]).hardlink_to(take_path(first.id))
            add_attempt(msgspec.structs.replace(first, **own, label="good" * (number % 10 == 1)), found)

    file("Routine", inputs, range(1))
    file("Class", inputs.usual, range(1, ATTEMPTS * inputs.times))
    for number in range(2, LESSONS * inputs.times):
        (lessons_folder() / f"class-{number}.lesson").hardlink_to(lessons_folder() / "class.lesson")
    gesture, devices = read_taught(inputs.usual["bowl.gesture"]), Devices()
    for number in range(TAUGHT * inputs.times):
        keep_taught(replace(gesture, name=f"bowl{number}"))
    for number in range(DEVICES * inputs.times):
        devices.admit(f"Headset {number}", "dancer")
    grader_path("squat").parent.mkdir()
    grader_path("squat").hardlink_to(inputs.usual["grader.npz"])
    moves_path().hardlink_to(inputs.usual["moves.npz"])


MAKERS = {
    "dance.mp4": _video,
    "openpose.json": _openpose,
    **{
        f"take{suffix}": lambda inputs, path: write_motion(path, inputs.dance(TAKE))
        for suffix in (".npz", ".bvh", ".glb", ".csv")
    },
    "bare.npz": lambda inputs, path: write_motion(path, Motion((take := inputs.dance(TAKE)).times, take.positions)),
    "gaps.npz": lambda inputs, path: write_motion(path, damage(inputs.dance(TAKE), "limb", 0)),
    "attempt.npz": _attempt,
    "routine.lesson": lambda inputs, path: write_lesson(path, make_lesson(inputs["take.npz"], "Routine")),
    "music.mp3": lambda inputs, path: path.write_bytes(read_lesson(inputs["routine.lesson"]).music),
    "clips": _clips,
    "examples": _examples,
    "bowling": _bowling,
    "bowl.gesture": _gesture,
    "grader.npz": lambda inputs, path: write_grader(path, train_grader(_labelled(inputs))[0]),
    "moves.npz": lambda inputs, path: write_moves(path, train_moves(_labelled(inputs))[0]),
    "home": _home,
}
