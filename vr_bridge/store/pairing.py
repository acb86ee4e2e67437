"""The paired devices. Only a hash of each credential is kept, so the file lets nobody in."""

import hashlib
import secrets
import threading
import time
from collections import deque
from pathlib import Path

import msgspec

from vr_bridge.errors import BridgeError
from vr_bridge.protocol import Role
from vr_bridge.store.files import Stamp, read_json, stamps, write_json
from vr_bridge.store.home import home

VERSION = 1
MAX_DEVICES = 2000
MAX_NAME = 40  # characters


class Device(msgspec.Struct, frozen=True):
    id: str  # public
    name: str
    role: Role
    paired: float  # s since 1970
    digest: str


class _Stored(msgspec.Struct):
    version: int
    devices: list[Device]


def pairing_folder() -> Path:
    """Made on first use, for its owner's eyes only."""
    folder = home() / "pairing"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise BridgeError(f"Cannot make {folder}: {error.strerror}.") from error
    return folder


class Devices:
    """Any thread may use it. Another process may change the file, which `refresh` takes up."""

    def __init__(self) -> None:
        self._path = pairing_folder() / "devices.json"
        self._changing = threading.RLock()
        self._stamps: list[Stamp] | None = None
        self._by_digest: dict[str, Device] = {}
        self._revoked: deque[Device] = deque()
        self.refresh()

    @property
    def all(self) -> list[Device]:
        return list(self._by_digest.values())

    def holder(self, token: str) -> Device | None:
        return self._by_digest.get(_digest(token))

    def admit(self, name: str, role: Role) -> tuple[Device, str]:
        """A new device, and its credential, which cannot be had again."""
        token = secrets.token_urlsafe(32)
        name = " ".join("".join(filter(str.isprintable, name)).split())[:MAX_NAME] or "A device"
        device = Device(secrets.token_hex(4), name, role, round(time.time()), _digest(token))
        with self._changing:
            self.refresh()
            if len(self._by_digest) >= MAX_DEVICES:
                raise BridgeError(f"{MAX_DEVICES} devices are paired already. Revoke some with: vr-bridge revoke")
            self._keep([*self.all, device])
        return device, token

    def revoke(self, *ids: str) -> None:
        with self._changing:
            self.refresh()
            if unknown := set(ids) - {device.id for device in self.all}:
                raise BridgeError(f"No device {min(unknown)!r} is paired. List them with: vr-bridge devices")
            self._keep([device for device in self.all if device.id not in ids])

    def take_revoked(self) -> list[Device]:
        """Those that have gone since the last call, by whatever means."""
        return [self._revoked.popleft() for _ in range(len(self._revoked))]

    def refresh(self) -> None:
        with self._changing:
            if (found := stamps(self._path)) != self._stamps:
                advice = "Delete it, and pair the devices again."
                self._become(read_json(self._path, _Stored, VERSION, advice).devices if found else [])
                self._stamps = found

    def _keep(self, devices: list[Device]) -> None:
        write_json(self._path, _Stored(VERSION, devices))
        self._become(devices)
        self._stamps = None  # so that the next `refresh` reads it

    def _become(self, devices: list[Device]) -> None:
        before, self._by_digest = self._by_digest, {device.digest: device for device in devices}
        self._revoked += [device for digest, device in before.items() if digest not in self._by_digest]


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
