"""What one server of a class hears from another, as a fuzzing target. It needs no broker."""

import json
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import get_args

import msgpack
import msgspec
from crowd import Troupe
from fuzz_mutations import spoil_tree

from vr_bridge import protocol
from vr_bridge.errors import BridgeError
from vr_bridge.formats.lesson import shipped_lessons
from vr_bridge.pipeline.result import Result
from vr_bridge.protocol.packing import PosePacker
from vr_bridge.room.lesson_catalog import describe
from vr_bridge.room.orders import Bind, Direct, Directions, Revise
from vr_bridge.room.outbox import Outbox
from vr_bridge.room.room import Room
from vr_bridge.serve.bus import messages
from vr_bridge.serve.bus.lessons import SharedLessons
from vr_bridge.serve.bus.messages import Deleted, Departed, Filed, Heartbeat, Letter, Offer
from vr_bridge.serve.bus.peers import Peers
from vr_bridge.serve.scene_files import SceneFiles
from vr_bridge.store import exchange
from vr_bridge.store.attempts import Attempt
from vr_bridge.store.lessons import load_lesson
from vr_bridge.store.people import Departure, Person

GOLDEN = Path(__file__).parents[1] / "tests" / "golden" / "messages.jsonl"
LESSON, ANA = "first-steps", Person("Ana")


def golden() -> list[bytes]:
    """A message of each type."""
    return [bytes.fromhex(json.loads(line)["hex"]) for line in GOLDEN.read_text("utf-8").splitlines()]


class Station:
    """A room with one dancer and a desk, on a clock of its own."""

    def __init__(self, run: str, files: SceneFiles, lesson: protocol.LessonInfo, troupe: Troupe) -> None:
        self.now, self._frame = 100.0, troupe.frame(1)
        self.room = room = Room(files.director, lambda: self.now, lambda event: None, cameras=["camera"])
        room.local.presence.name = lambda number: f"{run}-{number}"
        room.context.catalog.stock({LESSON: (lesson, shipped_lessons()[LESSON])})
        self.peers, self.desk = Peers(room), Outbox("instructor", lambda: None, "desk")
        room.join(self.desk)
        self.wait(0)

    def wait(self, seconds: float) -> None:
        self.now += seconds
        self.room.step(Result(self.now, self._frame.dancers))
        self.peers.tick()
        self.room.tick()


def bus() -> tuple:
    """An input is a subject and a message. It comes after a sound heartbeat, and the room then runs on."""
    files, lesson, troupe = SceneFiles("studio"), describe(LESSON, load_lesson(LESSON)), Troupe(1)
    far = Station("far", files, lesson, troupe)
    for request in (protocol.ChooseLesson(lesson=LESSON), protocol.Practise(loop=True), protocol.Play()):
        far.room.ask(request, far.desk)
    standing, plan = far.room.event_log.present(), far.room.plan()
    heartbeat = Heartbeat(messages.VERSION, "far", far.room.roll(), plan, [Offer(lesson, [1])], standing, [], people=[])
    later = msgspec.structs.replace(plan, stamp=(plan.stamp[0] + 1, "far"))
    events = [each for each in map(protocol.read_message, golden()) if isinstance(each, protocol.Event)]
    orders = [Bind(time=100, dancer="near-1", person=ANA, device="phone"), Revise(time=100, person=ANA)]
    for request in map(protocol.read_request, golden()):
        for dancer in ("", "near-1") if isinstance(request, get_args(Directions)) else ():
            orders.append(Direct(time=100, request=msgspec.structs.replace(request, dancer=dancer), instructor=True))
    attempt = Attempt("0" * 16, person=ANA.id, lesson=LESSON, revision=lesson.revision, class_name="class")
    records = Filed("far", attempt, ANA, [1], [2], [3]), Deleted("far", attempt.id), Departed("far", ANA.id, ANA)
    seeds = [
        *[("heartbeat", msgspec.structs.replace(heartbeat, plan=later))] * 60,
        *(("events", Letter("far", far.room.run, 1, message)) for message in (*events, *orders)),
        *[("records", record) for record in records] * 5,
        ("cues", protocol.Hold(time=100, dancer="far-1", name="raise_hand", progress=0.5)),
        ("cues", protocol.Score(time=100, dancer="far-1", score=50)),
        ("poses", msgspec.Raw(PosePacker("far-1").pack(troupe.frame(1).dancers[0].pose))),
    ]

    def spoil(data: bytes, chance: Random) -> bytes:
        subject, message = msgpack.unpackb(data)
        if subject == "heartbeat" and chance.random() < 0.6:  # the numbers that the room computes with lie deep
            part = chance.choice(["playback", "lesson"])
            with suppress(KeyError, TypeError):  # an earlier spoiling has taken it
                message["plan"][part] = spoil_tree(message["plan"][part], chance)
                return msgpack.packb([subject, message])
        return msgpack.packb([subject, spoil_tree(message, chance)])

    def parse(data: bytes) -> None:
        near = Station("near", files, lesson, troupe)
        near.peers.beat(messages.read_heartbeat(protocol.encode(heartbeat)), 0)
        try:
            subject, body = msgspec.msgpack.decode(data, type=tuple[str, msgspec.Raw])
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise BridgeError("It is no message.") from error
        try:
            hear(near, subject, bytes(body))
        except msgspec.DecodeError as error:
            raise BridgeError(str(error)) from error
        for seconds in (0.1, 3, 60):
            near.wait(seconds)
        with suppress(BridgeError):
            near.room.ask(protocol.Pause(), near.desk)
            near.room.ask(protocol.Play(), near.desk)
        for data in near.desk.take(near.now):
            msgpack.unpackb(data)

    return [protocol.encode(seed) for seed in seeds], spoil, parse


def hear(station: Station, subject: str, data: bytes) -> None:
    """As the bus's service does. A record that the store refuses would be tried again for ever."""
    if subject == "heartbeat":
        SharedLessons(station.room, "near").consider((heartbeat := messages.read_heartbeat(data)).offers)
        station.peers.beat(heartbeat, 0)
    elif subject == "events":
        station.peers.read(messages.read_letter(data), 0)
    elif subject == "cues":
        station.peers.see(messages.read_cue(data), 0)
    elif subject == "poses":
        station.peers.pass_on(data, 0)
    else:
        try:
            keep(messages.read_record(data))
        except BridgeError as error:
            raise RuntimeError(str(error)) from error


def keep(record: messages.Record) -> None:
    match record:
        case Filed():
            exchange.receive(record.attempt, b"", b"", b"edition" * bool(record.attempt.revision))
            exchange.meet(record.person or ANA, record.attempt.id)
            exchange.delete_as_told(record.attempt.class_name, record.attempt.id)
        case Deleted():
            exchange.delete_as_told("class", record.attempt)
        case Departed():
            exchange.depart_as_told("class", Departure(record.person, record.renamed), record.until or 0)
