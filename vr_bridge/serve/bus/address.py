"""Where a class's broker is, and how to get in."""

import ipaddress
import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

import msgspec

from vr_bridge.errors import BridgeError
from vr_bridge.store.files import read_json

KEY_VERSION = 1


class Key(msgspec.Struct, frozen=True):
    """The file that lets a server into one class. The class's name is also its user's."""

    version: int
    name: str
    password: str
    certificate: str  # the broker's, in PEM form


def class_named(name: str) -> str:
    """It goes into subjects and file names."""
    if not re.fullmatch("[A-Za-z0-9][A-Za-z0-9_-]{0,31}", name):
        raise BridgeError(f"A class's name is 1 to 32 letters, digits, hyphens and underscores, not {name[:40]!r}.")
    return name.lower()


def read_key(path: Path) -> Key:
    return read_json(path, Key, KEY_VERSION, "A class's key is the file that 'vr-bridge bus' writes for it.")


@dataclass(frozen=True)
class Address:
    place: str  # host and port, which are safe to show
    class_name: str
    user: str | None
    password: str | None = field(repr=False)
    tls: ssl.SSLContext | None  # None only on loopback

    @classmethod
    def of(cls, url: str, class_name: str | None = None, key_path: Path | None = None) -> "Address":
        """A key trusts only the broker that wrote it, at any address. With none, the system's authorities decide."""
        try:
            parts = urlsplit(url.strip())
            host, port = parts.hostname, parts.port or 4222
        except ValueError:
            host = None
        if not host or parts.scheme not in ("nats", "tls"):
            raise BridgeError("--bus takes an address such as nats://192.168.1.20:4223.")
        place = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        if not key_path:
            user, password = (part and unquote(part) for part in (parts.username, parts.password))
            tls = None if parts.scheme == "nats" and _is_loopback(host) else ssl.create_default_context()
            return cls(place, class_named(class_name or "class"), user, password, tls)
        key = read_key(key_path)
        if class_named(class_name or key.name) != key.name:
            raise BridgeError(f"{key_path} is the key of the class {key.name!r}, and not of {class_name!r}.")
        pinned = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        pinned.check_hostname = False
        try:
            pinned.load_verify_locations(cadata=key.certificate)
        except (ssl.SSLError, ValueError, TypeError) as error:
            raise BridgeError(f"The certificate in {key_path} is damaged. Copy the file again.") from error
        return cls(place, key.name, key.name, key.password, pinned)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
