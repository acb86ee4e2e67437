"""What each request asks of the room, and of whom."""

from typing import TYPE_CHECKING

from msgspec.structs import asdict, replace

from vr_bridge import protocol
from vr_bridge.errors import BridgeError, not_among
from vr_bridge.room import drills
from vr_bridge.room.orders import Bind, Direct, Directions, is_pause
from vr_bridge.room.outbox import Outbox
from vr_bridge.room.register import guest
from vr_bridge.store.people import Person

if TYPE_CHECKING:
    from vr_bridge.room.room import Room

_OF_ONE = (protocol.GiveCommand, protocol.Replay, protocol.Record, protocol.Teach, protocol.NameDancer)


def carry_out(room: "Room", request: protocol.RoomRequest, client: Outbox) -> None:
    context, now = room.context, room.clock()
    match request:
        case protocol.SetScene():
            room.open_scene(request.scene)
        case protocol.SwitchGestures():
            room.director.switch(request.on, request.names)
        case protocol.LockGestures():
            context.locked = request.locked
        case protocol.SetMusic():
            _set_music(room, request.device)
        case protocol.ClaimBody():
            room.claims.claim(request, client.device, client.role == "instructor")
        case protocol.ReleaseBody():
            room.claims.release(client.device)
        case protocol.Away():
            if claimant := room.claims.claimants.get(client.device):
                claimant.away = request.away
        case protocol.SetProfile():
            _set_profile(room, request, client)
        case protocol.NameDancer():
            dancer, named = _whom(room, request, client), Person.named(request.name) if request.name.strip() else None
            room.order(Bind(time=now, dancer=dancer, person=named and _profile_for(room, named, dancer)))
        case protocol.Say():
            dancer = _whom(room, request, client)
            body = room.event_log.latest(protocol.Identity, dancer)
            if dancer and not (body and body.device):
                raise BridgeError("She has no headset.")
            device = body.device if body else ""
            room.post(protocol.Said(time=now, dancer=dancer, device=device, text=request.text, instructor=True))
        case _:
            _direct(room, replace(request, id=None, dancer=_whom(room, request, client)), client)


def _whom(room: "Room", request: protocol.Direction, client: Outbox) -> str:
    """The dancer that a request is about, or "" for the whole class."""
    dancer, own = request.dancer, room.claims.bodies().get(client.device)
    if client.role != "instructor":
        if dancer and not (own and own.dancer == dancer):
            raise BridgeError("Only an instructor can do that for another dancer.")
        if not own:
            raise BridgeError("This headset has not found you yet. Stand where the camera can see you.")
        if own.doubtful and not is_pause(request):
            raise BridgeError("First raise your hand when you are asked, so that I know which dancer you are.")
        dancer = own.dancer
    elif not dancer and isinstance(request, _OF_ONE):
        here = [status.dancer for status in room.event_log.every(protocol.Status) if status.tracking == "tracked"]
        if len(here) != 1:
            raise BridgeError("Say which dancer." if here else "Nobody is in view.")
        (dancer,) = here
    if dancer and not room.event_log.latest(protocol.Status, dancer):
        raise BridgeError("That dancer is not here.")
    if dancer and dancer not in room.local.seats and not (room.bus and room.bus.up):
        raise BridgeError("Her station cannot be reached, as the bus is down.")
    return dancer


def _direct(room: "Room", request: Directions, client: Outbox) -> None:
    context, now, device = room.context, room.clock(), client.device
    match request:  # what another server would refuse, too late for the answer
        case protocol.SetState() if request.state not in (states := room.director.scene.states):
            raise BridgeError(not_among("state", request.state, states))
        case protocol.ChooseLesson() if request.lesson:
            context.catalog.find(request.lesson)
        case protocol.Teach():
            drills.check_teaching(request, room.director.gestures)
    if not request.dancer:
        if context.solo and room.local.seats:
            device = next(iter(room.local.seats.values())).speaker(device)
        elif context.music in context.connected:
            device = context.music
        if isinstance(request, protocol.StartClapAlong):
            if context.player.playback.phase == "playing":
                raise BridgeError("Stop the lesson first.")
            room.post(
                protocol.ClapAlong(time=now, phase="playing", beats=drills.CLICKS, music=device, text=drills.CLAP)
            )
            context.clapping = now + drills.CLICKS[-1]
        elif isinstance(request, protocol.Stop | protocol.Play) and now < context.clapping:
            room.post(protocol.ClapAlong(time=now, phase="failed", music=device, text=drills.STOPPED))
            context.clapping = 0.0
        context.player.follow(request, now, device)
    room.order(Direct(time=now, request=request, device=device, instructor=client.role == "instructor"))


def _set_music(room: "Room", device: str) -> None:
    context = room.context
    if device and device not in context.connected:
        raise BridgeError("That device is not connected.")
    context.music = device
    if device and context.player.playback.music:
        context.player.playback = replace(context.player.playback, music=device)


def _profile_for(room: "Room", named: Person, dancer: str) -> Person:
    """A guest who gets a new name keeps her settings."""
    people, body = room.context.register.people, room.event_log.latest(protocol.Identity, dancer)
    if named.id not in people and body and body.person == guest(body.device).id and body.person in people:
        return replace(people[body.person], name=named.name)
    return people.get(named.id, named)


def _set_profile(room: "Room", request: protocol.SetProfile, client: Outbox) -> None:
    register, device = room.context.register, client.device
    person: Person | None = room.claims.person_of(device)
    if request.dancer:
        body = room.event_log.latest(protocol.Identity, _whom(room, request, client))
        person, device = (register.people.get(body.person), body.device) if body else (None, "")
    if not person:
        raise BridgeError("Name her first: the settings are kept under her name.")
    changes = {key: value for key, value in asdict(request).items() if value is not None and hasattr(person, key)}
    changes.pop("id", None)
    if request.left_out is not None:
        changes["left_out"] = tuple(sorted(set(request.left_out)))
    register.keep(replace(person, **changes))
    if not request.dancer:
        register.link(device, person.id)
    if request.boundary is not None and device:
        register.set_boundary(device, request.boundary)
