"""`replay`, and what is kept of each dancer."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer, confirm

from vr_bridge import protocol
from vr_bridge.cli import bus, options, serve
from vr_bridge.cli.terminal import printable, remark, show, show_json
from vr_bridge.errors import BridgeError

if TYPE_CHECKING:
    from vr_bridge.body.motion import Motion
    from vr_bridge.store.people import Person

commands = Typer()


@commands.command()
def replay(
    takes: Annotated[
        list[str],
        Argument(metavar="TAKE", help="A dancer each: a motion file, a video, an attempt's id, or 'latest'."),
    ],
    loop: Annotated[bool, Option("--loop", help="Start again at the end, until stopped.")] = False,
    port: options.Port = protocol.DEFAULT_PORT,
    scene: serve.Scene = "studio",
    browser: serve.Browse = False,
    lan: serve.OnLan = False,
    broker: bus.Bus = None,
    bus_key: bus.BusKey = None,
    class_name: bus.Class = None,
    station: bus.StationName = None,
) -> None:
    """Serve recorded takes as if they were live, gestures and all, with no camera."""
    from vr_bridge.serve.replay import ReplayFeed

    def open_feeds() -> list[ReplayFeed]:
        return [ReplayFeed(_read(take), take, loop) for take in takes]

    services = bus.joining(broker, bus_key, class_name, station, port)
    serve.run(open_feeds, options.settings(), port, scene, browser, serve.lan_for(lan), services)


@commands.command("attempts")
def list_attempts(
    dancer: Annotated[str | None, Option("--dancer", metavar="NAME", help="List only this dancer's.")] = None,
    json: options.Json = False,
) -> None:
    """List the attempts and takes that are kept, oldest first."""
    from vr_bridge.serve.desk.records import Choice, rows_of

    found = rows_of(Choice(None if dancer is None else _find(dancer).id).attempts())
    for attempt in found:
        name, date = attempt.name, datetime.fromtimestamp(attempt.date).astimezone()
        if json:
            facts = {key: getattr(attempt, key) for key in ("id", "lesson", "score", "ending", "duration")}
            show_json(**facts, dancer=name, date=date.isoformat(timespec="seconds"))
        else:
            score = "" if attempt.score is None else int(attempt.score + 0.5)  # as the desk rounds
            lesson = attempt.lesson or f"({attempt.label or 'a take'})"
            show(f"{attempt.id}  {date:%Y-%m-%d %H:%M}  {score:>3}  {lesson:20} {name or '(not filed)'}")
    if not found and not json:
        remark("Nothing has been recorded yet.")


@commands.command()
def forget(
    name: Annotated[str, Argument(metavar="NAME", help="The dancer's name.")],
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Delete a dancer: her profile, and every attempt and take that is or may be hers."""
    from vr_bridge.store.marks import forget_with_marks

    person = _find(name)
    if yes or confirm(printable(f"Delete {person.name} and all her data, for good?"), abort=True, err=True):
        count = forget_with_marks(person.id)
        show(f"Deleted {person.name}, with {count} attempt{'s' * (count != 1)}.")


def _find(name: str) -> "Person":
    from vr_bridge.errors import not_among
    from vr_bridge.store.people import Person, list_people

    known = {person.id: person for person in list_people()}
    if not (person := known.get(Person.named(name).id)):
        raise BridgeError(not_among("dancer", name, [each.name for each in known.values()]))
    return person


def _read(take: str) -> "Motion":
    from vr_bridge.store import attempts, takes

    if (path := Path(take)).suffix == ".take":
        return takes.unpack(takes.read_frames(path))
    if path.suffix or path.exists():
        return options.read(path, options.settings())
    kept = attempts.list_attempts()
    if len(found := kept[-1:] if take == "latest" else [each for each in kept if each.id.startswith(take)]) != 1:
        trouble = "More than one attempt's id starts with" if found else "There is no file or attempt"
        raise BridgeError(f"{trouble} {take[:40]!r}. 'vr-bridge attempts' lists what has been recorded.")
    return takes.load_take(found[0].id)
