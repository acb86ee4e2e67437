"""One dancer whom this server sees: her state in the scene, her lesson, and what she may command."""

import math
from typing import Any, Literal, TypeAlias

from vr_bridge import protocol
from vr_bridge.body.stream import Pose
from vr_bridge.errors import BridgeError
from vr_bridge.protocol.packing import PosePacker
from vr_bridge.room import drills
from vr_bridge.room.attempt_log import AttemptLog
from vr_bridge.room.commands import request_for
from vr_bridge.room.context import Context
from vr_bridge.room.identity import IdentityHistory
from vr_bridge.room.orders import Direct, Directions, is_pause
from vr_bridge.room.player import NO_LESSON, Player

Cause: TypeAlias = Literal["", "lost", "away", "instructor"]

LED = "Your instructor is leading this lesson."
LOCKED = "Your instructor has locked the controls."
_LONG_ABSENCE = 5.0  # s out of view, after which somebody else could have come back in her stead
_WINDING_DOWN = 1.5  # s after a lesson
_NAGGING = 20.0  # s for which she is not told again why a gesture does nothing
_WHY_PAUSED = {
    "": "",
    "lost": "Paused, as I lost sight of you. Stand still until you know where you are.",
    "away": "Paused, as the headset was off.",
    "instructor": "Paused by your instructor.",
}


