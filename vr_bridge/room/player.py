"""Free dance or a lesson, for the class or for one dancer, and the scene's state that follows from it."""

from collections.abc import Collection

from msgspec.structs import replace

from vr_bridge import protocol
from vr_bridge.errors import BridgeError
from vr_bridge.room import playback as clock
from vr_bridge.room.lesson_catalog import LessonCatalog
from vr_bridge.room.orders import Directions

NO_LESSON = "Choose a lesson first."
_BY_PHASE = {"ready": "lesson", "playing": "dancing", "paused": "lesson", "ended": "result"}
_FALLBACK = {"result": "lesson", "lesson": "paused", "paused": "menu"}


class Player:
    """A refused request raises `BridgeError`, and changes nothing."""

    def __init__(self, catalog: LessonCatalog, state: str, dancer: str = "") -> None:
        self.free = state  # the state while no lesson is open
        self.lesson: protocol.LessonInfo | None = None
        self.playback = protocol.Playback(time=0.0, dancer=dancer, lesson="")
        self._catalog = catalog

    @property
    def dancing(self) -> bool:
        return self._state() == "dancing"

    def state(self, states: Collection[str], paused: bool = False) -> str:
        """The nearest of a scene's `states`."""
        state = "paused" if paused else self._state()
        while state not in states:
            state = _FALLBACK.get(state) or next(iter(states))
        return state

    def advance(self, now: float) -> None:
        if self.lesson:
            self.playback = clock.advanced(self.playback, self.lesson, now)

    def follow(self, request: Directions, now: float, music: str) -> None:
        """`music` is the device to play it, if this starts the lesson."""
        self.advance(now)
        match request:
            case protocol.ChooseLesson():
                self.open(self._catalog.find(request.lesson) if request.lesson else None, now)
            case protocol.Play():
                self._play(now, music, request.restart)
            case protocol.SetState(state="dancing"):
                self._play(now, music)
            case protocol.SetState(state="menu"):
                self.open(None, now)
            case protocol.SetState() if not self.lesson:
                self.free = request.state
            case protocol.Stop() | protocol.SetState(state="result"):
                self.playback = clock.stopped(self.playback, now)
            case protocol.Pause() | protocol.SetState():
                self.pause(now)
            case protocol.Practise():
                self._practise(request, now)

    def open(self, lesson: protocol.LessonInfo | None, now: float) -> None:
        self.lesson, self.playback, self.free = lesson, clock.opened(self.playback, lesson, now), "menu"

    def pause(self, now: float) -> None:
        if self.playback.replay:
            self.playback = clock.stopped(self.playback, now)
        elif self.lesson:
            self.playback = clock.paused(self.playback, self.lesson, now)
        elif self.free == "dancing":
            self.free = "paused"

    def replay(self, lesson: protocol.LessonInfo, attempt: protocol.AttemptInfo, now: float, music: str) -> None:
        section = attempt.section if attempt.section < len(lesson.sections) else -1
        ready = replace(clock.opened(self.playback, lesson, now, section), replay=attempt.id)
        self.lesson, self.playback = lesson, clock.played(ready, lesson, now, music)

    def _state(self) -> str:
        if not self.lesson:
            return self.free
        return "result" if self.playback.replay else _BY_PHASE[self.playback.phase]

    def _play(self, now: float, music: str, restart: bool = False) -> None:
        if not self.lesson:
            self.free = "dancing"
            return
        playback = clock.stopped(self.playback, now) if self.playback.replay else self.playback
        edited = self._catalog.on_offer().get(self.lesson.name, self.lesson)
        if edited != self.lesson and playback.phase in ("ready", "ended"):
            section = playback.section if playback.section < len(edited.sections) else -1
            self.lesson, playback = edited, clock.opened(playback, edited, now, section)
        self.playback = clock.played(playback, self.lesson, now, music, restart)

    def _practise(self, request: protocol.Practise, now: float) -> None:
        before = self.playback
        speed = before.speed if request.speed is None else request.speed
        section = before.section if request.section is None else request.section
        if not self.lesson and section >= 0:
            raise BridgeError(NO_LESSON)
        after = replace(before, speed=speed, loop=before.loop if request.loop is None else request.loop)
        if (speed, section) != (before.speed, before.section):
            after = clock.opened(after, self.lesson, now, section)
            if self.lesson and self.dancing:
                after = clock.played(after, self.lesson, now, before.music)
        self.playback = after
