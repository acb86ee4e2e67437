"""`serve` and `demo`."""

import logging
import os
import sys
import threading
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

from vr_bridge import protocol
from vr_bridge.cli import bus, options
from vr_bridge.cli.pairing import Noticeboard
from vr_bridge.cli.terminal import remark, show
from vr_bridge.errors import BridgeError

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from vr_bridge.pipeline.settings import Settings
    from vr_bridge.serve.access.lan import Lan
    from vr_bridge.serve.feed import LiveFeed
    from vr_bridge.serve.sources import Feed
    from vr_bridge.serve.station import Service

_log = logging.getLogger(__name__)

Sources = Annotated[
    list[str] | None,
    Option(
        "--source",
        metavar="CAMERA|FILE|URL",
        help="A camera's number or name, a video, a stream, 'phone' for the camera page, or 'none'. Repeat for more.",
    ),
]
OnLan = Annotated[bool, Option("--lan", help="Let phones and headsets on this network pair, and show a QR code.")]
Cert = Annotated[Path | None, Option("--cert", metavar="FILE", help="A TLS certificate of your own, in PEM form.")]
Key = Annotated[Path | None, Option("--key", metavar="FILE", help="Its private key, if that is a file of its own.")]
Address = Annotated[
    str, Option("--address", metavar="HOST", show_default=False, help="The name or address to put in the QR code.")
]
Moves = Annotated[
    Path | None, Option("--moves", metavar="PATH", help="Name the moves of 'train moves' as they are danced.")
]
Verbose = Annotated[bool, Option("--verbose", help="Also log who joins, leaves, pairs and is refused.")]
Scene = Annotated[
    str, Option("--scene", metavar="NAME", help="studio, club, playground, a scene of your own, or the path of one.")
]
Browse = Annotated[bool, Option("--browser/--no-browser", help="Whether to open the stage in a browser.")]

Vmc = Annotated[
    list[str] | None,
    Option("--vmc", metavar="HOST:PORT", help="Send the dancer to a VMC receiver. Repeat for each further dancer."),
]
Vrchat = Annotated[
    list[str] | None,
    Option("--vrchat", metavar="HOST:PORT", help="Send her to VRChat's OSC trackers. Repeat likewise."),
]
AllTrackers = Annotated[
    bool, Option("--all-trackers", help="For VRChat: chest, knees and elbows, beside hips and feet.")
]
Osc = Annotated[list[str] | None, Option("--osc", metavar="HOST:PORT", help="Send gestures and commands as OSC.")]


def serve(
    source: Sources = None,
    port: options.Port = protocol.DEFAULT_PORT,
    scene: Scene = "studio",
    people: options.People = 1,
    fov: options.Fov = None,
    height: options.Height = None,
    mirrored: options.Mirrored = None,
    models: options.Models = None,
    library: options.LibraryPath = None,
    gestures: options.GesturesPath = None,
    moves: Moves = None,
    browser: Browse = False,
    lan: OnLan = False,
    cert: Cert = None,
    key: Key = None,
    address: Address = "",
    vmc: Vmc = None,
    vrchat: Vrchat = None,
    all_trackers: AllTrackers = False,
    osc: Osc = None,
    verbose: Verbose = False,
    broker: bus.Bus = None,
    bus_key: bus.BusKey = None,
    class_name: bus.Class = None,
    station: bus.StationName = None,
) -> None:
    """Stream dancers and their commands, live."""
    from vr_bridge.serve.moves import naming_moves

    settings = options.settings(people, fov, height, models, library, gestures)
    network = lan_for(lan, cert, key, address)
    services = bus.joining(broker, bus_key, class_name, station, port) + _outputs(vmc, vrchat, osc, all_trackers)
    services.append(naming_moves(moves))
    open_feeds = partial(_open_feeds, source or [], settings, mirrored)
    run(open_feeds, settings, port, scene, browser, network, services, verbose)


def demo(
    port: options.Port = protocol.DEFAULT_PORT,
    scene: Scene = "studio",
    models: options.Models = None,
    browser: Browse = True,
    lan: OnLan = False,
    vmc: Vmc = None,
    vrchat: Vrchat = None,
    all_trackers: AllTrackers = False,
    osc: Osc = None,
) -> None:
    """Run everything on a drawn dancer, with no camera."""
    from vr_bridge.serve.feed import LiveFeed

    settings = options.settings(models=models)

    def open_feeds() -> list[LiveFeed]:
        options.fetch_networks(models)
        return [LiveFeed.demo(settings)]

    services = _outputs(vmc, vrchat, osc, all_trackers)
    run(open_feeds, settings, port, scene, browser, lan_for(lan), services)


def _outputs(
    vmc: list[str] | None, vrchat: list[str] | None, osc: list[str] | None, all_trackers: bool
) -> "list[Service]":
    if all_trackers and not vrchat:
        raise BadParameter("--all-trackers goes with --vrchat.")
    if not (vmc or vrchat or osc):
        return []
    from vr_bridge.serve.osc.outputs import Outputs

    return [Outputs(vmc or [], vrchat or [], osc or [], all_trackers)]


