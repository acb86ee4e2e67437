"""One client's WebSocket, from its greeting to its close."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

import msgspec
from starlette import status
from starlette.websockets import WebSocket, WebSocketDisconnect

from vr_bridge import protocol
from vr_bridge.errors import BridgeError
from vr_bridge.room.outbox import Letter, Outbox
from vr_bridge.room.room import Room
from vr_bridge.serve.shelf import Shelf

MAX_CLIENTS = 64
MAX_REQUEST_BYTES = 16_384
MAX_REQUEST_RATE = 100  # a second, and at once


class Ending(NamedTuple):
    """How a connection is closed. A close frame has room for 123 bytes of reason."""

    code: int
    reason: str


class _Query(msgspec.Struct):
    role: protocol.Role = "instructor"  # whoever is at this machine runs the room, unless she asks for less
    run: str = ""
    after: int = -1


class Connection:
    def __init__(self, socket: WebSocket, room: Room, shelf: Shelf) -> None:
        self._socket, self._room, self._shelf = socket, room, shelf
        self._waiting = asyncio.Event()

    async def run(self, finale: asyncio.Future[Ending]) -> None:
        """Serve the client until it leaves, breaks a limit, or the server's `finale` comes."""
        with suppress(WebSocketDisconnect):
            await self._socket.accept()
            await self._socket.close(*await self._attend(finale))

    async def _attend(self, finale: asyncio.Future[Ending]) -> Ending:
        if len(self._room.outboxes) >= MAX_CLIENTS:
            return Ending(status.WS_1013_TRY_AGAIN_LATER, f"The server is full, with {MAX_CLIENTS} clients.")
        try:
            query = msgspec.convert(dict(self._socket.query_params), _Query, strict=False)
        except msgspec.ValidationError as error:
            return Ending(
                status.WS_1008_POLICY_VIOLATION, f"The address has a wrong {str(error).split('$.')[-1][:-1]}."
            )
        outbox = Outbox(query.role, self._waiting.set)
        self._room.join(outbox, query.run, query.after)
        duties = [asyncio.create_task(self._deliver(outbox)), asyncio.create_task(self._listen(outbox))]
        try:
            done, _ = await asyncio.wait([*duties, finale], return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._room.leave(outbox)
            for duty in duties:
                duty.cancel()
            await asyncio.gather(*duties, return_exceptions=True)
        ending = done.pop().result()
        await self._flush(outbox)
        return ending

    async def _deliver(self, outbox: Outbox) -> Ending:
        while not outbox.overflowed:
            await self._waiting.wait()
            self._waiting.clear()
            await self._flush(outbox)
            await self._socket.state.paced.keep_pace()
        return Ending(status.WS_1013_TRY_AGAIN_LATER, "This client fell too far behind. Connect again.")

    async def _flush(self, outbox: Outbox) -> None:
        for data in outbox.take(self._room.clock()):
            await self._socket.send_bytes(data)

    async def _listen(self, outbox: Outbox) -> Ending:
        allowance, then = float(MAX_REQUEST_RATE), self._room.clock()
        while (received := await self._socket.receive())["type"] == "websocket.receive":
            now = self._room.clock()
            allowance, then = min(allowance + (now - then) * MAX_REQUEST_RATE, MAX_REQUEST_RATE) - 1, now
            if allowance < 0:
                return Ending(status.WS_1008_POLICY_VIOLATION, f"More than {MAX_REQUEST_RATE} messages a second.")
            if answer := self._answer(received.get("bytes") or b"", outbox):
                outbox.put(Letter.of(answer))
        raise WebSocketDisconnect(received["code"])

    def _answer(self, data: bytes, outbox: Outbox) -> protocol.Ok | protocol.Error | None:
        now = self._room.clock()
        try:
            envelope = protocol.peek(data)
        except msgspec.DecodeError as error:
            cause = f" {error}." if isinstance(error, msgspec.ValidationError) else ""
            text = f"Send binary MessagePack maps, each with a string `type`.{cause}"
            return protocol.Error(time=now, id=None, text=text)
        try:
            if (request := protocol.read_request(data)) is None:
                if envelope.id is None:
                    return None
                raise BridgeError("This server does not know that type of request.")  # the sender is waiting
            self._carry_out(request, outbox)
        except (BridgeError, msgspec.DecodeError) as error:
            return protocol.Error(time=now, id=envelope.id, text=str(error))
        return protocol.Ok(time=now, id=envelope.id)

    def _carry_out(self, request: protocol.FromClient, outbox: Outbox) -> None:
        if outbox.role not in request.roles:
            raise BridgeError(f"A {outbox.role} may not send {protocol.type_of(type(request))}.")
        match request:
            case protocol.Subscribe():
                outbox.subscribe(request)
            case protocol.SetScene():
                self._shelf.open(request.scene, self._room)
            case protocol.SetState():
                self._room.director.set_state(request.state)
            case protocol.SwitchGestures():
                self._room.director.switch(request.on, request.names)
        self._room.announce_scene()
