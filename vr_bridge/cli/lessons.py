"""`vr-bridge score` and `vr-bridge lessons`."""

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from vr_bridge.cli import options
from vr_bridge.cli.batch import each_file
from vr_bridge.cli.listing import Listing
from vr_bridge.cli.terminal import progress, remark, show, show_json
from vr_bridge.errors import BridgeError

if TYPE_CHECKING:
    from vr_bridge.coach.assessment import Assessment
    from vr_bridge.coach.terms import Level, Limb
    from vr_bridge.formats.lesson import Lesson, Section
    from vr_bridge.pipeline.settings import Settings

commands = typer.Typer()
lessons = typer.Typer(cls=Listing, help="Make, list, revise and share lessons.")
commands.add_typer(lessons, name="lessons")

Name = Annotated[str, typer.Argument(metavar="LESSON", help="A lesson's name, or a .lesson file.")]
Tempo = Annotated[float | None, typer.Option(metavar="BPM", help="Counts a minute.")]
Mirror = Annotated[
    bool | None, typer.Option("--mirror/--same-side", help="Whether the dancer follows the teacher as in a mirror.")
]


@commands.command()
def score(
    attempts: Annotated[list[str], typer.Argument(metavar="ATTEMPT", help="Motion files or videos.")],
    reference: Annotated[str, typer.Option(metavar="FILE", help="A lesson, by name or file; a motion file or video.")],
    level: Annotated[str, typer.Option(metavar="NAME", help="beginner, intermediate or advanced.")] = "intermediate",
    leave_out: Annotated[
        list[str] | None, typer.Option(metavar="LIMB", help="left_arm, right_arm, left_leg, right_leg or trunk.")
    ] = None,
    mirror: Mirror = None,
    start: Annotated[
        float | None, typer.Option(metavar="S", help="When the music starts in the attempt. By default it is found.")
    ] = None,
    speed: Annotated[float | None, typer.Option(metavar="X", help="The speed that the music was played at.")] = None,
    delay: Annotated[
        float | None, typer.Option(metavar="MS", min=-1000, max=2000, help="Camera and sound delay to take off.")
    ] = None,
    fov: options.Fov = None,
    models: options.Models = None,
    json: options.Json = False,
) -> None:
    """Score attempts at a routine from 0 to 100, and say what to fix."""
    import msgspec

    from vr_bridge.coach import scoring
    from vr_bridge.coach.terms import Allowance, Play

    limbs = [re.sub("[- ]", "_", limb.strip().lower()) for each in leave_out or () for limb in each.split(",")]
    allowance = Allowance(cast("Level", level.lower()), cast("tuple[Limb, ...]", tuple(limbs)))
    settings = options.settings(fov=fov, models=models)
    lesson, origin = _reference(reference, settings)
    lesson, plays = _revised(lesson, mirrored=mirror), []
    if start is not None or speed is not None:
        plays, origin = [Play(start or 0.0, 0.0, lesson.duration, 1.0 if speed is None else speed)], 0.0

    def judge(path: Path) -> "Assessment":
        take = options.read(path, settings)
        return scoring.score(replace(take, times=take.times - origin - (delay or 0) / 1000), lesson, plays, allowance)

    for file, found in each_file(attempts, judge):
        if json:
            show_json(file=file, **msgspec.to_builtins(found))
        else:
            _show_assessment(file, found)


@lessons.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context, json: options.Json = False) -> None:
    if context.invoked_subcommand is None:
        list_lessons(json)


@lessons.command("list")
def list_lessons(json: options.Json = False) -> None:
    """List the lessons that a server offers."""
    from vr_bridge.formats.lesson import read_plan
    from vr_bridge.store.lessons import lesson_paths

    for name, path in lesson_paths().items():
        try:
            _show_lesson(name, read_plan(path), json, whole=False)
        except BridgeError as error:
            remark(f"Warning: {error}")


@lessons.command()
def make(
    source: Annotated[Path, typer.Argument(metavar="FILE", help="A video, a motion file, or a .lesson file to add.")],
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="By default, the file's name.")] = None,
    music: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Sound that starts with the take. By default, the video's.")
    ] = None,
    tempo: Tempo = None,
    mirror: Mirror = None,
    fov: options.Fov = None,
    models: options.Models = None,
    json: options.Json = False,
) -> None:
    """Make a lesson, with proposed sections and key poses. A running server offers it at once."""
    from vr_bridge.formats.lesson import LONGEST_NAME, SUFFIX, read_lesson
    from vr_bridge.formats.motion import MOTION_SUFFIXES
    from vr_bridge.learn.lessons import make_lesson
    from vr_bridge.store.lessons import add_lesson

    if source.suffix.lower() == SUFFIX and not music:
        lesson = _revised(read_lesson(source), title=title, tempo=tempo, mirrored=mirror)
    else:
        settings, title = options.settings(fov=fov, models=models), title or source.stem[:LONGEST_NAME]
        if source.suffix.lower() not in MOTION_SUFFIXES and source.is_file():
            options.fetch_networks(models)
        with progress("Following the teacher") as report:
            lesson = make_lesson(
                source, title, music, tempo=tempo, mirrored=bool(mirror), settings=settings, report=report
            )
    _show_lesson(add_lesson(lesson), lesson, json)