def lan_for(
    lan: bool, cert: Path | None = None, key: Path | None = None, address: str = ""
) -> "Callable[[int], Lan] | None":
    from vr_bridge.serve.access.lan import Lan

    if not lan and (cert or key or address):
        raise BadParameter("--cert, --key and --address go with --lan.")
    if key and not cert:
        raise BadParameter("--key goes with --cert.")
    return (lambda port: Lan(port, cert, key, address)) if lan else None


def _open_feeds(sources: list[str], settings: "Settings", mirrored: bool | None) -> "list[LiveFeed]":
    from vr_bridge.capture.posted import PostedCamera
    from vr_bridge.serve.feed import LiveFeed
    from vr_bridge.serve.sources import MAX_SOURCES

    if len(sources) > MAX_SOURCES:
        raise BridgeError(f"One server takes up to {MAX_SOURCES} sources. Join more servers with --bus.")
    wanted: list[str | None] = [source for source in sources if source != "none"] if sources else [None]
    if wanted:
        options.fetch_networks(settings.models)
    phones = iter(["the phone"] if sources.count("phone") == 1 else (f"phone {n + 1}" for n in range(MAX_SOURCES)))
    return [
        LiveFeed(PostedCamera(next(phones)), settings, mirrored)
        if source == "phone"
        else LiveFeed.open(source, settings, mirrored, recover=True)
        for source in wanted
    ]


def run(
    open_feeds: "Callable[[], Sequence[Feed]]",
    settings: "Settings",
    port: int,
    scene: str,
    browser: bool,
    network: "Callable[[int], Lan] | None",
    services: "Sequence[Service]",
    verbose: bool = False,
) -> None:
    from vr_bridge.cli.logs import timed_log
    from vr_bridge.serve.listener import listen
    from vr_bridge.serve.scene_files import SceneFiles
    from vr_bridge.serve.server import Server, tune_interpreter

    scene_files = SceneFiles(scene, settings.gestures)
    with listen(port, network is not None) as listener, timed_log(verbose):
        lan = network(listener.getsockname()[1]) if network else None
        feeds = open_feeds()
        tune_interpreter()
        try:
            with Server(listener, scene_files, *feeds, settings=settings, lan=lan, services=services) as server:
                show(f"Watching {' and '.join(feed.monitor.name for feed in feeds) or 'no camera'}. Ctrl-C stops.")
                show(f"Stage:  {server.url}")
                show(f"Desk:   {server.url}desk")
                show(f"Stream: {server.url.replace('http', 'ws')}ws")
                commentary = _Commentary(scene_files.director.info(), settings.people * len(feeds) != 1)
                invitations = Noticeboard(server)
                if browser:
                    _browse(invitations.page)
                for event in server.events(idle=invitations.refresh):
                    commentary.tell(event)
            remark("The video has ended.")
        except KeyboardInterrupt:  # which is how a server is meant to end
            remark("Stopped.")


def _browse(url: str) -> None:
    import webbrowser

    # With no desktop, Python would start a text browser, which takes over the terminal.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


class _Commentary:
    """A line for each gesture, command and change of scene. Advice to a dancer is given once."""

    def __init__(self, scene: protocol.SceneInfo, name_dancers: bool) -> None:
        self._scene, self._name_dancers = scene, name_dancers
        self._advised: set[str] = set()

    def tell(self, event: protocol.Streamed) -> None:
        who = f"dancer {event.dancer.rpartition('-')[2]}: " * self._name_dancers
        match event:
            case protocol.Gesture():
                show(f"{who}gesture {event.name} ({event.side}, {event.confidence:.0%})")
            case protocol.Command():
                show(f"{who}command {event.name}" + "".join(f" {key}={value}" for key, value in event.args.items()))
            case protocol.Scene():
                self._compare(event.scene)
            case protocol.Notice(topic="source"):
                _log.warning("%s", event.text or "Pictures are coming.")
            case protocol.Notice(topic="bus" | "storage" | "lessons"):
                _log.warning("%s", event.text or f"The trouble with the {event.topic} is over.")
            case protocol.Notice(topic="scene" | "gestures"):
                remark(event.text or "The mistake is put right.")
            case protocol.Notice() | protocol.Status(tracking="tracked") if event.text not in {"", *self._advised}:
                self._advised.add(event.text)
                remark(event.text)

    def _compare(self, scene: protocol.SceneInfo) -> None:
        before, self._scene = self._scene, scene
        if (scene.name, scene.state) != (before.name, before.state):
            show(f"scene {scene.name}, state {scene.state}")
        elif (scene.title, scene.stage, scene.states) != (before.title, before.stage, before.states):
            show(f"scene {scene.name} reloaded")
        known, knew = ({gesture.name for gesture in info.gestures} for info in (scene, before))
        for name in sorted(known ^ knew):
            show(f"{'learned' if name in known else 'forgot'} {name}")
