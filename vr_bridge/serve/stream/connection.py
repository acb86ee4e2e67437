"""One client, from its greeting to its close, whichever way its messages travel.

A socket's buffers hold minutes of poses, so a slow reader would see the past however new each pose was when it was
written. So marks go between the poses, which the client answers as it reads them, and no more is sent while it lags.
"""

import asyncio
import logging
import math
from functools import partial
from typing import NamedTuple, Protocol

import msgspec
from starlette import status

from vr_bridge import protocol
from vr_bridge.errors import BridgeError
from vr_bridge.room.outbox import Encoded, Outbox
from vr_bridge.room.room import Room
from vr_bridge.serve.access.gate import Caller
from vr_bridge.serve.access.rates import RateLimit
from vr_bridge.serve.metrics import Metrics

_log = logging.getLogger(__name__)

MAX_CLIENTS = 1000
MAX_DEVICE_CLIENTS = 8  # of one paired device that is not an instructor's
MAX_REQUEST_BYTES = 16_384
MAX_REQUEST_RATE = 100  # a second, and at once
MAX_REQUEST_FLOW = 65_536  # bytes a second, and at once: a subscription to thousands of names is slow to take up
MAX_UNSENT_BYTES = 4 * 2**20


class Ending(NamedTuple):
    """How a connection is closed. A close frame has room for 123 bytes of reason."""

    code: int
    reason: str


BEHIND = Ending(status.WS_1013_TRY_AGAIN_LATER, "This client fell too far behind. Connect again.")
FLOODED = Ending(status.WS_1008_POLICY_VIOLATION, f"More than {MAX_REQUEST_RATE} messages a second.")
SWAMPED = Ending(status.WS_1008_POLICY_VIOLATION, f"More than {MAX_REQUEST_FLOW // 1024} kB of messages a second.")
LEFT = Ending(status.WS_1000_NORMAL_CLOSURE, "It left.")


class Line(Protocol):
    """A way to a client. Nothing here waits."""

    stride: int  # frames between marks for a client that keeps up; at most twice as many are on their way

    def write(self, batch: list[bytes], mark: bool) -> int:
        """Send these, and then a mark if asked. Gives the bytes that still wait in this process."""


class _Query(msgspec.Struct):
    role: protocol.Role | None = None
    run: str = ""
    after: int = -1


class Clients:
    """All connections. What the room puts in their outboxes in one turn of the loop goes out together in the next."""

    def __init__(self, room: Room, metrics: Metrics) -> None:
        self.room, self.metrics = room, metrics
        self.connections: set[Connection] = set()
        self._woken: set[Connection] = set()
        self._finale: Ending | None = None

    def open(self, caller: Caller, asked: dict[str, str], line: Line) -> "Connection | Ending":
        try:
            query = msgspec.convert(asked, _Query, strict=False)
        except msgspec.ValidationError as error:
            wrong = str(error).split("$.")[-1][:-1]
            return Ending(status.WS_1008_POLICY_VIOLATION, f"The address has a wrong {wrong}.")
        if query.role and query.role != caller.role and caller.role != "instructor":
            return Ending(status.WS_1008_POLICY_VIOLATION, f"This device is paired as {caller.role}, not {query.role}.")
        if self._finale:
            return self._finale
        # The last places are kept for instructors, so that no crowd can lock the desk out.
        if len(self.connections) >= MAX_CLIENTS * (1 if caller.role == "instructor" else 0.99):
            return Ending(status.WS_1013_TRY_AGAIN_LATER, f"The server is full, with {len(self.connections)} clients.")
        if caller.role != "instructor" and len(own := self.of(caller.paired)) >= MAX_DEVICE_CLIENTS:
            oldest = min(own, key=lambda connection: connection.since)  # which a sleeping phone has left behind
            oldest.end(Ending(status.WS_1013_TRY_AGAIN_LATER, "This device has too many pages open."))
        connection = Connection(self, caller._replace(role=query.role or caller.role), line)
        self.connections.add(connection)
        self.room.join(connection.outbox, query.run, query.after)
        _log.info("%s joined as %s.", caller.label, connection.caller.role)
        return connection

    def of(self, paired: str) -> "list[Connection]":
        return [connection for connection in self.connections if connection.caller.paired == paired]

    def wake(self, connection: "Connection") -> None:
        if not self._woken:
            asyncio.get_running_loop().call_soon(self._deliver)
        self._woken.add(connection)

    def close(self, finale: Ending) -> None:
        self._finale = finale
        for connection in list(self.connections):
            connection.end(finale)

    def _deliver(self) -> None:
        woken, self._woken, now = self._woken, set(), self.room.clock()
        for connection in woken:
            self.metrics.sent += connection.deliver(now)