@lessons.command()
def edit(
    name: Name,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="What dancers see it called.")] = None,
    tempo: Tempo = None,
    first_beat: Annotated[float | None, typer.Option(metavar="S", help="When count 1 first falls.")] = None,
    section: Annotated[
        list[str] | None, typer.Option(metavar="NAME=S-S", help="Such as Chorus=8-16.5. Give all of them, in order.")
    ] = None,
    keep: Annotated[
        str | None, typer.Option(metavar="S-S", help="Cut away all but these seconds, last of all.")
    ] = None,
    mirror: Mirror = None,
    json: options.Json = False,
) -> None:
    """Revise a lesson. With no option, show its sections and key poses."""
    from vr_bridge.formats.lesson import write_lesson
    from vr_bridge.learn.lessons import trim
    from vr_bridge.store.lessons import replace_lesson

    sections = tuple(map(_section, section)) if section else None
    old = _open(name)
    lesson = _revised(old, title=title, tempo=tempo, first_beat=first_beat, sections=sections, mirrored=mirror)
    lesson = lesson if keep is None else trim(lesson, *_span(keep))
    if lesson is not old and _is_file(name):
        write_lesson(Path(name), lesson)
    elif lesson is not old:
        replace_lesson(name, lesson)
    _show_lesson(name, lesson, json)


@lessons.command()
def export(name: Name, out: Annotated[Path, typer.Option(metavar="FILE", help="A .lesson file.")]) -> None:
    """Write a lesson to a file, which 'lessons make' adds on another computer."""
    from vr_bridge.formats.lesson import SUFFIX, write_lesson

    if not _is_file(str(out)):
        raise BridgeError(f"The name of a lesson's file ends in {SUFFIX}, and {out} does not.")
    write_lesson(out, _open(name))
    remark(f"Wrote {out}.")


@lessons.command()
def remove(name: Annotated[str, typer.Argument(metavar="NAME", help="The lesson's name.")]) -> None:
    """Remove a lesson. Attempts at it stay."""
    from vr_bridge.store.lessons import delete_lesson

    delete_lesson(name)
    remark(f"Removed {name}.")


def _is_file(name: str) -> bool:
    from vr_bridge.formats.lesson import SUFFIX

    return name.lower().endswith(SUFFIX)


def _open(name: str) -> "Lesson":
    from vr_bridge.formats.lesson import read_lesson
    from vr_bridge.store.lessons import load_lesson

    return read_lesson(Path(name)) if _is_file(name) else load_lesson(name)


def _reference(name: str, settings: "Settings") -> tuple["Lesson", float]:
    """With the time that its first frame had."""
    from vr_bridge.learn.lesson_outline import as_reference

    if _is_file(name) or not (Path(name).suffix or Path(name).exists()):
        return _open(name), 0.0
    take = options.read(Path(name), settings)
    try:
        return as_reference(take), float(take.times[0])
    except BridgeError as error:
        raise BridgeError(f"{name}: {error}") from error


def _revised(lesson: "Lesson", **changes: object) -> "Lesson":
    given = {name: value for name, value in changes.items() if value is not None}
    return replace(lesson, **given) if given else lesson  # type: ignore[arg-type]


def _span(text: str) -> tuple[float, float]:
    if not (times := re.fullmatch(r"\s*(\d+(?:\.\d*)?)\s*[-\u2013]\s*(\d+(?:\.\d*)?)\s*", text)):
        raise BridgeError(f"Expected a start and an end in seconds, such as 8-16.5, and not {text[:40]!r}.")
    return float(times[1]), float(times[2])


def _section(text: str) -> "Section":
    from vr_bridge.formats.lesson import Section

    name, _, span = text.rpartition("=")
    return Section(name.strip(), *_span(span))


def _show_lesson(name: str, lesson: "Lesson", json: bool, whole: bool = True) -> None:
    import msgspec

    if json:
        plan = ("title", "duration", "tempo", "first_beat", "mirrored", "sections", "key_poses")
        show_json(name=name, **{key: msgspec.to_builtins(getattr(lesson, key)) for key in plan})
        return
    show(
        f"{name:24} {lesson.title}: {lesson.duration:.0f} s at {lesson.tempo:.4g} bpm" + ", mirrored" * lesson.mirrored
    )
    for section in lesson.sections if whole else ():
        poses = ", ".join(f"{time:.1f}" for time in lesson.key_poses if section.start <= time < section.end)
        show(f"{section.start:8.2f} -{section.end:7.2f} s  {section.name:20} " + f"key poses at {poses}" * bool(poses))


def _show_assessment(file: str, found: "Assessment") -> None:
    def number(value: float | None) -> str:
        return "-" if value is None else f"{value:.0f}"

    show(f"{file}: {number(found.score)}  (shape {number(found.shape)}, timing {number(found.timing)})")
    show(f"  {'':24} score  shape  timing  ms late")
    for each in found.sections:
        columns = "".join(
            f"{number(v):>{w}}" for v, w in ((each.score, 6), (each.shape, 7), (each.timing, 8), (each.late_ms, 9))
        )
        show(f"  {each.name:24}{columns}" + f"  {each.status.replace('_', ' ')}" * (each.status != "danced"))
    for said in found.feedback:
        show(f"  {said.text}")
