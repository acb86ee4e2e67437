"""Setting up nats-server: TLS, JetStream, and an account for each class, so that none can read another."""

import os
import secrets
import shutil
from collections.abc import Sequence
from pathlib import Path

from vr_bridge.errors import BridgeError
from vr_bridge.serve.bus.address import KEY_VERSION, Key, class_named, read_key
from vr_bridge.store.certificate import own_certificate
from vr_bridge.store.files import write_json
from vr_bridge.store.home import home


def bus_folder() -> Path:
    return home() / "bus"


def key_path(class_name: str) -> Path:
    return bus_folder() / f"{class_named(class_name)}.key"


def broker_command(classes: Sequence[str], port: int, lan: bool) -> list[str]:
    """Writes the broker's settings and each class's key, and gives the command. A class keeps its password."""
    folder, names = bus_folder(), [class_named(name) for name in classes]
    if not (program := shutil.which("nats-server", path=os.environ.get("PATH", "") + os.pathsep + "/usr/sbin")):
        raise BridgeError("nats-server is not installed. On Debian or Ubuntu: sudo apt install nats-server")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    own_certificate([], secret := folder / "certificate.pem")
    certificate = "".join(secret.read_text("ascii").partition("-----END CERTIFICATE-----\n")[:2])
    accounts = {}
    for name in names:
        password = read_key(path).password if (path := key_path(name)).exists() else secrets.token_urlsafe(32)
        write_json(path, Key(KEY_VERSION, name, password, certificate))
        accounts[f"class-{name}"] = {"jetstream": "enabled", "users": [{"user": name, "password": password}]}
    settings = {
        "host": "0.0.0.0" if lan else "127.0.0.1",
        "port": port,
        "tls": {"cert_file": secret.absolute().as_posix(), "key_file": secret.absolute().as_posix(), "timeout": 10},
        "authorization": {"timeout": 10},
        "jetstream": {"store_dir": folder.absolute().as_posix()},
        "accounts": accounts,
    }
    write_json(folder / "nats.conf", settings)
    return [program, "--config", str(folder / "nats.conf")]
