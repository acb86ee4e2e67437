"""What `--lan` adds to a server: a certificate, paired devices, invitations, and an answer to apps that look for it."""

import asyncio
import logging
import re
import socket
from ipaddress import ip_address
from pathlib import Path
from typing import cast

import msgspec

from vr_bridge import protocol
from vr_bridge.errors import BridgeError
from vr_bridge.serve.access.invitations import Invitations
from vr_bridge.serve.access.network import adapters, network_name
from vr_bridge.serve.access.rates import RateLimit, RateLimits
from vr_bridge.store.pairing import Devices

_log = logging.getLogger(__name__)

QUESTION = b"vr-bridge?"
WRONG_CODES = 10  # a minute from one address, and ten times as many from all together


class Lan:
    """`address` is what links should name in place of this machine's own: HOST, or HOST:PORT behind a proxy."""

    def __init__(self, port: int, cert: Path | None = None, key: Path | None = None, address: str = "") -> None:
        from vr_bridge.store.certificate import given_certificate, own_certificate  # 11 MB, which only --lan needs

        if address and not re.fullmatch(r"[A-Za-z0-9.-]+(:[0-9]{1,5})?", address):
            raise BridgeError(f"--address takes a name or an address, such as 192.168.1.20, not {address!r}.")
        self.port = port
        self.certificate = given_certificate(cert, key) if cert else own_certificate(_own_hosts())
        self.self_signed = cert is None
        self.devices = Devices()
        self.invitations = Invitations(self.certificate.pin)
        self.cookie = (
            f"__Host-vr-bridge-{self.certificate.pin[:8] if self.self_signed else port}"  # ports share cookies
        )
        self.wrong_codes = RateLimits(WRONG_CODES / 60, WRONG_CODES)
        self.all_wrong_codes = RateLimit(WRONG_CODES / 6, WRONG_CODES * 10)
        self._address, _, proxy_port = (address or self.certificate.host).partition(":")
        self.public_port = int(proxy_port or port)

    def hosts(self) -> list[str]:
        """As they are now, the likeliest first and the network name last."""
        *addresses, name = _own_hosts()
        return [*dict.fromkeys(filter(None, [self._address, *addresses])), name]

    def url(self) -> str:
        return f"https://{self.hosts()[0]}:{self.public_port}/"

    def link(self, role: protocol.Role, brief: bool = False) -> str:
        """The secret comes after the #, which browsers never send, so it is in no proxy's log."""
        return f"{self.url()}pair#s={self.invitations.link(role, brief).text}&k={self.certificate.pin}"

    def invitation(self, role: protocol.Role, brief: bool = False) -> protocol.Invitation:
        import segno

        link, code = self.link(role, brief), self.invitations.code(role)
        picture = segno.make_qr(link).svg_data_uri(scale=6, light="#fff")
        left = code.expires - self.invitations.clock()
        return protocol.Invitation(role, link, f"{code.text[:4]}-{code.text[4:]}", round(left), picture)

    async def be_found(self, address: str) -> None:
        """Answer apps that look for this server, until cancelled."""
        name = network_name().removesuffix(".local")
        answer = msgspec.json.encode({"pin": self.certificate.pin, "port": self.port, "name": name})
        try:
            transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(
                lambda: _Beacon(answer), (address, self.port), family=socket.AF_INET
            )
        except OSError as error:
            _log.warning("Apps cannot find this server by themselves. UDP port %d: %s.", self.port, error.strerror)
            return
        try:
            await asyncio.Future()
        finally:
            transport.close()


def _own_hosts() -> list[str]:
    return [*(adapter.address for adapter in adapters()), network_name()]


class _Beacon(asyncio.DatagramProtocol):
    """Only for private addresses, and not often, so that nobody can turn it on a third party."""

    def __init__(self, answer: bytes) -> None:
        self._answer, self._limit = answer, RateLimit(50, 100)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.DatagramTransport, transport)

    def datagram_received(self, data: bytes, sender: tuple[str | object, int]) -> None:
        if data == QUESTION and not ip_address(str(sender[0])).is_global and self._limit.spend():
            self._transport.sendto(self._answer, sender)
