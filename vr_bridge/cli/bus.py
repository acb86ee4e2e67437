"""`bus`, and the options with which `serve` joins a class."""

import re
import subprocess
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option, Typer

from vr_bridge.cli.terminal import remark, show
from vr_bridge.errors import BridgeError

if TYPE_CHECKING:
    from vr_bridge.serve.station import Service

BUS_PORT = 4223  # Debian's package starts a broker of its own on 4222
_ROUTINE = re.compile(r"\[INF\]|Plaintext passwords")  # they are random, and in a file that only this user can read

commands = Typer()
Bus = Annotated[
    str | None, Option("--bus", metavar="nats://HOST:PORT", envvar="VR_BRIDGE_BUS", help="Join a class on this broker.")
]
BusKey = Annotated[Path | None, Option("--bus-key", metavar="FILE", help="The class's key, from 'vr-bridge bus'.")]
Class = Annotated[str | None, Option("--class", metavar="NAME", help="The class to join. By default, the key's.")]
StationName = Annotated[
    str | None, Option("--station", metavar="NAME", help="This server's name in the class. By default, the machine's.")
]


@commands.command()
def bus(
    classes: Annotated[list[str], Argument(metavar="CLASS", help="A name for each class.")],
    port: Annotated[int, Option("--port", metavar="N", min=1, max=65535, help="The broker's port.")] = BUS_PORT,
    lan: Annotated[bool, Option("--lan", help="Let other machines connect.")] = False,
) -> None:
    """Start nats-server for classes across many machines, with TLS and a key for each class."""
    from vr_bridge.serve.access.network import adapters
    from vr_bridge.serve.bus.broker import broker_command, key_path

    command = broker_command(classes, port, lan)
    host = next((adapter.address for adapter in adapters() if lan), "127.0.0.1")

    def announce() -> None:
        show("The bus is running. Ctrl-C stops." + ("" if lan else " Other machines can join only with --lan."))
        for key in map(key_path, classes):
            show(f"\nCopy {key} to each of that class's machines, and keep it from everybody else. On each, run:")
            show(f"  vr-bridge serve --bus nats://{host}:{port} --bus-key {key.name}")

    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", errors="replace") as broker:
        try:
            for line in broker.stderr or ():
                if "Server is ready" in line:
                    announce()
                elif not _ROUTINE.search(line):
                    remark(line.rstrip())
            if broker.wait():
                raise BridgeError("nats-server has stopped. Its last lines above say why.")
        except KeyboardInterrupt:  # which is how it is meant to end
            broker.terminate()
            broker.communicate()
            remark("Stopped.")


def joining(url: str | None, key: Path | None, class_name: str | None, name: str | None, port: int) -> "list[Service]":
    """The service for `serve`'s options, if they ask for one."""
    if not url:
        if key or class_name or name:
            raise BadParameter("--bus-key, --class and --station go with --bus.")
        return []
    from vr_bridge.serve.bus.address import Address
    from vr_bridge.serve.bus.service import join_class, station_name

    if name is not None and not (0 < len(name) <= 40 and name.isprintable()):
        raise BadParameter("--station takes 1 to 40 printable characters.")
    address, name = Address.of(url, class_name, key), name or station_name(port)
    return [join_class(address, name, partial(show, f"Joined the class {address.class_name} as {name}."))]
