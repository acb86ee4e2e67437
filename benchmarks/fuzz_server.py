"""A running server as a fuzzing target. A finding is any exception that it logs."""

import asyncio
import http.client
import json
import logging
from contextlib import closing, suppress
from random import Random
from typing import get_args
from urllib.parse import quote

import msgpack
from crowd import Troupe
from fuzz_mutations import spoil_msgpack, spoil_tree
from msgspec import inspect

from vr_bridge import protocol
from vr_bridge.errors import BridgeError
from vr_bridge.pipeline.settings import Settings
from vr_bridge.serve.access.gate import Caller
from vr_bridge.serve.access.lan import Lan
from vr_bridge.serve.listener import listen
from vr_bridge.serve.scene_files import SceneFiles
from vr_bridge.serve.server import Server
from vr_bridge.serve.web.site import ROUTES


class Subject(logging.Handler):
    """A server with two dancers. It lasts as long as the process."""

    stride = 4

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        logging.getLogger().addHandler(self)
        self.faults, self.refusal, listener = [], "", listen(0)
        lan = Lan(listener.getsockname()[1], address="127.0.0.1")
        self.server = Server(
            listener, SceneFiles("studio"), Troupe(2), settings=Settings(2), lan=lan, services=[self.note_loop]
        )
        self.server.__enter__()
        next(self.server.events())
        dancers = [self.server.station.room.dancer_name(number) for number in (1, 2)]
        self.known = {  # by a field's name, what gets past the first check
            "dancer": ["", *dancers],
            "dancers": dancers,
            "lesson": ["first-steps"],
            "scene": ["studio", "playground"],
            "state": ["menu", "dancing", "paused", "lesson", "result"],
            "gesture": ["wave", "raise_hand", "kick", "spin", "squat", "jump", "clap", "swipe_left", "wave_both"],
            "name": ["Ana", "first-steps", "wave"],
            "role": ["dancer"],
        }

    async def note_loop(self, station: object) -> None:
        self.loop = asyncio.get_running_loop()

    def emit(self, record: logging.LogRecord) -> None:
        self.faults.append(record.exc_info[1] if record.exc_info else RuntimeError(record.getMessage()))

    def write(self, batch: list[bytes], mark: bool) -> int:
        self.refusal = self.refusal or next((data for data in batch if b"\xa4type\xa5error" in data[:13]), "")
        return 0

    def conclude(self) -> None:
        refusal, self.refusal = self.refusal, ""
        if self.faults:
            raise self.faults.pop()
        if refusal:
            raise BridgeError("refused")

    def invent(self, kind: inspect.Type, name: str, chance: Random) -> object:
        match kind:
            case inspect.StructType():
                fields = (field for field in kind.fields if field.required or chance.random() < 0.6)
                return {"type": kind.tag} | {
                    field.name: self.invent(field.type, field.name, chance) for field in fields
                }
            case inspect.UnionType():
                return self.invent(chance.choice(kind.types), name, chance)
            case inspect.LiteralType():
                return chance.choice(kind.values)
            case inspect.ListType():
                return [self.invent(kind.item_type, name, chance) for _ in range(chance.randrange(3))]
            case inspect.TupleType():
                return [self.invent(item, name, chance) for item in kind.item_types]
            case inspect.StrType():
                return chance.choice(self.known.get(name, ["", "Ana"]))
            case inspect.NoneType():
                return None
        return chance.choice([True, False] if isinstance(kind, inspect.BoolType) else [0, 1, 2])


def requests() -> tuple:
    """Every type of request, from an instructor and two headsets, so that the room is led through its states."""
    subject, chance, clients = Subject(), Random(0), {}
    kinds = [inspect.type_info(kind) for kind in get_args(protocol.FromClient)] * 20

    async def hear(data: bytes) -> None:
        role, device = chance.choice([("instructor", "desk"), ("instructor", "desk"), ("dancer", "a"), ("dancer", "b")])
        if device not in clients or clients[device].ended.done():
            clients[device] = subject.server.station.clients.open(Caller(role, device, device), {}, subject)
        clients[device].hear(data)
        clients[device].caught_up()
        await asyncio.sleep(0)

    def parse(data: bytes) -> None:
        asyncio.run_coroutine_threadsafe(hear(data), subject.loop).result()
        subject.conclude()

    def spoil(data: bytes, chance: Random) -> bytes:
        return data if chance.random() < 0.5 else spoil_msgpack(data, chance)

    return [msgpack.packb(subject.invent(kind, "", chance)) for kind in kinds], spoil, parse


def routes() -> tuple:
    """Every HTTP route, with odd parts of the path, queries and bodies. An input is a JSON list of those."""
    subject, chance, seeds = Subject(), Random(0), []
    words = ("name", "title", "lesson", "person", "label", "note", "mark", "tempo", "time", "code", "secret", "start")
    for route in [route for route in ROUTES if route.path not in ("/ws", "/stream")] * 10:
        parts = {name: chance.choice(subject.known.get(name, ["0", "0" * 16])) for name in route.param_convertors}
        fields = {word: chance.choice(["Ana", "first-steps", "a.bvh", 1]) for word in chance.sample(words, 2)}
        seeds.append(json.dumps([min(route.methods), route.path_format, parts, fields, fields]).encode())

    def spoil(data: bytes, chance: Random) -> bytes:
        method, path, *rest = json.loads(data)
        at = chance.randrange(3)
        rest[at] = spoil_tree(rest[at], chance)
        return json.dumps([method, path, *rest]).encode()

    def parse(data: bytes) -> None:
        try:
            method, path, parts, query, body = json.loads(data)
            path = path.format_map({name: quote(str(part), safe="") for name, part in parts.items()})
            path += "?" + "&".join(f"{name}={quote(str(value))}" for name, value in query.items())
            web = http.client.HTTPConnection("127.0.0.1", subject.server.port, timeout=30)
            web.request(method, path, json.dumps(body))
        except (
            ValueError,
            TypeError,
            KeyError,
            AttributeError,
            IndexError,
            RecursionError,
            http.client.InvalidURL,
        ) as error:
            raise BridgeError("It is no request.") from error
        with closing(web), suppress(ConnectionError):
            subject.refusal = (answer := web.getresponse()).status >= 400
            answer.read()
        subject.conclude()

    return seeds, spoil, parse
