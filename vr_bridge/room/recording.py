"""One attempt, from its count-in to its result, or one take. It reaches the disk as she dances."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Literal

from msgspec.structs import replace

from vr_bridge import protocol
from vr_bridge.body.stream import Pose
from vr_bridge.coach.assessment import Assessment, LiveScore
from vr_bridge.coach.live import LiveScorer
from vr_bridge.coach.terms import Play
from vr_bridge.room import playback as clock
from vr_bridge.room.chores import ignore
from vr_bridge.room.context import Context
from vr_bridge.store import recorder
from vr_bridge.store.attempts import Attempt
from vr_bridge.store.ids import new_id
from vr_bridge.store.takes import pack

FLUSH = 0.4  # s between writes
SHORTEST = 2.0  # s; an attempt that is given up sooner was a false start, and is not kept
_MARGIN = 0.6  # s before and after the music, in which she may be early or late
_LAG = 0.25  # s that a frame may take through the pipeline
NOT_RECORDING = "Recording has stopped, and the class goes on."


class Recording:
    """Times are the server's, and are stored from `origin`. `done` is called once it has been scored and stored."""

    def __init__(self, context: Context, attempt: Attempt, origin: float, done: Callable[["Recording"], None]) -> None:
        self.attempt = replace(
            attempt,
            id=new_id(),
            date=time.time() + origin - context.clock(),
            station=context.station,
            class_name=context.class_name,
        )
        self.assessment: Assessment | None = None
        self.trouble = ""  # why it is not being recorded
        self.closes = math.inf
        self.over = False
        self._context, self._origin, self._done = context, origin, done
        self._plays: list[Play] = []
        self._window = (-math.inf, math.inf)  # in which frames are wanted
        self._scorer: LiveScorer | None = None
        self._lesson = context.catalog.lesson(attempt.revision) if attempt.lesson else None
        self._times: list[float] = []
        self._poses: list[Pose | None] = []
        self._frames = bytearray()  # all of them, so that a full disk does not cost her the score
        self._last = -math.inf
        self._flushed = origin
        self._begun = False  # on the disk. A count-in that is broken off never gets that far

    def play(self, playback: protocol.Playback, now: float) -> None:
        """The music starts or goes on. One who comes in late is not asked for what she has missed."""
        start = max(playback.cue, clock.position(playback, now - _LAG))
        at = clock.when(playback, start) + self.attempt.delay
        self._plays.append(Play(at, start, playback.end, playback.speed))
        self._window = at - _MARGIN, self._plays[-1].until + _MARGIN
        if len(self._plays) > 1 and (before := self._plays[-2]).end > start:  # it went back to the last beat
            self._plays[-2] = replace(before, end=max(start, before.start))
        self._store_plays()

    def pause(self, now: float) -> None:
        if self._plays and (play := self._plays[-1]).until > (heard := now + self.attempt.delay):
            self._plays[-1] = replace(play, end=play.start + max(heard - play.at, 0) * play.speed)
            self._window = self._window[0], heard + _MARGIN
            self._store_plays()

    def end(self, now: float, ending: Literal["finished", "stopped"], owed: float | None = None) -> None:
        """If she gave up, `owed` is where the passage ends, and the rest of it counts as missing."""
        self.pause(now)
        self._plays = [play for play in self._plays if play.end > play.start]
        self.attempt = replace(self.attempt, ending=ending)
        self.closes = self._plays[-1].until if self._plays else now
        if owed is not None and self._plays:
            self._plays[-1] = replace(self._plays[-1], end=owed)
        else:
            self.closes += _MARGIN if self._plays else 0.0
        self._window = self._window[0], self.closes

    def step(self, now: float, pose: Pose | None) -> LiveScore | None:
        if not self._window[0] <= now <= self._window[1]:
            return None
        self._add(now, pose)
        if self._scorer is None and self._lesson:
            self._scorer = LiveScorer(self._lesson, self.attempt.allowance)
        if not (pose and self._scorer and self._plays):
            return None
        if self._scorer.play is not self._plays[-1]:
            self._scorer.play = self._plays[-1]
        return self._scorer.step(pose)

    def tick(self, now: float) -> None:
        if self.attempt.lesson and not self._lesson:
            self._lesson = self._context.catalog.lesson(self.attempt.revision)
        if now >= self.closes + _LAG:
            self.close()
        elif now - self._flushed >= FLUSH:
            self._flushed = now
            self._flush()

    def close(self) -> None:
        """Call `end` first."""
        if self.attempt.lesson:
            self._add(self.closes, None)  # up to here, what the camera missed is unseen and not undanced
        danced = sum(min(play.until, self.closes) - play.at for play in self._plays)
        if self.attempt.lesson and (not self._plays or (self.attempt.ending == "stopped" and danced < SHORTEST)):
            self.discard()
            return
        self._begin()
        self._flush()
        self.over = True
        attempt = replace(self.attempt, plays=self._own_plays(), duration=max(self._last - self._origin, 0.0))
        self.attempt, frames = attempt, bytes(self._frames)
        self._write(partial(recorder.end, attempt))
        if self._lesson:
            job = partial(recorder.assess, attempt, frames, self._lesson)
            self._context.chores.in_worker(job, self._scored, self._context.chores.trouble)
        else:  # also if its lesson never came over the bus: it is kept with no score
            self._scored(None)
        self._frames, self._lesson, self._scorer = bytearray(), None, None

    def discard(self) -> None:
        self.over, self._done = True, ignore
        if self._begun:
            self._context.chores.on_disk(partial(recorder.discard, self.attempt.id))

    def file_under(self, person: str, guess: str) -> bool:
        """Whether that changes anything."""
        if changed := (person, guess) != (self.attempt.person, self.attempt.guess):
            self.attempt = replace(self.attempt, person=person, guess=guess)
            if self._begun:
                self._context.chores.on_disk(partial(recorder.refile, self.attempt.id, person, guess), failed=ignore)
        return changed

    def _add(self, now: float, pose: Pose | None) -> None:
        if now > self._last:
            self._last = now
            self._times.append(now - self._origin)
            self._poses.append(pose)

    def _flush(self) -> None:
        if self._times:
            self._begin()
            frames = pack(self._times, self._poses)
            self._frames += frames
            self._times, self._poses = [], []
            self._write(partial(recorder.add, self.attempt.id, frames))

    def _own_plays(self) -> tuple[Play, ...]:
        return tuple(replace(play, at=play.at - self._origin) for play in self._plays)

    def _store_plays(self) -> None:
        if self._begun:
            self._write(partial(recorder.set_plays, self.attempt.id, self._own_plays()))

    def _begin(self) -> None:
        if not self._begun:
            self._begun, begin = True, partial(recorder.begin, replace(self.attempt, plays=self._own_plays()))
            self._write(begin, lambda _: None if self.trouble else self._context.notify("storage", ""))
            if self._lesson:
                self._context.chores.in_worker(
                    partial(recorder.get_ready, self.attempt.revision, self._lesson), ignore, ignore
                )

    def _write(self, job: Callable[[], None], then: Callable[[None], object] = ignore) -> None:
        def unless_broken() -> None:
            """On the disk's thread, so that nothing is appended behind a frame that was only half written."""
            if not self.trouble:
                try:
                    job()
                except Exception as error:
                    self.trouble = str(error)
                    raise

        def failed(reason: str) -> None:
            self._context.notify("storage", f"{reason} {NOT_RECORDING}")

        self._context.chores.on_disk(unless_broken, then, failed)

    def _scored(self, assessment: Assessment | None) -> None:
        self.assessment = assessment
        job = partial(recorder.finish, self.attempt.id, assessment)
        self._context.chores.on_disk(job, lambda _: self._done(self), lambda _: self._done(self))
