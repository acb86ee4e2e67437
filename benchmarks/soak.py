"""A server for a whole evening: do its memory, files, threads and delay stay flat while clients come and go?

    python benchmarks/soak.py [--minutes 60]

One source is four dancers of ready-made poses at 30 Hz, one of whom is replaced every 20 s. The other is the real
pipeline on a drawn dancer at 3 fps, who leaves the picture for part of each minute. Each second a client joins, plain
or over TLS, and stays for up to 10 s. A quarter never read, and half leave without a goodbye. Every five seconds,
somebody fetches the metrics, a camera's picture and a little of the HTTP stream. The delay is at one client that stays.
"""

import argparse
import http.client
import itertools
import os
import random
import socket
import struct
import sys
import tempfile
import threading
import time
from contextlib import closing, suppress

import numpy as np
from crowd import Crowd, Listener, Troupe, serving

ROWS = 12


def serve() -> None:
    from vr_bridge.body.camera import Camera, Lens
    from vr_bridge.body.frame import Frame
    from vr_bridge.capture.live import Live
    from vr_bridge.capture.watch import Watch
    from vr_bridge.mannequin.choreography import demo_routine
    from vr_bridge.mannequin.studio import Studio
    from vr_bridge.pipeline.settings import Settings
    from vr_bridge.serve.access.lan import Lan
    from vr_bridge.serve.feed import LiveFeed
    from vr_bridge.serve.listener import listen
    from vr_bridge.serve.scene_files import SceneFiles
    from vr_bridge.serve.server import Server, tune_interpreter

    tune_interpreter()
    studio, motion = Studio(Camera(Lens((480, 360)))), demo_routine().motion
    minute = [studio.shoot([motion], count / 3) for count in range(30)] * 4 + [studio.draw([])] * 60
    frames = (Frame.from_bgr(picture, count / 3) for count, picture in enumerate(itertools.cycle(minute)))
    feeds = Troupe(4, turnover=20), LiveFeed(Watch(Live(frames, "a drawn dancer")), Settings())
    with listen(0) as listener:
        lan = Lan(listener.getsockname()[1])
        with Server(listener, SceneFiles("studio"), *feeds, lan=lan) as server:
            print(server.port, server.station.room.run, lan.devices.admit("the crowd", "instructor")[1], flush=True)
            for _ in server.events():
                pass


def look_in(port: int) -> None:
    for path in ("/metrics", "/api/cameras/1/picture", "/stream"):
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as web:
            web.request("GET", path)
            web.getresponse().read(2000)


def soak(minutes: float) -> None:
    chance, guests, joined = random.Random(0), [], 0
    with serving(__file__, "--serve") as (server, (port, run, token)):
        crowd, home, began = Crowd(), Crowd(), time.perf_counter()
        resident = home.add(Listener(int(port)))
        threading.Thread(target=home.listen, args=[60 * minutes], daemon=True).start()
        resident.send(type="subscribe", dancers=[f"{run}-1"])
        print("| minute | clients so far | MB | files | threads | poses a second | median age, ms | 99th percentile |")
        print("| --- " * 8 + "|")
        for row in range(1, ROWS + 1):
            while (now := time.perf_counter()) < began + 60 * minutes * row / ROWS:
                guest = Listener(
                    int(port), f"role={chance.choice(['watcher', 'dancer'])}&tab={joined}", token * (joined % 2)
                )
                guests.append((now + chance.uniform(0, 10), crowd.add(guest) if joined % 4 else guest))
                joined += 1
                for entry in [entry for entry in guests if entry[0] < now]:
                    guests.remove(entry)
                    leave(crowd, entry[1], politely=chance.random() < 0.5)
                if joined % 5 == 0:
                    look_in(int(port))
                crowd.listen(1)
            ages, resident.ages = np.array(resident.ages) * 1000, []
            files = server.num_handles() if sys.platform == "win32" else server.num_fds()
            held = f"{server.memory_info().rss / 1e6:.1f} | {files} | {server.num_threads()}"
            delay = f"{len(ages) * ROWS / 60 / minutes:.1f} | {np.median(ages):.1f} | {np.percentile(ages, 99):.1f}"
            print(f"| {minutes * row / ROWS:g} | {joined} | {held} | {delay} |", flush=True)
        print(f"\nThe server used {sum(server.cpu_times()[:2]) / 60 / minutes:.0%} of a core.")


def leave(crowd: Crowd, guest: Listener, politely: bool) -> None:
    with suppress(KeyError):
        crowd.remove(guest)
    if politely:
        guest.socket.send(b"\x88\x80\0\0\0\0")
    else:
        guest.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    guest.socket.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    if (asked := parser.parse_args()).serve:
        serve()
    else:
        with tempfile.TemporaryDirectory() as os.environ["VR_BRIDGE_HOME"]:
            soak(asked.minutes)
