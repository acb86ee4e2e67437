"""One connection to the broker: its streams, its clock, and files sent in pieces."""

import asyncio
import hashlib
import logging
import ssl
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Literal, TypeAlias

import nats.errors
import nats.js.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import api

from vr_bridge.errors import BridgeError
from vr_bridge.serve.bus.address import Address
from vr_bridge.serve.bus.messages import Parcel

_log = logging.getLogger(__name__)

Stream: TypeAlias = Literal["events", "records", "parcels", "clock"]
FAILURES = (nats.errors.Error, OSError, TimeoutError)
PATIENCE = 10.0  # s
_HOUR, _WEEK = 3600.0, 7 * 86_400.0
_KEPT: dict[Stream, float] = {"events": _HOUR, "records": _WEEK, "parcels": _WEEK, "clock": 30.0}  # s
_REPEATS = _HOUR  # within which the broker knows a message that is sent again
_PIECE = 256 * 1024  # bytes; a broker takes up to 1 MiB in a message


class ClassClock:
    """The broker's clock is the class's. It stamps what it stores, and the quickest recent round trip counts."""

    def __init__(self) -> None:
        self.ahead = time.time() - time.perf_counter()  # s by which it is ahead of the room's; a guess until `note`
        self._trips: deque[tuple[float, float]] = deque(maxlen=10)

    def note(self, sent: float, stamped: float, answered: float) -> None:
        trip, ahead = answered - sent, stamped - (sent + answered) / 2
        if self._trips and abs(ahead - self.ahead) > trip + min(self._trips)[0] + 0.01:
            self._trips.clear()  # the broker's clock has been set
        self._trips.append((trip, ahead))
        self.ahead = min(self._trips)[1]


def explain(error: BaseException) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return "Its certificate is not trusted. Give --bus-key the class's key, as that broker wrote it."
    if isinstance(error, nats.errors.SecureConnWantedError):
        return "It does not use TLS, which a broker on another machine must."
    if "authorization" in str(error).lower():
        return "It refuses this server's credentials. Give --bus-key the class's key."
    if isinstance(error, BridgeError):
        return str(error)
    if isinstance(error, nats.js.errors.APIError):
        return f"JetStream says: {error.description or 'it is not switched on'}."
    return "It does not answer."


def _is_worth_telling(record: logging.LogRecord) -> bool:
    """asyncio warns of how nats-py begins TLS, whenever such a connection ends."""
    return not str(record.msg).startswith("returning true from eof_received()")


