"""`vr-bridge doctor`."""

from collections.abc import Callable, Iterator
from importlib.resources import files
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

import typer

from vr_bridge.cli import options
from vr_bridge.cli.terminal import as_typed, remark, show, show_json
from vr_bridge.errors import BridgeError
from vr_bridge.protocol import DEFAULT_PORT

if TYPE_CHECKING:
    from vr_bridge.pipeline.settings import Settings

Findings: TypeAlias = Iterator[tuple[Literal["ok", "warning", "problem"], str]]

_WATCH, _PATIENCE = 3.0, 30.0  # s: to look at a camera's picture, and to wait for the dancer to do as asked
_PHONE_PATIENCE = 60.0  # s
_BY_PHONE = "vr-bridge serve --lan --source phone"
_SMOOTH = 24  # frames a second; below this, fast moves suffer
_ADVICE = {
    "too dark": "Add light in front of the dancer, not behind her.",
    "feet out of view": "Step back, or tilt the camera down.",
    "hands out of view": "Step back, or move to the middle of the picture.",
    "head out of view": "Step back, or tilt the camera up.",
}


def doctor(
    source: Annotated[
        str | None,
        typer.Option(metavar="CAMERA|URL", help="Also switch this camera on, and check its picture and frame rate."),
    ] = None,
    check_mirror: Annotated[
        bool, typer.Option("--check-mirror", help="Find out from a raised right hand whether the camera is mirrored.")
    ] = False,
    check_phone: Annotated[
        bool, typer.Option("--check-phone", help="Find out whether a phone on this Wi-Fi can reach this computer.")
    ] = False,
    port: options.Port = DEFAULT_PORT,
    models: options.Models = None,
    json: options.Json = False,
) -> None:
    """Check the cameras, models, port, network and speed, and say what to fix."""
    settings = options.settings(models=models)
    failed = []

    def check(name: str, findings: Callable[[], Findings]) -> None:
        for status, text in _without_raising(findings()):
            if json:
                show_json(check=name, status=status, text=text)
            else:
                show(f"{status:8}{name:9}{as_typed(text)}")
            if status == "problem":
                failed.append(name)

    check("cameras", _cameras)
    check("port", lambda: _port(port))
    check("network", lambda: _network(port))
    if check_phone and "port" not in failed:
        check("phone", lambda: _phone(port))
    check("pages", _pages)
    check("data", _data)
    check("models", lambda: _models(settings))
    if "models" not in failed:
        check("speed", lambda: _speed(settings))
        if source == "phone":
            check("picture", _phone_picture)
        elif check_mirror:
            check("mirror", lambda: _mirror(source, settings))
        elif source:
            check("picture", lambda: _picture(source, settings))
    if failed:
        raise typer.Exit(1)


def _without_raising(findings: Findings) -> Findings:
    try:
        yield from findings
    except BridgeError as error:
        yield "problem", str(error)


def _cameras() -> Findings:
    from vr_bridge.capture.webcam import list_cameras
    from vr_bridge.store.cameras import recall

    cameras = list_cameras()
    for camera in cameras:
        memory = recall(camera.name)
        known = ["mirrored"] * memory.mirrored + ["calibrated"] * (memory.calibration is not None)
        yield "ok", ", ".join([f"{camera.number}: {camera.name}", *known])
    if not cameras:
        yield "warning", f"None found. `demo` and `process` need none. Plug one in, or use a phone: {_BY_PHONE}"


def _port(port: int) -> Findings:
    from vr_bridge.serve.listener import listen

    listen(port).close()
    yield "ok", f"{port} is free."


def _network(port: int) -> Findings:
    from vr_bridge.serve.access.network import adapters
    from vr_bridge.serve.access.reachability import ISOLATION, firewall

    found = adapters()
    if not (homes := [adapter for adapter in found if adapter.kind == "lan"]):
        yield "warning", "This computer is on no Wi-Fi or wired network, so no phone can reach it."
    else:
        yield "ok", f"With --lan, phones are sent to {homes[0].address} ({homes[0].name})."
    for other in homes[1:]:
        yield "ok", f"For a phone on {other.name}'s network, add: --address {other.address}"
    for vpn in (adapter for adapter in found if adapter.kind == "vpn"):
        yield (
            "warning",
            f"{vpn.name} is a VPN, which may cut phones off. Disconnect it, or let it allow the local network.",
        )
    if advice := firewall(port):
        yield "warning", advice
    if homes:
        yield "ok", f"{ISOLATION} To try this one: vr-bridge doctor --check-phone"


