"""This machine's addresses, read from its adapters. Nothing is sent to find them."""

import re
import socket
from ipaddress import IPv4Address, IPv4Network
from typing import Literal, NamedTuple

import psutil

_VPN = re.compile(r"^(u?tun|tap|wg|ppp|ipsec|zt)|vpn|tailscale|wireguard|zerotier|nordlynx|mullvad|warp|hamachi", re.I)
_VIRTUAL = re.compile(r"^(docker|br-|veth|virbr|vmnet|lxc|lxd|cni|podman|bridge\d)|vmware|virtualbox|vbox|wsl", re.I)
_CARRIER = IPv4Network("100.64.0.0/10")  # which mesh VPNs use


class Adapter(NamedTuple):
    name: str
    address: str
    kind: Literal["lan", "virtual", "vpn"]


def adapters() -> list[Adapter]:
    """Those that are up, with the one that a phone on the same Wi-Fi is most likely to reach first."""
    states, found = psutil.net_if_stats(), []
    for name, entries in psutil.net_if_addrs().items():
        for address in (IPv4Address(entry.address) for entry in entries if entry.family == socket.AF_INET):
            if name in states and states[name].isup and not (address.is_loopback or address.is_link_local):
                if _VPN.search(name) or "pointopoint" in states[name].flags:
                    found.append(Adapter(name, str(address), "vpn"))
                else:
                    found.append(Adapter(name, str(address), "virtual" if _VIRTUAL.search(name) else "lan"))
    return sorted(found, key=_unlikeliness)


def _unlikeliness(adapter: Adapter) -> tuple[bool, ...]:
    address, wireless = IPv4Address(adapter.address), adapter.name.lower().startswith(("wl", "wi-fi", "en0"))
    return adapter.kind != "lan", adapter.kind == "virtual", address in _CARRIER, not wireless, not address.is_private


def network_name() -> str:
    """What multicast DNS calls this machine, whatever its address."""
    label = re.sub(r"[^a-z0-9-]", "", socket.gethostname().partition(".")[0].lower())
    return f"{label or 'vr-bridge'}.local"
