"""Which body each of this server's headsets belongs to.

One headset at a time is prompted to raise a hand. The left is asked of the dancers at this server's own cameras, and
the right of those at any, so that only the second kind of prompt has to take turns with other servers.

Hands go up for other reasons too. So she is asked twice while the class dances, and three times if her headset would
get the name, and so the results, of a body that the instructor has named.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from msgspec.structs import replace

from vr_bridge import protocol
from vr_bridge.errors import BridgeError
from vr_bridge.room.context import Context
from vr_bridge.room.event_log import EventLog
from vr_bridge.room.identity import SECOND_THOUGHTS
from vr_bridge.room.orders import Bind, Roll
from vr_bridge.room.register import MOST_NAMES, guest, is_guest
from vr_bridge.store.people import Person, is_unused

PATIENCE = 8.0  # s that a prompt stands
_REACTION = 0.6  # s; a hand that has been held up by then was not raised for this prompt
_SECOND_HAND = 0.8  # s in which another raised hand makes the first count for nothing
_GAP = 2.0  # s after an unanswered prompt, so that a slow hand is not taken for the next headset's
_CONFIRMATION = 4.0  # s that another server may take to say that the body is hers


@dataclass(eq=False)
class Claimant:
    device: str
    instructor: bool
    person: Person
    away: bool = False
    tries: int = 0
    excuse: str = ""
    pending: Bind | None = None
    answers: list[str] = field(default_factory=list)  # the one body that has answered her latest prompts, once for each
    given: tuple[str, float] = "", 0.0  # the name that she last got from a body, and when
    was_guest: bool = False


@dataclass
class _Prompt:
    claimant: Claimant
    side: Literal["left", "right"]
    time: float
    hands: dict[str, float] = field(default_factory=dict)  # when each dancer's was raised


class Claims:
    """`order` sends a `Bind` to whichever server sees the body, and `rolls` are the other servers', by run."""

    def __init__(
        self, context: Context, event_log: EventLog, run: str, order: Callable[[Bind], None], rolls: dict[str, Roll]
    ) -> None:
        self.claimants: dict[str, Claimant] = {}  # in the order of their turns
        self._context, self._event_log, self._run, self._order, self._rolls = context, event_log, run, order, rolls
        self._prompt: _Prompt | None = None
        self._rested = 0.0
        self.busy = False  # whether a claim waits for the clock, as of the last `tick`

    @property
    def prompting_all(self) -> bool:
        return self._prompt is not None and self._prompt.side == "right"

    def bodies(self) -> dict[str, protocol.Identity]:
        """By device."""
        return {body.device: body for body in self._event_log.every(protocol.Identity) if body.device}

    def person_of(self, device: str) -> Person:
        if claimant := self.claimants.get(device):
            return self._context.register.people.get(claimant.person.id, claimant.person)
        return next(iter(self._context.register.names_of(device)), guest(device))

    def claim(self, request: protocol.ClaimBody, device: str, instructor: bool) -> None:
        person, body = self._choose(request.name, device, instructor), self.bodies().get(device)
        claimant = self.claimants.setdefault(device, Claimant(device, instructor, person))
        register, now = self._context.register, self._context.clock()
        anothers = request.again and claimant.given[0] == person.id and now < claimant.given[1] + SECOND_THOUGHTS
        if anothers:  # the name came with the wrong body, and stays with it
            register.unlink(person.id, [device])
            person = next(iter(register.names_of(device)), guest(device))
        claimant.person, claimant.away = person, False
        claimant.was_guest |= person.id == guest(device).id
        register.keep(person, share=False)  # the other servers hear of her when she has a body
        register.link(device, person.id)
        if body and request.again:
            self._order(Bind(time=now, dancer=body.dancer, person=None, device="", mistaken=not anothers))
        elif body and body.person != person.id and not body.doubtful and request.name:
            self._bind(claimant, body)
        elif self._context.solo and not body:
            for only in self._in_view():
                holder = self.claimants.get(only.device)
                if not holder or only.device not in self._context.connected or holder.instructor >= instructor:
                    self._bind(claimant, only)

    def release(self, device: str) -> None:
        self.claimants.pop(device, None)
        if body := self.bodies().get(device):
            self._order(Bind(time=self._context.clock(), dancer=body.dancer, person=None, device=""))

    def reserve(self, person: Person, dancer: str) -> None:
        """The instructor gives this name to that body. A headset that only ever typed it must not get her results."""
        register = self._context.register

        def unlink(devices: list[str], unused: bool) -> None:
            for device in devices if unused else ():
                register.unlink(person.id, [device])
                if (claimant := self.claimants.get(device)) and claimant.person.id == person.id:
                    claimant.person = guest(device)  # if it is hers, she gets it back with her body

        using = {device for device, body in self.bodies().items() if body.person == person.id or body.dancer == dancer}
        if idle := [d for d, headset in register.headsets.items() if person.id in headset.people and d not in using]:
            self._context.chores.on_disk(partial(is_unused, person.id), partial(unlink, idle))

    def succeed(self, old: str, new: str) -> None:
        for claimant in self.claimants.values():
            if claimant.person.id == old:
                claimant.person = self._context.register.people.get(new) or guest(claimant.device)

    def saw(self, gesture: protocol.Gesture) -> None:
        prompt = self._prompt
        if not prompt or gesture.name != "raise_hand" or gesture.time < prompt.time + _REACTION:
            return
        if any(body.dancer == gesture.dancer for body in self._candidates(prompt.claimant, prompt.side)):
            if gesture.side == prompt.side:
                prompt.hands.setdefault(gesture.dancer, self._context.clock())
            else:
                prompt.claimant.excuse = "The other one. "
                prompt.claimant.answers = [each for each in prompt.claimant.answers if each != gesture.dancer]

    def is_answer(self, gesture: protocol.Gesture) -> bool:
        """Whether a raised hand may be meant for a prompt, here or on another server."""
        if gesture.name != "raise_hand":
            return False
        if prompt := self._prompt:
            return any(body.dancer == gesture.dancer for body in self._candidates(prompt.claimant, prompt.side))
        body = self._identity(gesture.dancer)
        return any(roll.prompting for roll in self._rolls.values()) and (body.doubtful or body.headset != "connected")

    def tick(self, now: float) -> None:
        bodies, seekers = self.bodies(), []
        for claimant in list(self.claimants.values()):
            body = bodies.get(claimant.device)
            if self._is_pending(claimant, body, now):
                continue
            if body and not body.doubtful:
                self._settle(claimant, body)
            elif not body and claimant.device not in self._context.connected:
                del self.claimants[claimant.device]
            elif claimant.device in self._context.worn:
                seekers.append(claimant)
        for claimant in sorted(seekers, key=lambda claimant: claimant.instructor) if self._context.solo else ():
            for only in self._in_view():
                if not only.device and not only.doubtful:
                    self._bind(claimant, only)
                    seekers.remove(claimant)
                    break
        if self._prompt:
            self._judge(self._prompt, self._prompt.claimant in seekers, now)
        elif now >= self._rested:
            self._prompt = next(self._prompts(seekers, now), None)
        pending = any(claimant.pending for claimant in self.claimants.values())
        self.busy = pending or bool(seekers and any(self._in_view()))

    def reports(self, now: float) -> Iterator[protocol.Claim]:
        bodies, anyone = self.bodies(), next(self._in_view(), None)
        for device, claimant in self.claimants.items():
            body = bodies.get(device)
            claim = protocol.Claim(time=now, dancer=body.dancer if body else "", device=device, phase="claimed")
            if self._prompt and self._prompt.claimant is claimant:
                side, doubt = self._prompt.side, "I need to be sure that this is you. " * bool(body)
                text = f"{claimant.excuse or doubt}Raise your {side} hand, and hold it up."
                yield replace(claim, phase="prompt", side=side, text=text)
            elif body and not body.doubtful:
                yield claim
            elif claimant.pending or next(self._candidates(claimant, "right"), None):
                yield replace(claim, phase="waiting", text="One moment. Keep your hands down.")
            elif anyone and self._is_playing():
                yield replace(claim, phase="waiting", text="Stand where the camera can see you, and wait for a pause.")
            else:
                taken = "Everybody in view has a headset or another name. " * bool(anyone)
                yield replace(claim, phase="waiting", text=f"{taken}Stand where the camera can see you.")

    def _choose(self, name: str, device: str, instructor: bool) -> Person:
        """Her results go with her name, so a name that is in use takes the instructor's word."""
        register, before = self._context.register, self.person_of(device)
        if not name.strip():
            return before
        asked = Person.named(name)
        known = register.people.get(asked.id, asked)
        if asked.id == guest(device).id:
            return register.people.get(asked.id, guest(device))
        if not (register.is_taken(asked.id) or is_guest(asked)):
            if len(register.names_of(device)) >= MOST_NAMES:
                raise BridgeError(f"This headset has had {MOST_NAMES} names. Ask the instructor to name you.")
            return replace(before, name=asked.name) if before.id == guest(device).id else asked
        if instructor or known in register.names_of(device):
            return known
        if any(body.person == known.id and self._is_free(body) for body in self._in_view()):
            return register.people.get(guest(device).id, guest(device))  # she gets the name with that body
        raise BridgeError(f"{known.name} is taken. Choose another, or if it is yours, have it typed in at the desk.")

    def _identity(self, dancer: str) -> protocol.Identity:
        return self._event_log.latest(protocol.Identity, dancer) or protocol.Identity(time=0, dancer=dancer, name="")

    def _in_view(self) -> Iterator[protocol.Identity]:
        tracked = (status for status in self._event_log.every(protocol.Status) if status.tracking == "tracked")
        return (self._identity(status.dancer) for status in tracked)

    def _is_free(self, body: protocol.Identity) -> bool:
        holder = self.claimants.get(body.device)
        if not body.device:
            return True
        return bool(holder and holder.instructor) if self._context.solo else body.device not in self._context.connected

    def _is_playing(self) -> bool:
        return not self._context.solo and self._context.player.playback.phase == "playing"

    def _gives_name(self, claimant: Claimant, body: protocol.Identity) -> bool:
        """Whether her headset, which has no name yet, would take this body's."""
        named = body.person not in ("", guest(body.device).id) and not body.doubtful
        return named and self._is_free(body) and claimant.person.id == guest(claimant.device).id

    def _candidates(self, claimant: Claimant, side: str) -> Iterator[protocol.Identity]:
        for body in self._in_view():
            hers = not body.person or body.person == claimant.person.id
            hers |= self._gives_name(claimant, body) and not self._is_playing()
            deserted = self._context.solo and body.headset == "away" and not claimant.instructor
            if (body.doubtful or deserted or (hers and body.headset != "connected")) and (
                side == "right" or body.dancer.startswith(self._run)
            ):
                yield body

    def _prompts(self, seekers: list[Claimant], now: float) -> Iterator[_Prompt]:
        busy = any(roll.prompting for roll in self._rolls.values())
        for claimant in seekers:
            sides: list[Literal["left", "right"]] = ["left"] if busy else ["left", "right"]
            for side in sides[::-1] if claimant.tries % 2 else sides:
                if next(self._candidates(claimant, side), None):
                    yield _Prompt(claimant, side, now)

    def _judge(self, prompt: _Prompt, wanted: bool, now: float) -> None:
        claimant = prompt.claimant
        candidates = {body.dancer: body for body in self._candidates(claimant, prompt.side)}
        outranked = prompt.side == "right" and any(r.prompting and run < self._run for run, r in self._rolls.items())
        if not (wanted and candidates) or outranked:
            self._prompt, self._rested, claimant.answers = None, now + _GAP * bool(candidates), []
        elif now > (min(prompt.hands.values()) + _SECOND_HAND if prompt.hands else prompt.time + PATIENCE):
            self._prompt = None
            claimant.tries += 1
            if len(prompt.hands) == 1 and (body := candidates.get(next(iter(prompt.hands)))):
                claimant.answers = [*(each for each in claimant.answers if each == body.dancer), body.dancer]
                claimant.excuse = "Good. Put it down. "
                if len(claimant.answers) >= (3 if self._gives_name(claimant, body) else 1 + self._is_playing()):
                    self._bind(claimant, body)
                return
            claimant.excuse, claimant.answers = "More than one hand went up. " * (len(prompt.hands) > 1), []
            self.claimants[claimant.device] = self.claimants.pop(claimant.device)
            self._rested = now + _GAP * (len(self.claimants) > 1 or bool(self._rolls))

    def _bind(self, claimant: Claimant, body: protocol.Identity) -> None:
        people, person = self._context.register.people, self.person_of(claimant.device)
        if self._gives_name(claimant, body):
            person = people.get(body.person, Person(body.name))
        claimant.excuse, claimant.answers = "", []
        claimant.pending = Bind(time=self._context.clock(), dancer=body.dancer, person=person, device=claimant.device)
        self._order(claimant.pending)

    def _is_pending(self, claimant: Claimant, body: protocol.Identity | None, now: float) -> bool:
        if (asked := claimant.pending) and asked.person:
            done = body and (body.dancer, body.person, body.doubtful) == (asked.dancer, asked.person.id, False)
            claimant.pending = None if done or now > asked.time + _CONFIRMATION else asked
        return claimant.pending is not None

    def _settle(self, claimant: Claimant, body: protocol.Identity) -> None:
        """Her headset keeps the name that her body has, which the instructor may have changed."""
        register, device = self._context.register, claimant.device
        claimant.tries, claimant.excuse, claimant.answers = 0, "", []
        if body.person != claimant.person.id and (person := register.people.get(body.person)):
            if claimant.given[0] == claimant.person.id:  # the instructor has thought better of it
                register.unlink(claimant.person.id, [device])
            claimant.given = "" if person in register.names_of(device) else person.id, self._context.clock()
            claimant.person = person
            register.link(device, person.id)
        if claimant.was_guest and body.person == claimant.person.id != guest(device).id:
            claimant.was_guest = False
            register.retire_guest(device)
