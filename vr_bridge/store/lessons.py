"""The lessons on offer, and the editions of them that attempts were danced to."""

import hashlib
import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

from vr_bridge.errors import BridgeError, not_among
from vr_bridge.formats.lesson import SUFFIX, Lesson, read_lesson, shipped_lessons, write_lesson
from vr_bridge.store.database import transaction
from vr_bridge.store.files import Stamp, free_name, remove, stamps
from vr_bridge.store.home import home
from vr_bridge.store.ids import is_id


def lessons_folder() -> Path:
    return home() / "lessons"


def lesson_paths() -> dict[str, Path]:
    """By name. A user's lesson takes the place of a shipped one with the same name."""
    own = sorted(path for path in lessons_folder().glob(f"*{SUFFIX}") if not path.name.startswith("."))
    return shipped_lessons() | {path.stem.encode(errors="replace").decode(): path for path in own}


def lesson_path(name: str) -> Path:
    if name not in (paths := lesson_paths()):
        raise BridgeError(not_among("lesson", name, paths))
    return paths[name]


def load_lesson(name: str) -> Lesson:
    return load_file(lesson_path(name))


def add_lesson(lesson: Lesson) -> str:
    """Keeps a new lesson under a name made from its title, and gives that name. A running server takes it up."""
    plain = unicodedata.normalize("NFKD", lesson.title).encode("ascii", "ignore").decode().lower()
    stem = "-".join(re.findall("[a-z0-9]+", plain))[:40].strip("-") or "lesson"
    with transaction() as database:  # a deleted lesson's attempts must not pass for the new one's
        danced = [name for (name,) in database.execute("SELECT DISTINCT lesson FROM attempts")]
    name = free_name(stem, [*lesson_paths(), *danced])
    write_lesson(lessons_folder() / f"{name}{SUFFIX}", lesson)
    return name


def replace_lesson(name: str, lesson: Lesson) -> None:
    """Revises a lesson. For a shipped one, the user gets a copy. Earlier attempts keep the edition that they had."""
    write_lesson(lessons_folder() / lesson_path(name).name, lesson)


def delete_lesson(name: str) -> None:
    """Its attempts stay, and can still be replayed."""
    if (path := lesson_path(name)).parent != lessons_folder():
        raise BridgeError(f"{name} comes with vr-bridge, and cannot be deleted.")
    remove(path)


def revision_of(lesson: Lesson) -> str:
    """Changes with whatever a dancer follows, and so not with the title or the instructor's marks."""
    spans = [(section.name, float(section.start), float(section.end)) for section in lesson.sections]
    plan = repr((float(lesson.tempo), float(lesson.first_beat), spans, bool(lesson.mirrored))).encode()
    return hashlib.sha256(plan + lesson.motion.positions.astype("<f4").tobytes() + lesson.music).hexdigest()[:16]


def edition_path(revision: str) -> Path:
    if not is_id(revision):
        raise BridgeError("That take was not danced to a lesson.")
    return home() / "editions" / f"{revision}{SUFFIX}"


def keep_edition(revision: str, lesson: Lesson) -> None:
    if not edition_path(revision).exists():
        write_lesson(edition_path(revision), lesson)


def load_edition(revision: str) -> Lesson:
    """The lesson as it was when an attempt with this `revision` was danced."""
    return load_file(edition_path(revision))


def prune_editions(unused: Collection[str]) -> None:
    for revision in unused:
        edition_path(revision).unlink(missing_ok=True)


def load_file(path: Path) -> Lesson:
    return _read(path, *stamps(path))


@lru_cache(4)
def _read(path: Path, *_stamp: Stamp) -> Lesson:
    return read_lesson(path)
