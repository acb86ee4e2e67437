"""A lesson, and the `.lesson` file in which it is kept and shared: a joints file with a plan and music added."""

import math
import re
from dataclasses import dataclass, replace
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import Joint
from vr_bridge.errors import BridgeError
from vr_bridge.formats.joints import joints_arrays, read_joints
from vr_bridge.formats.npz import check_version, numbers, read_arrays, write_arrays

VERSION = 1
SUFFIX = ".lesson"
SHIPPED = Path(str(files("vr_bridge.scenes"))) / "lessons"
MUSIC_TYPE = "audio/mpeg"
RATE = 30  # frames a second
SHORTEST, LONGEST = 1.0, 3600.0  # s
SLOWEST, FASTEST = 30.0, 300.0  # counts a minute
SHORTEST_SECTION = 0.5  # s
LONGEST_NAME, MOST_SECTIONS, MOST_MARKS = 80, 2000, 1000
_LARGEST_PLAN = 1 << 20  # bytes
# Python calls these unprintable, but Persian needs the joiners, and French, Japanese and macOS's file names the spaces.
_SPACING = re.compile(r"[\xa0\u2000-\u200a\u200c\u200d\u202f\u3000]")


class Section(msgspec.Struct, frozen=True):
    name: str
    start: float
    end: float


class Mark(msgspec.Struct, frozen=True):
    """What an instructor would give, from 0 to 100, for an attempt whose `unmarked` score was this."""

    unmarked: float
    mark: float


@dataclass(frozen=True, eq=False)
class Lesson:
    """Times are seconds from the first frame, which is also the start of the music.

    Making one checks it, so `dataclasses.replace` revises a lesson, or raises `BridgeError`.
    """

    title: str
    motion: Motion  # the standard figure with rotations, at RATE from time 0; she starts at the origin, facing +Z
    tempo: float  # counts a minute
    first_beat: float  # when count 1 of the first eight falls
    sections: tuple[Section, ...]  # in order; what lies between two of them is not scored
    key_poses: tuple[float, ...] = ()
    mirrored: bool = False  # the teacher faces the dancer, who follows as in a mirror: right arm for left
    music: bytes = b""  # MP3
    marks: tuple[Mark, ...] = ()

    def __post_init__(self) -> None:
        check_name("A lesson's title", self.title)
        check_duration(self.duration)
        check_tempo(self.tempo)
        if not all(0 <= time <= self.duration for time in (self.first_beat, *self.key_poses)):
            raise BridgeError(f"The first beat and the key poses must lie in the lesson's {self.duration:.2f} s.")
        if not 0 < len(self.sections) <= MOST_SECTIONS:
            raise BridgeError(f"A lesson has 1 to {MOST_SECTIONS} sections, not {len(self.sections)}.")
        for section in self.sections:
            check_name("A section's name", section.name)
            if not 0 <= section.start <= section.end - SHORTEST_SECTION <= self.duration - SHORTEST_SECTION + 0.05:
                raise BridgeError(
                    f"Section {section.name!r} runs from {section.start:g} to {section.end:g} s. A section lasts at "
                    f"least {SHORTEST_SECTION:g} s, and lies in the lesson's {self.duration:.2f} s."
                )
        for one, other in pairwise(self.sections):
            if other.start < one.end - 1e-3:
                raise BridgeError(f"Section {other.name!r} starts before {one.name!r} ends.")
        if len(self.marks) > MOST_MARKS or not all(0 <= m.mark <= 100 and 0 <= m.unmarked <= 100 for m in self.marks):
            raise BridgeError(f"A mark is from 0 to 100, and a lesson keeps up to {MOST_MARKS}.")

    @property
    def duration(self) -> float:
        return float(self.motion.times[-1])

    @property
    def beat(self) -> float:
        """Seconds from one count to the next."""
        return 60 / self.tempo

    def beat_at(self, time: float) -> int:
        """The beat that has last fallen. The first is 0, so dancers call it `beat % 8 + 1`."""
        return math.floor((time - self.first_beat) / self.beat + 1e-6)


class _Plan(msgspec.Struct):
    title: str
    tempo: float
    first_beat: float
    sections: tuple[Section, ...]
    key_poses: tuple[float, ...]
    mirrored: bool
    marks: tuple[Mark, ...]


def check_duration(seconds: float) -> None:
    if not SHORTEST <= seconds <= LONGEST:
        raise BridgeError(f"A routine lasts from a second to an hour, and this one lasts {seconds:.1f} s.")


def check_tempo(tempo: float) -> None:
    if not SLOWEST <= tempo <= FASTEST:
        raise BridgeError(f"A tempo is {SLOWEST:g} to {FASTEST:g} counts a minute, not {tempo:g}.")


def check_name(what: str, name: str) -> None:
    if not (name.strip() and len(name) <= LONGEST_NAME and _SPACING.sub("", name).isprintable()):
        raise BridgeError(f"{what} is 1 to {LONGEST_NAME} printable characters, not {name[:100]!r}.")


def shipped_lessons() -> dict[str, Path]:
    """The files of the lessons that come with vr-bridge, by name."""
    return {path.stem: path for path in sorted(SHIPPED.glob(f"*{SUFFIX}"))}


def read_lesson(path: Path) -> Lesson:
    plan, motion, music = read_plan(path), read_joints(path), read_arrays(path, ("music",)).get("music")
    if music is None:
        raise BridgeError(f"{path} is damaged: it has no `music` array.")
    if motion.rotations is None or not (np.isfinite(motion.rotations).all() and np.isfinite(motion.positions).all()):
        raise BridgeError(f"{path} is damaged: The teacher's motion has gaps.")
    return replace(plan, motion=motion, music=music.tobytes())


def read_plan(path: Path) -> Lesson:
    """For listing lessons: one with no music, whose teacher is never seen. Those are nearly all of the file."""
    arrays = read_arrays(path, ("lesson_version", "plan", "times"))
    if not {"lesson_version", "plan"} <= arrays.keys():
        raise BridgeError(f"{path} is not a lesson. 'vr-bridge lessons make' writes one.")
    check_version(path, arrays, "lesson_version", VERSION, "lesson")
    times = numbers(path, arrays, "times", None)
    try:
        if not (len(times) and np.allclose(times, np.arange(len(times)) / RATE, 0, 1e-3)):
            raise BridgeError(f"The teacher's motion is not at {RATE} frames a second from time 0.")
        if arrays["plan"].nbytes > _LARGEST_PLAN:
            raise BridgeError("Its plan is larger than 1 MiB.")
        plan = msgspec.json.decode(arrays["plan"].tobytes(), type=_Plan)
        unseen = Motion(times, np.broadcast_to(np.nan, (len(times), len(Joint), 3)))
        return Lesson(motion=unseen, **msgspec.structs.asdict(plan))
    except (BridgeError, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BridgeError(f"{path} is damaged: {error}") from error


def write_lesson(path: Path, lesson: Lesson) -> None:
    plan = msgspec.json.encode(
        _Plan(**{name: getattr(lesson, name) for name in _Plan.__struct_fields__}), enc_hook=float
    )
    packed = {"plan": np.frombuffer(plan, np.uint8), "music": np.frombuffer(lesson.music, np.uint8)}
    write_arrays(path, {**joints_arrays(lesson.motion), "lesson_version": VERSION, **packed}, compressed=False)