class Seat:
    """While the class has a lesson open and she has none of her own, she is `led`: she can only sit out and rejoin."""

    def __init__(self, context: Context, dancer: str, camera: str) -> None:
        self.dancer, self.who = dancer, IdentityHistory()
        self.packer = PosePacker(dancer)
        self.attempt_log = AttemptLog(context, dancer, camera, self.who)
        self.own = context.player if context.solo else Player(context.catalog, context.player.free, dancer)
        self.drill: drills.Drill | None = None
        self._context, self._camera = context, camera
        self._cause: Cause = ""
        self._sitting_out = self._away = self._may_resume = False
        self._lost_at: float | None = None
        self._danced_at = self._refused_at = -math.inf
        self._leading = True
        self._aside = False  # whether she has left the class's lesson only to watch a replay

    @property
    def busy(self) -> bool:
        """Whether anything of hers goes by the clock."""
        return bool(self.drill or self.attempt_log.recordings) or self.own.playback.phase == "playing"

    @property
    def led(self) -> bool:
        return not self.own.lesson and bool(self._context.player.lesson)

    @property
    def player(self) -> Player:
        return self._context.player if self.led else self.own

    @property
    def state(self) -> str:
        out = self.led and self.player.dancing and (self._sitting_out or self._away or self._lost_at is not None)
        return self.player.state(self._context.director.scene.states, out)

    def report(self, now: float) -> protocol.State:
        cause = self._cause
        if self.led and self.player.playback.phase == "paused":
            cause = "instructor"
        elif self.led and not self._sitting_out:
            cause = "" if not self.player.dancing else "away" if self._away else "" if self._lost_at is None else "lost"
        return protocol.State(time=now, dancer=self.dancer, state=self.state, cause=cause, text=_WHY_PAUSED[cause])

    def identity(self, now: float) -> protocol.Identity:
        who = self.who
        person = self._context.register.people.get(who.person)
        return protocol.Identity(
            time=now,
            dancer=self.dancer,
            name=person.name if person else "",
            person=who.person,
            avatar=person.avatar if person else "",
            doubtful=who.doubtful,
            headset="none" if not who.device else "away" if self._away else "connected",
            device=who.device,
        )

    def step(self, time: float, pose: Pose | None, confusable: bool) -> None:
        if confusable:
            self._confuse(time)
        if self.attempt_log.recordings and not (self._sitting_out and self.led):
            self.attempt_log.step(time, pose)
        if pose and self.drill:
            self.drill.step(pose)

    def sighted(self, status: protocol.Status) -> None:
        if status.tracking == "lost" and self._lost_at is None:
            self._lost_at = status.time
            self._interrupt("lost")
        elif status.tracking == "tracked" and self._lost_at is not None:
            if status.time - self._lost_at > _LONG_ABSENCE and not self._context.solo:
                self._confuse(status.time)
            self._lost_at = None

    def tick(self, now: float) -> None:
        away = bool(self.who.device) and self.who.device not in self._context.worn
        if away and not self._away:
            self._interrupt("away")
        self._away = away
        self.own.advance(now)
        if self._aside and (not self.own.playback.replay or self._context.player.dancing):
            self.own.open(None, now)
        self._aside &= bool(self.own.lesson)
        if self.drill:
            self.drill.tick(now)
            self.drill = None if self.drill.over else self.drill
        self.attempt_log.follow(self.player.playback, now, not (self._sitting_out or self.drill), self._leading)
        self._leading = not self.led
        if self.player.lesson and self.player.dancing and not self._sitting_out:
            self._danced_at = now
        self.attempt_log.tick(now)

    def leave(self, now: float) -> None:
        self._stop_drill(now)
        self.attempt_log.leave(now)

    def gestured(self, gesture: protocol.Gesture) -> None:
        """Give the command that is bound to it, if she may."""
        director = self._context.director
        binding = director.scene.states[self.state].get(gesture.name)
        if not binding or self.drill or (self._context.locked and not self._resumes(binding.command == "dance")):
            return
        in_the_dance = self.player.playback.phase == "ended" or not director.is_held(gesture.name)
        if in_the_dance and gesture.time < self._danced_at + _WINDING_DOWN:
            return  # the last steps, and the closing pose, are recognised when the lesson is over
        if director.is_ready(gesture, self.state):
            try:
                self._command(gesture.name, Direct(time=self._context.clock(), request=protocol.Play()), gesture.time)
            except BridgeError as error:
                if (self.who.device or self._context.solo) and gesture.time > self._refused_at + _NAGGING:
                    self._refused_at = gesture.time
                    self.tell(protocol.Said, text=str(error))

    def direct(self, order: Direct) -> None:
        """Raises `BridgeError` for what she cannot do now."""
        request, now = order.request, order.time
        if self._context.locked and not order.instructor and not self._is_safe(request):
            raise BridgeError(LOCKED)
        if not isinstance(request, protocol.GiveCommand):
            hers = is_pause(request) and not order.instructor
            self._may_resume = hers and (self._may_resume or (self.player.dancing and not self._sitting_out))
        match request:
            case protocol.GiveCommand():
                self._command(request.gesture, order, now)
            case protocol.StartClapAlong() | protocol.Record() | protocol.Teach():
                self._start_drill(order)
            case protocol.Stop() if self.drill:
                self._stop_drill(now)
            case protocol.Replay():
                self._replay(request, now, self.speaker(order.device))
            case protocol.ChooseLesson() if order.instructor:
                self.own.follow(request, now, "")
                self._sitting_out, self._aside, self._cause = False, False, ""
            case _ if self.led or self._aside:
                self._take_part(order)
            case _:
                dancing = self.own.dancing
                self.own.follow(request, now, self.speaker(order.device))
                self._note_cause(order, dancing)

    def follow_class(self, order: Direct) -> None:
        """The instructor has asked this of everybody, and the class's own player has done it already."""
        request, now = order.request, order.time
        self._may_resume &= isinstance(request, protocol.Practise)
        if isinstance(request, protocol.StartClapAlong):
            self._stop_drill(now)
            self.drill = drills.ClapAlong(self._context, self.tell, self._camera, order.device, now)
            return
        if isinstance(request, protocol.Stop | protocol.Play):
            self._stop_drill(now)
        if isinstance(request, protocol.Play | protocol.ChooseLesson | protocol.SetState):
            self._sitting_out = False
        dancing = self.own.dancing or self._context.solo
        if self.own is not self._context.player:
            if isinstance(request, protocol.ChooseLesson) or self._aside:
                self.own.open(None, now)
            elif not (self.led or isinstance(request, protocol.Practise)):
                self.own.follow(request, now, self.speaker(order.device))
        self._note_cause(order, dancing)

    def speaker(self, asker: str) -> str:
        """The device that plays her own music."""
        context = self._context
        chosen = context.music if context.solo else ""
        return next((each for each in (chosen, self.who.device, asker) if each in context.connected), context.desk)

    def tell(self, kind: Any, **fields: object) -> None:
        now, device = self._context.clock(), self.who.device
        self._context.post(kind(**{"time": now, "dancer": self.dancer, "device": device, **fields}))

    def _command(self, gesture: str, order: Direct, time: float) -> None:
        scene = self._context.director.scene
        if not (binding := scene.states[self.state].get(gesture)):
            raise BridgeError(f"In the state {self.state}, that gesture gives no command.")
        lessons = list(self._context.catalog.on_offer())
        if binding.command not in scene.commands and (request := request_for(binding.command, self.player, lessons)):
            on_stage = self._context.solo or self.who.device or order.instructor
            if isinstance(request, protocol.ChooseLesson | protocol.StartClapAlong | protocol.Replay) and not on_stage:
                return  # with no headset she would neither see nor hear it
            self.direct(Direct(time=order.time, request=request, device=order.device, instructor=order.instructor))
        elif self._context.locked and not order.instructor:
            raise BridgeError(LOCKED)
        self._context.post(
            protocol.Command(time=time, dancer=self.dancer, name=binding.command, args=binding.args, gesture=gesture)
        )

    def _take_part(self, order: Direct) -> None:
        request = order.request
        state = request.state if isinstance(request, protocol.SetState) else ""
        joins = isinstance(request, protocol.Play) or state == "dancing"
        leaves = is_pause(request) or isinstance(request, protocol.Stop)
        if self._aside and (joins or leaves or state):
            self.own.open(None, order.time)
        elif (joins and self.player.dancing) or leaves:
            self._sitting_out = leaves and self.player.dancing
            self._cause = "instructor" if self._sitting_out and self._is_imposed(order) else ""
        else:
            raise BridgeError("She is following the class's lesson." if self._is_imposed(order) else LED)

    def _replay(self, request: protocol.Replay, now: float, music: str) -> None:
        if not (lesson := self.player.lesson):
            raise BridgeError(NO_LESSON)
        if self.led and self.player.dancing:
            raise BridgeError(LED)
        if not (attempts := [each for each in self.attempt_log.attempts if request.attempt in ("", each.id)]):
            raise BridgeError("There is no such attempt to replay." if request.attempt else "Dance this lesson first.")
        self._aside |= self.led
        self.own.replay(lesson, attempts[-1], now, music)

    def _start_drill(self, order: Direct) -> None:
        request, now = order.request, order.time
        if self.drill or (self.player.lesson and self.player.playback.phase == "playing"):
            raise BridgeError("Something else is going on. Stop that first.")
        if isinstance(request, protocol.Record):
            self.drill = drills.Take(self.attempt_log, self.tell, request, now)
        elif isinstance(request, protocol.Teach):
            drills.check_teaching(request, self._context.director.gestures)
            self.drill = drills.Teaching(self._context, self.tell, request, now)
        else:
            music = self.speaker(order.device)
            self.drill = drills.ClapAlong(self._context, self.tell, self._camera, music, now)
            self.tell(protocol.ClapAlong, time=now, phase="playing", beats=drills.CLICKS, music=music, text=drills.CLAP)

    def _stop_drill(self, now: float) -> None:
        if self.drill:
            self.drill.stop(now)
            self.drill = None

    def _interrupt(self, cause: Cause) -> None:
        """Free dance with no headset goes on, as she can see the room."""
        if not self.led and self.own.dancing and (self.who.device or self.own.lesson):
            self.own.pause(self._context.clock())
            self._cause, self._may_resume = cause, True

    def _confuse(self, time: float) -> None:
        self.who.confuse(time)
        self.attempt_log.refile()

    def _note_cause(self, order: Direct, was_dancing: bool) -> None:
        if not isinstance(order.request, protocol.Pause):
            self._cause = ""
        elif was_dancing:
            self._cause = "instructor" if self._is_imposed(order) and not self._context.solo else ""

    def _is_imposed(self, order: Direct) -> bool:
        return order.instructor and order.device != self.who.device

    def _resumes(self, plays: bool) -> bool:
        """A lock must not leave her stranded by a pause that was for her safety."""
        return plays and self._may_resume

    def _is_safe(self, request: Directions) -> bool:
        plays = isinstance(request, protocol.Play)
        return is_pause(request) or isinstance(request, protocol.GiveCommand) or self._resumes(plays)