class Connection:
    def __init__(self, clients: Clients, caller: Caller, line: Line) -> None:
        self.caller, self.since = caller, clients.room.clock()
        self.outbox = Outbox(caller.role, partial(clients.wake, self), caller.device, caller.label)
        self.ended: asyncio.Future[Ending] = asyncio.get_running_loop().create_future()
        self._clients, self._room, self._line = clients, clients.room, line
        self._frames = 0.0  # sent since the last mark
        self._stride: float = line.stride
        self._marked = False  # whether a mark is unanswered
        self._due = self._slack = line.stride  # frames until the next mark; and after one, until its answer is needed
        self._flow = RateLimit(MAX_REQUEST_FLOW, MAX_REQUEST_FLOW)

    def deliver(self, now: float) -> int:
        """Send what waits, unless the client lags. Gives the bytes."""
        outbox = self.outbox
        if outbox.overflowed:
            self.end(BEHIND)
        if self._marked and self._frames >= self._slack:
            self._stride = 1  # one who lags is asked after every frame, which keeps her backlog shortest
            return 0
        if not (batch := outbox.take(now)):
            return 0
        self._frames += len(batch) / (len(outbox.posed) or 1)
        if mark := not self._marked and self._frames >= self._due:
            self._frames, self._marked, self._stride = 0, True, min(self._stride + 0.1, self._line.stride)
            self._slack = min(math.ceil(self._stride), 2 * self._line.stride - self._due)
        if self._line.write(batch, mark) > MAX_UNSENT_BYTES:  # it answers marks that it has not read
            self.end(BEHIND)
        return sum(map(len, batch))

    def caught_up(self) -> None:
        """The client has answered a mark."""
        held = self._marked and self._frames >= self._slack
        if self._marked:
            # Each answer wakes the room. One who answers before the next frame needs less slack, and is asked less.
            prompt = self._frames == 0 and self._stride == self._line.stride
            self._due = int(self._stride * (1.5 if prompt else 1))
        self._marked = False
        if held:
            self._clients.wake(self)

    def hear(self, data: bytes) -> None:
        if not self._flow.spend(len(data)):
            self.end(SWAMPED)
        if not self.ended.done() and (answer := self._answer(data)):
            self.outbox.put(Encoded.of(answer))

    def end(self, ending: Ending) -> None:
        """What still waits goes out first. Only the first ending counts."""
        if self in self._clients.connections:
            self._clients.connections.remove(self)
            self._room.leave(self.outbox)
            self._line.write(self.outbox.take(self._room.clock()), False)
            if not self.ended.done():
                self.ended.set_result(ending)
            self._clients.metrics.endings[ending.code] += 1
            _log.info("%s is gone. %s", self.caller.label, ending.reason)

    def _answer(self, data: bytes) -> protocol.Ok | protocol.Error | None:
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
            self._carry_out(request)
        except (BridgeError, msgspec.DecodeError) as error:
            return protocol.Error(time=now, id=envelope.id, text=str(error))
        except Exception:
            _log.exception("A request has failed through a fault in vr-bridge.")
            return protocol.Error(time=now, id=envelope.id, text="The server failed at that. Its log says why.")
        return protocol.Ok(time=now, id=envelope.id)

    def _carry_out(self, request: protocol.FromClient) -> None:
        if self.caller.role not in request.roles:
            raise BridgeError(f"A {self.caller.role} may not send {protocol.type_of(type(request))}.")
        if isinstance(request, protocol.Subscribe):
            self.outbox.subscribe(request)
        elif not isinstance(request, protocol.Ping):
            self._room.ask(request, self.outbox)
