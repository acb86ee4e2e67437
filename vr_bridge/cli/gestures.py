"""`vr-bridge recognize`, `teach`, `gestures` and `train gestures`."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vr_bridge import protocol
from vr_bridge.cli import options
from vr_bridge.cli.batch import each_file
from vr_bridge.cli.listing import Listing
from vr_bridge.cli.terminal import progress, remark, show, show_json, show_matrix
from vr_bridge.errors import BridgeError

if TYPE_CHECKING:
    from vr_bridge.client import Client
    from vr_bridge.formats.taught import Taught
    from vr_bridge.learn.rehearsal import Record
    from vr_bridge.pipeline.settings import Settings
    from vr_bridge.train.gestures.folder import Confusion

gestures = typer.Typer(cls=Listing, help="List, remove and share gestures.")
Name = Annotated[str, typer.Argument(metavar="NAME", help="The gesture's name.")]
Replace = Annotated[bool, typer.Option("--replace", help="Take the place of a taught gesture with the same name.")]


def recognize(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Motion files or videos.")],
    fov: options.Fov = None,
    mirrored: options.Mirrored = None,
    fps: options.Fps = None,
    size: options.Size = None,
    models: options.Models = None,
    network: options.GesturesPath = None,
    json: options.Json = False,
) -> None:
    """List the gestures in recorded motion or video."""
    from vr_bridge.recognize import recognizer
    from vr_bridge.recognize.spotter import open_network
    from vr_bridge.store.gestures import load_taught

    settings, taught = options.settings(fov=fov, models=models), load_taught()
    own = open_network(network) if network else None
    for file, take in each_file(files, lambda path: options.read(path, settings, mirrored, fps, size)):
        found = recognizer.recognize(take, taught, own)
        for gesture in found:
            time, confidence = round(gesture.time, 3), round(gesture.confidence, 3)
            if json:
                show_json(file=file, time=time, gesture=gesture.name, confidence=confidence, side=gesture.side)
            else:
                show(f"{time:8.2f} s  {gesture.name:15} {gesture.side:6}{confidence:4.0%}  {file}")
        if not found and not json:
            remark(f"No gesture in {file}.")


def teach(
    name: Name,
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE", help="An example each. With none, they are recorded.")
    ] = None,
    held: Annotated[
        bool | None, typer.Option("--held/--movement", help="Which kind it is. By default the examples decide.")
    ] = None,
    how: Annotated[str, typer.Option(metavar="TEXT", help="How to do it, for the list and the page.")] = "",
    replace: Replace = False,
    examples: Annotated[int, typer.Option(metavar="N", min=1, max=10, help="How many to record live.")] = 5,
    seconds: Annotated[float, typer.Option(metavar="S", min=1, max=8, help="How long to record each.")] = 4,
    source: Annotated[
        str | None, typer.Option(metavar="CAMERA|URL", help="Record from this, not from a server or the first camera.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=65535, help="Record from the server on this port.")
    ] = None,
    fov: options.Fov = None,
    mirrored: options.Mirrored = None,
    fps: options.Fps = None,
    size: options.Size = None,
    models: options.Models = None,
) -> None:
    """Teach a movement or a held pose from three to five examples. A running server takes it up at once."""
    from vr_bridge.formats.taught import check_name
    from vr_bridge.learn import teach as teaching
    from vr_bridge.learn.rehearsal import rehearse, through_server
    from vr_bridge.store.gestures import check_room, keep_taught, load_taught

    check_name(name, how)
    check_room(name, replace)
    if not files and source is None and (client := _running_server(port)):  # which holds the camera
        request = protocol.Teach(name=name, how=how, held=held, examples=examples, seconds=seconds, replace=replace)
        with client:
            _conclude(name, through_server(client, request, _say))
        return
    settings, others = options.settings(fov=fov, models=models), load_taught()
    if files:
        takes = [(str(file), options.read(file, settings, mirrored, fps, size)) for file in files]
    else:
        with _recorder(source, settings, mirrored) as record:
            takes = rehearse(name, record, examples, seconds, held, _say)
    gesture = teaching.teach(name, takes, held, how)
    keep_taught(gesture)
    _conclude(_describe(gesture), teaching.review(gesture, takes, others))


def _conclude(taught: str, warnings: list[str]) -> None:
    show(f"Taught {taught}.")
    for warning in warnings:
        remark(f"Warning: {warning}")


@gestures.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context, json: options.Json = False) -> None:
    if context.invoked_subcommand is None:
        list_gestures(json=json)


@gestures.command("list")
def list_gestures(network: options.GesturesPath = None, json: options.Json = False) -> None:
    """List every gesture, and how to do it."""
    from vr_bridge.learn.vocabulary import vocabulary
    from vr_bridge.store.gestures import load_taught

    for name, entry in vocabulary(load_taught(), network).items():
        if json:
            show_json(gesture=name, origin=entry.origin, held=entry.held, how=entry.how)
        else:
            show(f"{name:15} {entry.origin:9} {'held pose' if entry.held else 'movement':10} {entry.how}")


@gestures.command()
def remove(name: Name) -> None:
    """Forget a taught gesture."""
    from vr_bridge.store.gestures import forget_taught

    forget_taught(name)
    show(f"Removed {name}.")


@gestures.command()
def export(name: Name, out: Annotated[Path, typer.Option(metavar="FILE", help="Such as bow.gesture.")]) -> None:
    """Write a taught gesture to a file, to share it. The file holds joint positions, and no picture."""
    from vr_bridge.formats.taught import read_taught, write_taught
    from vr_bridge.store.gestures import find_taught

    options.spare(out, read_taught, "a taught gesture")
    write_taught(out, find_taught(name))
    show(f"Wrote {out}.")


@gestures.command("import")
def import_gesture(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Made by 'gestures export'.")],
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Keep it under another name.")] = None,
    replace: Replace = False,
) -> None:
    """Add a gesture that someone has shared."""
    import dataclasses

    from vr_bridge.formats.taught import read_taught
    from vr_bridge.store.gestures import check_room, keep_taught

    gesture = read_taught(file)
    gesture = dataclasses.replace(gesture, name=name or gesture.name)
    check_room(gesture.name, replace)
    keep_taught(gesture)
    show(f"Added {_describe(gesture)}.")


def train_gestures(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A folder of clips for each label.")],
    out: Annotated[Path, typer.Option(metavar="PATH", help="The network, to give to --gestures.")],
    quick: Annotated[bool, typer.Option("--quick", help="Train for a fifth of the time.")] = False,
    method: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The graph's partition: tao, uniform, distance, spatial, velocity."),
    ] = None,
    models: options.Models = None,
    json: options.Json = False,
) -> None:
    """Train the graph network on labelled clips, and show how it does on people whom it has not seen."""
    options.require_torch()
    from vr_bridge.formats.atomic import replacing
    from vr_bridge.recognize.spotter import open_network
    from vr_bridge.train.gestures import folder as training

    settings, partition = options.settings(models=models), training.partition_named(method)
    options.spare(out, open_network, "a gesture network")
    clips = training.read_clips(folder, lambda path: options.read(path, settings), remark)
    with replacing(out) as draft, progress("Training") as report:
        confusion, model = training.train_on(clips, partition, quick, report)
        draft.write_bytes(model)
    if json:
        show_json(out=str(out), accuracy=confusion.accuracy, **vars(confusion))
    else:
        _show_confusion(confusion)
    remark(f"Wrote {out}, trained on every clip. Use it with --gestures.")


def _show_confusion(confusion: "Confusion") -> None:
    show_matrix(confusion.labels, confusion.matrix)
    if confusion.tested:
        people = f"trained on {', '.join(confusion.trained)}; tested on {', '.join(confusion.tested)}"
        show(f"Cross-subject accuracy: {confusion.accuracy:.1%} ({people}).")
    else:
        show(f"Accuracy on every second clip: {confusion.accuracy:.1%}.")
        remark("For a cross-subject test, name the clips of two or more people like s01_take1.npz.")


def _running_server(port: int | None) -> "Client | None":
    from vr_bridge.client import Client

    try:
        return Client(port or protocol.DEFAULT_PORT, tab="teach")
    except BridgeError:
        if port:
            raise
        return None


@contextmanager
def _recorder(source: str | None, settings: "Settings", mirrored: bool | None) -> Iterator["Record"]:
    from vr_bridge.learn.rehearsal import from_results
    from vr_bridge.serve.feed import LiveFeed

    options.fetch_networks(settings.models)
    with closing(LiveFeed.open(source, settings, mirrored)) as feed, closing(each for each in feed) as results:
        yield from_results(results)


def _say(line: str, signal: bool) -> None:
    remark(line)
    if signal and sys.stderr.isatty():
        print("\a", end="", file=sys.stderr, flush=True)  # she is across the room, or in a headset


def _describe(gesture: "Taught") -> str:
    count = len(gesture.examples)
    return f"{gesture.name}, a {'held pose' if gesture.held else 'movement'}, from {count} example{'s' * (count > 1)}"