class Line:
    def __init__(self, client: Client, class_name: str) -> None:
        self.client = client
        self._streams, self._class = client.jetstream(timeout=PATIENCE), class_name

    @classmethod
    @asynccontextmanager
    async def to(cls, address: Address) -> AsyncIterator["Line"]:
        """It is not opened again when it breaks: `client.is_closed` says so, and calls raise one of `FAILURES`."""

        async def note(error: Exception) -> None:
            """A broken line shows by itself, but what a subscription's callback raises comes only here."""
            if not isinstance(error, FAILURES):
                _log.error("A message from the bus could not be dealt with.", exc_info=error)

        logging.getLogger("asyncio").addFilter(_is_worth_telling)
        client = Client()
        try:
            await client.connect(
                f"nats://{address.place}",
                user=address.user,
                password=address.password,
                tls=address.tls,
                error_cb=note,
                allow_reconnect=False,
                max_reconnect_attempts=1,  # this also counts for the first connection, which would take two minutes
                reconnect_time_wait=0,
                connect_timeout=5,
                no_echo=True,
            )
            line = cls(client, address.class_name)
            for stream in _KEPT:
                await line._make(stream)
            yield line
        finally:
            with suppress(Exception):
                await asyncio.wait_for(client.close(), 1)

    def subject(self, *words: str) -> str:
        return ".".join(["vrb", self._class, *words])

    async def set_clock(self, clock: ClassClock) -> None:
        sent = time.perf_counter()
        receipt = await self._streams.publish(self.subject("clock", "now"))
        answered = time.perf_counter()
        if stamp := (await self._streams.get_msg(self._name("clock"), receipt.seq)).time:
            clock.note(sent, stamp.timestamp(), answered)

    async def store(self, stream: Stream, about: str, data: bytes, name: str | None = None) -> int:
        """Its number in the stream. Sending the same `name` again stores nothing more."""
        headers = {"Nats-Msg-Id": name} if name else None
        return (await self._streams.publish(self.subject(stream, about), data, headers=headers)).seq

    async def erase(self, stream: Stream, about: str) -> AsyncIterator[api.RawStreamMsg]:
        """Each message, which is then overwritten. JetStream's own purge would leave it in the broker's files."""
        number = 0
        while message := await self._next(stream, about, number + 1):
            yield message
            try:
                await self._streams.delete_msg(self._name(stream), number := message.seq or 0)
            except nats.js.errors.APIError:
                if (still := await self._next(stream, about, number)) and still.seq == number:
                    raise  # otherwise another server was quicker

    async def purge(self, stream: Stream, about: str) -> None:
        async for _ in self.erase(stream, about):
            pass

    async def extent(self, stream: Stream) -> tuple[str, int]:
        """What tells this stream from an earlier one of its name, and the number of its last message."""
        info = await self._streams.stream_info(self._name(stream))
        return str(info.config.description), info.state.last_seq

    async def follow(self, stream: Stream, after: int) -> AsyncIterator[Msg]:
        """Every message after that number, in order and with no gap, for ever."""
        config = api.ConsumerConfig(
            deliver_policy=api.DeliverPolicy.BY_START_SEQUENCE,
            opt_start_seq=after + 1,
            ack_policy=api.AckPolicy.NONE,
            inactive_threshold=PATIENCE,
            mem_storage=True,
        )
        inbox = await self._streams.subscribe(self.subject(stream, ">"), stream=self._name(stream), config=config)
        count = 0
        while True:
            message = await inbox.next_msg(timeout=None)
            if message.metadata.sequence.consumer != (count := count + 1):
                raise nats.errors.StaleConnectionError
            yield message

    async def upload(self, about: str, data: bytes) -> Parcel:
        name = f"{about}-{hashlib.sha256(data).hexdigest()[:16]}"
        starts = range(0, len(data), _PIECE)
        return [await self.store("parcels", about, data[at : at + _PIECE], f"{name}-{at}") for at in starts]

    async def download(self, parcel: Parcel) -> bytes | None:
        """None if it has been deleted, or has expired."""
        try:
            return b"".join([(await self._streams.get_msg(self._name("parcels"), n)).data or b"" for n in parcel])
        except nats.js.errors.NotFoundError:
            return None

    async def _next(self, stream: Stream, about: str, number: int) -> api.RawStreamMsg | None:
        """From that number on. nats-server 2.9 finds no last message of a subject once its last has been deleted."""
        try:
            return await self._streams.get_msg(self._name(stream), number, self.subject(stream, about), next=True)
        except nats.js.errors.NotFoundError:
            return None

    def _name(self, stream: Stream) -> str:
        return f"vrb-{self._class}-{stream}"

    async def _make(self, stream: Stream) -> None:
        with suppress(nats.js.errors.NotFoundError):
            await self.extent(stream)
            return
        try:
            await self._streams.add_stream(
                name=self._name(stream),
                description=f"Made by vr-bridge at {time.time_ns()}",
                subjects=[self.subject(stream, ">")],
                max_age=_KEPT[stream],
                duplicate_window=min(_REPEATS, _KEPT[stream]),
                storage=api.StorageType.MEMORY if stream == "clock" else api.StorageType.FILE,
            )
        except nats.js.errors.BadRequestError:  # another server has just made it
            await self.extent(stream)
