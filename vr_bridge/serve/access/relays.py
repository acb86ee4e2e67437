"""Whether a connection from loopback was made by a program that passes on other machines' traffic.

Most proxies give themselves away in a request's headers. A plain tunnel adds none, so its process is looked at.
"""

import os
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal, TypeAlias

import psutil

# A "host" serves other machines. It may be a tunnel, or as well a game that reads the stream for itself.
Maker: TypeAlias = Literal["client", "host", "relay"]

_RELAYS = re.compile(
    r"(auto)?ssh(d(-session)?)?|plink|putty|dropbear|socat|nc|ncat|netcat|rinetd|redir|stunnel\d?|systemd-socket-.*|adb"
    r"|nginx|caddy|haproxy|traefik|envoy|httpd|apache2|squid|mitm(proxy|dump|web)"
    r"|ngrok|cloudflared|tailscaled|frpc|bore|chisel|rathole|zrok|devtunnel|playit|pagekite|gost|wstunnel"
    r"|code-tunnel|ghostunnel|inlets(-pro)?|jprq|loclx|pgrok|pinggy|tunnelto|gs-netcat"
)
_last_owners: list[int] = []  # most connections come from the same few programs


def maker_of(peer_port: int, port: int) -> Maker:
    """What connected from `peer_port` to the server's `port`. It is slow, so call it on a thread."""
    pids, moment = psutil.pids(), int(time.monotonic() / 5)
    relays = [pid for pid in pids if _is_relay(pid, moment)]
    hidden = False
    for pid in dict.fromkeys([*_last_owners, *relays, *reversed(pids)]):
        try:
            held = psutil.Process(pid).net_connections("tcp")
        except (psutil.Error, OSError) as error:
            hidden |= pid in relays and isinstance(error, psutil.AccessDenied)
            continue
        if _between(held, peer_port, port):
            _last_owners[:] = list(dict.fromkeys([pid, *_last_owners]))[:4]
            return "relay" if pid in relays else "client" if pid == os.getpid() else _by_conduct(held, port)
    # Another user's program, or one that has sent its request and hung up before it could be found.
    return "relay" if hidden or _has_hung_up(peer_port, port) else "client"


def _has_hung_up(peer_port: int, port: int) -> bool:
    """False on a system that lists no sockets, not even the server's own."""
    with suppress(psutil.Error, OSError):
        if held := psutil.Process().net_connections("tcp"):
            return not any(each.status == psutil.CONN_ESTABLISHED for each in _between(held, port, peer_port))
    return False


def _between(held: Sequence[Any], near: int, far: int) -> list[Any]:
    return [each for each in held if each.raddr and (each.laddr.port, each.raddr.port) == (near, far)]


def _by_conduct(held: Sequence[Any], port: int) -> Maker:
    """Only a relay has a reason to answer on the server's own port number, at another address."""
    if any(each.laddr and each.laddr.port == port for each in held):
        return "relay"
    doors = {each.laddr.port for each in held if each.status == psutil.CONN_LISTEN}
    visited = any(each.raddr and each.laddr.port in doors and each.raddr.ip != each.laddr.ip for each in held)
    return "host" if visited else "client"


@lru_cache(4096)
def _is_relay(pid: int, moment: int) -> bool:
    """Asked afresh at each `moment`, since numbers are used again."""
    with suppress(psutil.Error):
        return bool(_RELAYS.fullmatch(psutil.Process(pid).name().lower().removesuffix(".exe")))
    return False
