"""One server with a class and an audience, beside a plain `websockets` broadcast of the same poses as JSON.

    python benchmarks/load.py [gateway] [tls] [alone] [plain] [--dancers 30] [--watchers 300] [--seconds 8]

Cameras of five dancers give ready-made poses at 30 Hz, evenly out of step. The desk takes every dancer, each watcher
one, and ten more clients never read. A pose's age runs from the moment that it is made until a client has read it, so
for a gateway it includes the station and nats-server, which run here too. CPU is the share of one core.
"""

import argparse
import asyncio
import itertools
import json
import os
import socket
import subprocess
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil
from crowd import FPS, Crowd, Listener, Troupe, serving
from websockets.asyncio.server import broadcast, serve

STATION, DEAF = 5, 10
ROWS = {
    "gateway": "a gateway, fed over NATS",
    "tls": "a gateway, with every client on TLS",
    "alone": "one server, with no broker",
    "plain": "`websockets`, JSON",
}


def stations(dancers: int) -> list[Troupe]:
    count = dancers // STATION
    return [Troupe(STATION, number / count) for number in range(count)]


def serve_ours(asked: argparse.Namespace) -> None:
    from vr_bridge.serve.access.lan import Lan
    from vr_bridge.serve.bus.address import Address
    from vr_bridge.serve.bus.service import join_class
    from vr_bridge.serve.listener import listen
    from vr_bridge.serve.scene_files import SceneFiles
    from vr_bridge.serve.server import Server, tune_interpreter

    os.environ["VR_BRIDGE_HOME"] += f"/{asked.serve}"
    feeds = stations(asked.dancers) if asked.serve in ("station", "alone") else []
    services = [join_class(Address.of(asked.bus[0], None, Path(asked.bus[1])), asked.serve)] if asked.bus else []
    tune_interpreter()
    with listen(0) as listener:
        lan = Lan(listener.getsockname()[1]) if asked.serve == "tls" else None
        with Server(listener, SceneFiles("studio"), *feeds, lan=lan, services=services) as server:
            token = [lan.devices.admit("the crowd", "instructor")[1]] if lan else []
            print(server.port, server.station.room.run, *token, flush=True)
            for _ in server.events():
                pass


async def serve_plain(dancers: int) -> None:
    """Each pose is encoded once, without spaces, and goes only to those who want it."""
    following = defaultdict(set)

    async def welcome(client):
        if name := client.request.path.partition("dancer=")[2]:
            await client.recv(), await client.recv()  # the two subscriptions that ours is sent
        following[name].add(client)
        await client.wait_closed()

    async def relay(first: int, troupe: Troupe) -> None:
        for count in itertools.count():
            await asyncio.sleep(troupe.pause())
            for dancer in troupe.frame(count).dancers:
                pose, name = dancer.pose, f"0123456789ab-{first + dancer.id}"
                fields = ("root", "rotations", "positions", "confidence", "inferred", "contacts")
                message = {"type": "pose", "time": pose.time, "dancer": name}
                message |= {field: getattr(pose, field).tolist() for field in fields}
                broadcast(following[""] | following[name], json.dumps(message, separators=(",", ":")))

    async with serve(welcome, "127.0.0.1", 0, compression=None, ping_interval=None) as server:
        troupes = stations(dancers)
        print(server.sockets[0].getsockname()[1], "0123456789ab", flush=True)
        await asyncio.gather(*(relay(STATION * number, troupe) for number, troupe in enumerate(troupes)))


def start_broker(running: ExitStack) -> tuple[psutil.Process, list[str]]:
    """With TLS and credentials, as `vr-bridge bus` starts it. Gives the arguments that reach it."""
    from vr_bridge.serve.bus.broker import broker_command, key_path

    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    broker = running.enter_context(psutil.Popen(broker_command(["load"], port, False), stderr=subprocess.DEVNULL))
    running.callback(broker.kill)
    return broker, ["--bus", f"nats://127.0.0.1:{port}", str(key_path("load"))]


def measure(kind: str, asked: argparse.Namespace) -> tuple[float, float]:
    with ExitStack() as running:
        os.environ["VR_BRIDGE_HOME"] = running.enter_context(tempfile.TemporaryDirectory())
        broker, bus = start_broker(running) if kind in ("gateway", "tls") else (None, [])
        server, (port, run, *token) = running.enter_context(
            serving(__file__, "--serve", kind, "--dancers", asked.dancers, *bus)
        )
        if broker:
            _, (_, run) = running.enter_context(
                serving(__file__, "--serve", "station", "--dancers", asked.dancers, *bus)
            )
        crowd, watchers = Crowd(), []
        names = [f"{run}-{number % asked.dancers + 1}" for number in range(asked.watchers + DEAF)]
        for number, name in enumerate(names):
            watchers.append(watcher := Listener(int(port), f"role=watcher&dancer={name}", *token))
            watcher.send(type="subscribe", dancers=[])  # the door is quicker while nobody is being sent poses
            if number < asked.watchers:
                crowd.add(watcher)
            crowd.listen(0)
        desk = crowd.add(Listener(int(port), "", *token))
        for watcher, name in zip(watchers, names, strict=True):
            watcher.send(type="subscribe", dancers=[name])
        readers = [desk, *watchers[: asked.watchers]]
        while not all(reader.ages for reader in readers):
            crowd.listen(0.1)
        crowd.listen(1)
        for reader in readers:
            reader.bytes, reader.ages = 0, []
        used, began = [sum(each.cpu_times()[:2]) for each in (server, broker or server)], time.perf_counter()
        crowd.listen(asked.seconds)
        seconds = time.perf_counter() - began
        cpu, relaying = np.subtract([sum(each.cpu_times()[:2]) for each in (server, broker or server)], used) / seconds
        memory = server.memory_info().rss / 1e6
    ages = np.concatenate([reader.ages for reader in readers]) * 1000
    share = len(ages) / (seconds * FPS * (asked.dancers + asked.watchers))
    size = sum(reader.bytes for reader in readers) / len(ages)
    delays = np.median(ages), np.percentile(ages, 99), np.percentile(desk.ages, 99) * 1000
    cells = f"{share:.1%}", *(f"{ms:.1f}" for ms in delays), f"{size:.0f}", f"{cpu:.1%}", f"{memory:.0f}"
    print(f"| {ROWS[kind]} | {' | '.join(cells)} | {f'{relaying:.1%}' if broker else ''} |", flush=True)
    return size, cpu / share


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="*", default=["gateway", "alone", "plain"], help=", ".join(ROWS))
    parser.add_argument("--dancers", type=int, default=30, help="a multiple of five")
    parser.add_argument("--watchers", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=8)
    parser.add_argument("--serve", help=argparse.SUPPRESS)
    parser.add_argument("--bus", nargs=2, help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.serve == "plain":
        asyncio.run(serve_plain(asked.dancers))
    elif asked.serve:
        serve_ours(asked)
    else:
        print(
            "| server | delivered | median age, ms | 99th percentile | the desk's | bytes a pose | CPU | MB | broker |"
        )
        print("| --- " * 9 + "|")
        costs = {kind: measure(kind, asked) for kind in asked.rows}
        if plain := costs.pop("plain", None):
            for kind, (size, cpu) in costs.items():
                print(f"{ROWS[kind]}: {size / plain[0]:.2f} of the bytes, and {cpu / plain[1]:.2f} of the CPU time.")
