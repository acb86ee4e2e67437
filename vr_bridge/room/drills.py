"""What a dancer can be asked to do apart from dancing: a clap-along, a take, and the examples of a new gesture.

While one lasts, her gestures command nothing.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

from vr_bridge import protocol
from vr_bridge.body.motion import Motion
from vr_bridge.body.stream import Pose
from vr_bridge.coach.delay import CLAP_BEATS, CLAP_TEMPO, measure_delay
from vr_bridge.errors import BridgeError
from vr_bridge.formats.lesson import LONGEST
from vr_bridge.formats.taught import Taught, check_name
from vr_bridge.learn.teach import Example, review, teach
from vr_bridge.room.attempt_log import AttemptLog
from vr_bridge.room.context import Context
from vr_bridge.room.recording import Recording
from vr_bridge.store.attempts import Attempt
from vr_bridge.store.gestures import check_room, keep_taught, load_taught

Tell = Callable[..., None]  # posts an event of this type and with these fields, about her and to her headset

_READY = 2.5  # s in which she hears what to do
CLICKS = [_READY + count * 60 / CLAP_TEMPO for count in range(4)] + [_READY + beat for beat in CLAP_BEATS]
CLAP = "Listen to four clicks. Then clap on each, with your hands wide apart between."
STOPPED = "The clap-along was stopped."
_FIRST_COUNT, _COUNT = 5.0, 3.0  # s; she needs longer the first time, to walk to her place
_MOST_MISSES = 3


class Drill(Protocol):
    over: bool

    def step(self, pose: Pose) -> None: ...
    def tick(self, now: float) -> None: ...
    def stop(self, now: float) -> None: ...


def _motion(poses: Sequence[Pose]) -> Motion:
    return Motion.from_poses([pose.time for pose in poses], poses)


class ClapAlong:
    """The clicks begin at `start`, from the device `music`. Whoever starts it announces them."""

    def __init__(self, context: Context, tell: Tell, camera: str, music: str, start: float) -> None:
        self.over = False
        self._context, self._camera, self._music, self._start = context, camera, music, start
        self._tell = partial(tell, protocol.ClapAlong)
        self._poses: list[Pose] = []

    def step(self, pose: Pose) -> None:
        self._poses.append(pose)

    def tick(self, now: float) -> None:
        if now < self._start + CLICKS[-1] + 1.2:
            return
        self.over = True
        try:
            if not self._poses:
                raise BridgeError("The camera could not see you clap.")
            delay = measure_delay(_motion(self._poses), [self._start + click for click in CLICKS[-len(CLAP_BEATS) :]])
        except BridgeError as error:
            self._tell(phase="failed", text=str(error))
            return
        self._context.register.measure(self._camera, self._music, delay, self._start)
        self._tell(phase="done", delay=delay, text=f"Done. The delay is {delay * 1000:.0f} milliseconds.")

    def stop(self, now: float) -> None:
        self.over = True
        self._tell(phase="failed", text=STOPPED)


class Take:
    def __init__(self, attempt_log: AttemptLog, tell: Tell, request: protocol.Record, now: float) -> None:
        self.over = False
        self._attempt_log, self._start = attempt_log, now + request.countdown
        self._tell = partial(tell, protocol.Recording)
        self._recording: Recording | None = None
        self._tell(phase="counting", take="", seconds=request.countdown, text="Get ready. Recording is about to start.")

    def step(self, pose: Pose) -> None:
        """The attempt log feeds the take."""

    def tick(self, now: float) -> None:
        if not self._recording and now >= self._start:
            self._recording = self._attempt_log.record(Attempt(), now, self._saved)
            self._tell(phase="recording", take=self._recording.attempt.id, text="Recording.")
        elif self._recording and (self._recording.trouble or self._recording.over or now >= self._start + LONGEST - 1):
            self.stop(now)

    def stop(self, now: float) -> None:
        self.over = True
        if self._recording and not self._recording.over:
            self._recording.end(now, "finished")
        else:
            self._tell(phase="failed", take="", text="Nothing was recorded.")

    def _saved(self, recording: Recording) -> None:
        take = recording.attempt
        if recording.trouble:
            self._tell(phase="failed", take=take.id, text=recording.trouble)
        else:
            self._tell(phase="saved", take=take.id, seconds=take.duration, text="The take is saved.")


def check_teaching(request: protocol.Teach, known: Sequence[protocol.GestureInfo]) -> None:
    """Raise now, before she performs her examples."""
    check_name(request.name, request.how)
    if not request.replace and any(gesture.name == request.name for gesture in known):
        raise BridgeError(f"{request.name} is taught already. Replace it, or choose another name.")


class Teaching:
    def __init__(self, context: Context, tell: Tell, request: protocol.Teach, now: float) -> None:
        self.over = False
        self._chores, self._request = context.chores, request
        self._tell = partial(tell, protocol.Teaching, name=request.name, examples=request.examples)
        self._examples: list[Example] = []
        self._misses = 0
        self._phase, self._until = "counting", now
        self._count(now, _FIRST_COUNT)

    def step(self, pose: Pose) -> None:
        if self._phase == "recording":
            self._poses.append(pose)

    def tick(self, now: float) -> None:
        if self._phase == "learning" or now < self._until:
            return
        request, number = self._request, len(self._examples) + 1
        if self._phase == "counting":
            self._phase, self._until = "recording", now + request.seconds
            self._tell(phase="recording", example=number, seconds=request.seconds, text="Go!")
        elif len(self._poses) < 5 * request.seconds:
            self._misses += 1
            if self._misses == _MOST_MISSES:
                self._end(phase="failed", text="The camera could not see the dancer.")
            else:
                self._count(now, _COUNT, "I could not see you. Once more: ")
        else:
            self._examples.append((f"example {number}", _motion(self._poses)))
            if number < request.examples:
                self._count(now, _COUNT)
            else:
                self._phase = "learning"
                self._tell(phase="learning", text="Thank you. Learning it now.")
                self._chores.in_worker(partial(_learn, request, self._examples), self._keep, self._fail)

    def stop(self, now: float) -> None:
        self._fail("Teaching was stopped.")

    def _count(self, now: float, seconds: float, excuse: str = "") -> None:
        self._phase, self._until = "counting", now + seconds
        self._poses: list[Pose] = []
        number = len(self._examples) + 1
        text = f"{excuse}Example {number} of {self._request.examples}. Stand ready."
        self._tell(phase="counting", example=number, seconds=seconds, text=text)

    def _keep(self, learned: tuple[Taught, list[str]]) -> None:
        gesture, warnings = learned
        if not self.over:
            done = partial(self._end, phase="done", text=f"Learned {gesture.name}.", warnings=warnings)
            self._chores.on_disk(partial(keep_taught, gesture), lambda _: done(), self._fail)

    def _fail(self, reason: str) -> None:
        self._end(phase="failed", text=reason)

    def _end(self, **fields: Any) -> None:
        if not self.over:
            self.over = True
            self._tell(**fields)


def _learn(request: protocol.Teach, examples: list[Example]) -> tuple[Taught, list[str]]:
    """One bad example does not cost her the others."""
    check_room(request.name, request.replace)
    usable, faults = [], []
    for example in examples:
        try:
            teach(request.name, [example], request.held)
            usable.append(example)
        except BridgeError as error:
            faults.append(str(error).partition(" For a held pose")[0])
    if 2 * len(usable) <= len(examples):
        raise BridgeError(faults[0])
    gesture = teach(request.name, usable, request.held, request.how)
    return gesture, [f"{fault} It was left out." for fault in faults] + review(gesture, usable, load_taught())
