"""One body's attempts: starting and ending them with the music, filing them, and telling her how they went."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from vr_bridge import protocol
from vr_bridge.body.stream import Pose
from vr_bridge.coach.assessment import WRONG
from vr_bridge.coach.terms import Allowance
from vr_bridge.room import playback as clock
from vr_bridge.room.context import Context
from vr_bridge.room.identity import IdentityHistory
from vr_bridge.room.recording import Recording
from vr_bridge.store.attempts import Attempt, list_attempts

_RECALLED = 20  # attempts in a `progress`
_KEPT = 50  # finished attempts that can still be filed anew when she is named


@dataclass(eq=False)
class _Entry:
    recording: Recording
    first: int  # the stretches of her identity that it touches
    last: int
    result: protocol.LessonResult | None = None


class AttemptLog:
    def __init__(self, context: Context, dancer: str, camera: str, who: IdentityHistory) -> None:
        self.attempts: list[protocol.AttemptInfo] = []  # hers, at the lesson that is open
        self.recordings: list[Recording] = []  # those that still take frames
        self._context, self._dancer, self._camera, self._who = context, dancer, camera, who
        self._entries: list[_Entry] = []
        self._current: Recording | None = None
        self._heard = context.player.playback  # what the current attempt follows
        self._recalled: tuple[str, str, str] | None = ("", "", "")  # the lesson, person and device of `attempts`
        self._whole = False  # whether she has been in the current attempt from its start
        self._gone = False

    def follow(self, playback: protocol.Playback, now: float, taking_part: bool, leading: bool) -> None:
        """Keep up with her lesson's clock. If she is `leading` it, an early end is her own doing."""
        before, self._heard = self._heard, playback
        going = playback.phase in ("playing", "paused") and bool(playback.lesson) and not playback.replay
        if self._current and not (going and (playback.dancer, playback.round) == (before.dancer, before.round)):
            self._end(before, now, leading)
        if self._current:
            self._whole &= taking_part
            if (playback.phase, playback.cue) != (before.phase, before.cue):
                self._current.pause(playback.time)
                if playback.phase == "playing":
                    self._current.play(playback, now)
        elif going and taking_part and playback.phase == "playing":
            self._current = self._begin(playback, now)
            self._current.play(playback, now)
        self._recall(playback.lesson)

    def record(self, attempt: Attempt, now: float, done: Callable[[Recording], None] | None = None) -> Recording:
        person, guess = self._who.filing(stretch := self._who.stretch, stretch)
        filed = replace(attempt, dancer=self._dancer, person=person, guess=guess)
        recording = Recording(self._context, filed, now, done or self._report)
        self._entries = [*self._entries[-_KEPT:], _Entry(recording, stretch, stretch)]
        self.recordings.append(recording)
        return recording

    def step(self, time: float, pose: Pose | None) -> None:
        for recording in self.recordings:
            if (live := recording.step(time, pose)) and recording is self._current:
                errors: dict[str, float] = {
                    limb: error for limb, error in live.errors.items() if error is not None and error > WRONG
                }
                self._context.post(
                    protocol.Score(
                        time=time,
                        dancer=self._dancer,
                        device="" if self._who.doubtful else self._who.device,
                        score=live.score,
                        late=_seconds(live.late_ms),
                        wrong=sorted(errors, key=lambda limb: -errors[limb]),
                    )
                )

    def tick(self, now: float) -> None:
        for recording in self.recordings:
            recording.tick(now)
        self._drop_ended()

    def leave(self, now: float) -> None:
        """Her body is gone, or the server is stopping."""
        self._gone = True
        if self._current:
            self._end(self._heard, now, leading=False)
        for recording in self.recordings:
            recording.close()
        self._drop_ended()

    def refile(self) -> None:
        """Call whenever her identity has changed."""
        for entry in self._entries:
            if not entry.recording.over:
                entry.last = self._who.stretch
            if entry.recording.file_under(*self._who.filing(entry.first, entry.last)) and entry.result:
                self._recalled = None
                if entry is self._entries[-1] and entry.recording.attempt.person:
                    self._announce(entry, entry.result)

    def forget(self, person: str) -> None:
        """She has been deleted, so what she is dancing now goes too."""
        for entry in list(self._entries):
            if person in (entry.recording.attempt.person, entry.recording.attempt.guess):
                entry.recording.discard()
                self._entries.remove(entry)
        self._drop_ended()

    def _drop_ended(self) -> None:
        self.recordings = [recording for recording in self.recordings if not recording.over]

    def _begin(self, playback: protocol.Playback, now: float) -> Recording:
        person = self._context.register.people.get(self._who.person)
        self._whole = clock.position(playback, now) <= playback.start + 1
        attempt = Attempt(
            lesson=playback.lesson,
            revision=playback.revision,
            section=playback.section,
            speed=playback.speed,
            delay=self._context.register.delay(self._camera, playback.music),
            allowance=person.allowance if person else Allowance(),
        )
        return self.record(attempt, now)

    def _end(self, playback: protocol.Playback, now: float, leading: bool) -> None:
        recording, self._current = self._current, None
        if recording and not recording.over:
            if playback.phase == "playing" and clock.when(playback, playback.end) <= now + 0.05:
                recording.end(now, "finished" if self._whole else "stopped")
            else:
                recording.end(now, "stopped", playback.end if leading else None)

    def _report(self, recording: Recording) -> None:
        entry = next((entry for entry in self._entries if entry.recording is recording), None)
        attempt, assessment, recording.assessment = recording.attempt, recording.assessment, None
        if entry and assessment:
            entry.result = protocol.LessonResult(
                time=0.0,
                dancer=self._dancer,
                attempt=attempt.id,
                lesson=attempt.lesson,
                name="",
                score=assessment.score,
                shape=assessment.shape,
                timing=assessment.timing,
                late=_seconds(assessment.late_ms),
                feedback=[remark.text for remark in assessment.feedback],
                sections=[protocol.SectionScore(section.name, section.score) for section in assessment.sections],
            )
            self._recalled = None
            self._announce(entry, entry.result)

    def _announce(self, entry: _Entry, result: protocol.LessonResult) -> None:
        """Her headset gets it only if it is certainly hers."""
        person = self._context.register.people.get(entry.recording.attempt.person)
        device = self._who.device if person and person.id == self._who.person else ""
        self._context.post(
            replace(result, time=self._context.clock(), device=device, name=person.name if person else "")
        )

    def _recall(self, lesson: str) -> None:
        wanted = lesson, self._who.person, self._who.device
        if wanted != self._recalled:
            if self._recalled:
                self.attempts = []
            self._recalled = wanted
            if lesson:
                job = partial(list_attempts, self._who.person, lesson, _RECALLED)
                self._context.chores.on_disk(job, partial(self._show_progress, wanted))

    def _show_progress(self, wanted: tuple[str, str, str], attempts: list[Attempt]) -> None:
        if wanted == self._recalled and not self._gone:
            lesson, person, device = wanted
            hers = (
                each
                for each in attempts
                if person or (not each.guess and (self._context.solo or each.dancer == self._dancer))
            )
            self.attempts = [protocol.AttemptInfo(a.id, a.date, a.score, a.speed, a.section) for a in hers]
            now = self._context.clock()
            self._context.post(
                protocol.Progress(time=now, dancer=self._dancer, device=device, lesson=lesson, attempts=self.attempts)
            )


def _seconds(milliseconds: float | None) -> float | None:
    return None if milliseconds is None else milliseconds / 1000
