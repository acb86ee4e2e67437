"""The lessons that the room can run. Only those that are open are held in memory."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from vr_bridge.errors import BridgeError, not_among
from vr_bridge.formats.lesson import MUSIC_TYPE, Lesson
from vr_bridge.protocol import LessonInfo, SectionInfo
from vr_bridge.room.chores import Chores, Failed, ignore
from vr_bridge.store.lessons import edition_path, lessons_folder, load_file, revision_of


def sections_of(lesson: Lesson) -> list[SectionInfo]:
    return [SectionInfo(section.name, float(section.start), float(section.end)) for section in lesson.sections]


def describe(name: str, lesson: Lesson) -> LessonInfo:
    beats = float(lesson.tempo), float(lesson.first_beat)
    music = MUSIC_TYPE if lesson.music else ""
    return LessonInfo(
        name, lesson.title, lesson.duration, *beats, sections_of(lesson), lesson.mirrored, music, revision_of(lesson)
    )


class LessonCatalog:
    """Of lessons with one name, the user's own hides one that another server has lent, and that hides a shipped one.

    But whichever the class is dancing, by its revision `current`, hides both.
    """

    def __init__(self, chores: Chores, trouble: Failed) -> None:
        self.current = ""
        self._stocked: dict[str, tuple[LessonInfo, Path]] = {}  # by name
        self._made_here: dict[str, tuple[LessonInfo, Path]] = {}  # those of them that are not shipped
        self._borrowed: dict[str, tuple[LessonInfo, Path | None]] = {}  # by revision; no path while it is on its way
        self._loaded: dict[str, Lesson | None] = {}  # by revision; None while it is being read
        self._chores, self._trouble = chores, trouble

    def stock(self, lessons: dict[str, tuple[LessonInfo, Path]]) -> None:
        """The lessons on disk, by name."""
        changed = {
            info.revision for name, (info, _) in lessons.items() if info is not self._stocked.get(name, [None])[0]
        }
        self._stocked, folder = lessons, lessons_folder()
        self._made_here = {name: (info, path) for name, (info, path) in lessons.items() if path.parent == folder}
        self._reload(changed)

    def borrow(self, lesson: LessonInfo, path: Path | None) -> None:
        self._borrowed[lesson.revision] = lesson, path
        self._reload({lesson.revision} if path else set())

    def made_here(self, name: str) -> tuple[LessonInfo, Path] | None:
        return self._made_here.get(name)

    def on_offer(self) -> dict[str, LessonInfo]:
        current = [self._borrowed[self.current]] if self.current in self._borrowed else []
        ranked = *self._stocked.values(), *self._borrowed.values(), *self._made_here.values(), *current
        return {info.name: info for info, _ in ranked}

    def find(self, name: str) -> LessonInfo:
        if name not in (lessons := self.on_offer()):
            raise BridgeError(not_among("lesson", name, lessons))
        return lessons[name]

    def path(self, revision: str) -> Path | None:
        """None while it is on its way from another server."""
        ranked = *self._made_here.values(), *self._borrowed.values(), *self._stocked.values()
        paths = [path for info, path in ranked if info.revision == revision]
        return next(filter(None, paths), None) if paths else edition_path(revision)

    def lesson(self, revision: str) -> Lesson | None:
        """None until it has been read, which the first call sets going."""
        if revision not in self._loaded:
            self._load(revision, None)
        return self._loaded.get(revision)

    def release_all_but(self, revisions: Collection[str]) -> None:
        for revision in self._loaded.keys() - revisions:
            del self._loaded[revision]

    def _reload(self, revisions: set[str]) -> None:
        for revision in revisions & self._loaded.keys():
            self._load(revision, self._loaded[revision])  # the instructor's marks may be new

    def _load(self, revision: str, meanwhile: Lesson | None) -> None:
        if path := self.path(revision):
            self._loaded[revision] = meanwhile
            failed = self._trouble if meanwhile is None else ignore
            self._chores.on_disk(partial(load_file, path), partial(self._loaded.__setitem__, revision), failed)