def _phone(port: int) -> Findings:
    from vr_bridge.serve.access.network import adapters
    from vr_bridge.serve.access.reachability import ISOLATION, Doorbell

    if found := adapters():
        doorbell = Doorbell(port)
        remark(f"Within a minute, open this in the phone's browser: http://{found[0].address}:{doorbell.port}/")
        if address := doorbell.wait(_PHONE_PATIENCE):
            yield "ok", f"{address} has reached this computer."
        else:
            yield (
                "problem",
                f"No phone came. Put it on the same Wi-Fi, with no VPN, and check the firewall. {ISOLATION}",
            )


def _pages() -> Findings:
    if not (files("vr_bridge.serve") / "pages" / "index.html").is_file():
        raise BridgeError("The stage page has not been built. In the clone, run: pip install -e .")
    yield "ok", "The stage page is built."


def _data() -> Findings:
    from tempfile import TemporaryFile

    from vr_bridge.store.gestures import load_taught
    from vr_bridge.store.home import home

    try:
        home().mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=home()).close()
    except OSError as error:
        raise BridgeError(
            f"Cannot write in {home()}: {error.strerror}. Set VR_BRIDGE_HOME to another folder."
        ) from error
    yield "ok", f"Kept in {home()}. Taught gestures: {len(load_taught())}."


def _models(settings: "Settings") -> Findings:
    from vr_bridge.models.blazepose import cache_folder

    options.fetch_networks(settings.models)
    yield "ok", f"The pose networks are ready in {cache_folder()}."


def _speed(settings: "Settings") -> Findings:
    from vr_bridge.pipeline.checks import try_mannequin

    trial = try_mannequin(settings)
    if not trial.seen:
        raise BridgeError("The networks did not find a drawn dancer. Try without --models, or install again.")
    fps = 1 / trial.seconds_a_frame
    text = f"A 720p frame takes {1000 * trial.seconds_a_frame:.1f} ms: up to {fps:.0f} a second for one dancer."
    yield ("ok", text) if fps >= 30 else ("warning", f"{text} Close other programs, and plug a laptop in.")


def _phone_picture() -> Findings:
    yield "warning", f"A phone shows and checks its own picture, once it is paired. Run: {_BY_PHONE}"


def _picture(source: str, settings: "Settings") -> Findings:
    from vr_bridge.capture.live import open_live
    from vr_bridge.pipeline.checks import try_frames

    with open_live(source) as live:
        if not live.paced:
            remark(f"Go to your spot, and face the camera. This waits up to {_PATIENCE:.0f} seconds to see all of you.")
        frames = iter(live)
        for _, first in zip(range(1 if live.paced else round(_PATIENCE / _WATCH)), frames, strict=False):
            trial = try_frames(chain([first], frames), settings, _WATCH)
            if trial.seen and set(trial.problems) <= {"too dark"}:
                break
    text = f"{live.name} gives {trial.size[0]} x {trial.size[1]} at {trial.fps:.0f} frames a second."
    yield ("ok", text) if trial.fps >= _SMOOTH else ("warning", f"{text} Webcams slow down in poor light: add some.")
    if not trial.seen:
        yield "warning", "Nobody is in view. Stand about three big steps from the camera, and check again."
    elif advice := [f"{problem.capitalize()}. {_ADVICE[problem]}" for problem in trial.problems if problem in _ADVICE]:
        yield from (("warning", text) for text in advice)
    else:
        yield "ok", "The dancer is in view from head to foot, and well lit."


def _mirror(source: str | None, settings: "Settings") -> Findings:
    from vr_bridge.capture.live import open_live
    from vr_bridge.pipeline.checks import shows_mirrored
    from vr_bridge.store.cameras import recall, remember

    with open_live(source) as live:
        remark("Face the camera, raise your RIGHT hand beside your head, and hold it there. Keep the left one down.")
        mirrored = shows_mirrored(live, settings, _PATIENCE)
    if mirrored is None:
        raise BridgeError(
            "No raised hand was seen. Step back until your shoulders and hand are in view, and try again."
        )
    text = f"{live.name} is {'mirrored' if mirrored else 'not mirrored'}."
    if live.paced:
        yield "ok", f"{text} Give --mirrored with this file." if mirrored else text
    else:
        remember(live.name, recall(live.name).seen(mirrored))
        yield "ok", f"{text} This is remembered for it."
