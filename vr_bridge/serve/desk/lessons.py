"""Routes for making, revising and sharing lessons."""

import asyncio
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta
from starlette.responses import Response

from vr_bridge.errors import BridgeError
from vr_bridge.formats.lesson import SUFFIX, Section, read_lesson, shipped_lessons
from vr_bridge.pipeline.settings import Settings
from vr_bridge.protocol import INSTRUCTORS, SectionInfo
from vr_bridge.room.lesson_catalog import sections_of
from vr_bridge.serve.desk.clips import lesson_clips
from vr_bridge.serve.desk.jobs import Job, Outcome
from vr_bridge.serve.desk.transfers import as_she_knows_it, download, packed, query, start_on_upload
from vr_bridge.serve.web.routes import Call, route
from vr_bridge.serve.workers import Progress
from vr_bridge.store.attempts import find_attempt
from vr_bridge.store.lessons import add_lesson, delete_lesson, lesson_path, load_lesson, replace_lesson
from vr_bridge.store.marks import REVISING
from vr_bridge.store.takes import load_take


class Plan(msgspec.Struct, frozen=True):
    """What can be edited of a lesson."""

    title: str
    tempo: float
    first_beat: float
    sections: list[SectionInfo]
    mirrored: bool


class LessonSheet(msgspec.Struct, frozen=True):
    """A lesson, without its motion and music."""

    plan: Plan
    duration: float
    key_poses: list[float]
    marks: int
    shipped: bool  # it comes with vr-bridge
    own: bool  # she has made or revised it, so there is a file of hers to delete


class _Order(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The body is the `file`, or nothing for a `take`, and then the `music`."""

    title: Annotated[str, Meta(max_length=80)]
    file: Annotated[str, Meta(max_length=255)] = ""
    take: str = ""
    music: Annotated[str, Meta(max_length=255)] = ""
    music_bytes: Annotated[int, Meta(ge=0)] = 0


class _Span(msgspec.Struct, forbid_unknown_fields=True):
    start: float
    end: float


def _make(upload: Path, order: _Order, settings: Settings, progress: Progress) -> Outcome:
    from vr_bridge.learn.lessons import make_lesson

    music = _split_off(upload, order.music_bytes) if order.music_bytes else None
    if upload.suffix.lower() == SUFFIX and not music:
        lesson = replace(read_lesson(upload), title=order.title)
    else:
        source = load_take(order.take) if order.take else upload
        try:
            lesson = make_lesson(source, order.title, music, settings=settings, report=progress)
        except BridgeError as error:
            raise (as_she_knows_it(error, music, order.music) if music else error) from None
    return Outcome("It is ready to teach.", lesson=add_lesson(lesson))


def _split_off(upload: Path, size: int) -> Path:
    """Moves the last `size` bytes to a file of their own."""
    if (start := upload.stat().st_size - size) < 0:
        raise BridgeError("The upload is shorter than its music is said to be.")
    tail = upload.with_name("uploaded-music")
    try:
        with upload.open("r+b") as whole, tail.open("wb") as part:
            whole.seek(start)
            shutil.copyfileobj(whole, part)
            whole.truncate(start)
    except OSError as error:
        raise BridgeError(f"The server cannot keep the music: {error.strerror}.") from error
    return tail


def _revise(name: str, plan: Plan) -> None:
    sections = tuple(Section(each.name, each.start, each.end) for each in plan.sections)
    changes: dict[str, Any] = msgspec.structs.asdict(plan) | {"sections": sections}
    with REVISING:
        replace_lesson(name, replace(load_lesson(name), **changes))


def _trim(name: str, span: _Span) -> str:
    from vr_bridge.learn.lessons import trim

    lesson = trim(load_lesson(name), span.start, span.end)
    return add_lesson(replace(lesson, title=f"{lesson.title[:70]} (cut)", marks=()))


@route("POST", "/api/lessons", INSTRUCTORS)
async def _create(call: Call) -> Job:
    order = query(call, _Order)
    if not order.title.strip() or bool(order.file) == bool(order.take):
        raise BridgeError("A lesson needs a title, and either a file or a take.")
    if order.take:
        await asyncio.to_thread(find_attempt, order.take)
    return await start_on_upload(call, f"Making {order.title}", order.file, _make, order)


@route("GET", "/api/lessons/{name}", INSTRUCTORS)
def _describe(call: Call) -> LessonSheet:
    name = call.request.path_params["name"]
    lesson, shipped = load_lesson(name), shipped_lessons().get(name)
    plan = Plan(lesson.title, lesson.tempo, lesson.first_beat, sections_of(lesson), lesson.mirrored)
    own = lesson_path(name) != shipped
    return LessonSheet(plan, lesson.duration, list(lesson.key_poses), len(lesson.marks), shipped is not None, own)


@route("PUT", "/api/lessons/{name}", INSTRUCTORS)
async def _change(call: Call) -> None:
    await asyncio.to_thread(_revise, call.request.path_params["name"], await call.json(Plan))


@route("POST", "/api/lessons/{name}/cut", INSTRUCTORS)
async def _cut(call: Call) -> str:
    return await call.station.workers.run(_trim, call.request.path_params["name"], await call.json(_Span))


@route("DELETE", "/api/lessons/{name}", INSTRUCTORS)
def _delete(call: Call) -> None:
    delete_lesson(call.request.path_params["name"])


@route("GET", "/api/lessons/{name}/clips", INSTRUCTORS)
def _clips(call: Call) -> Response:
    return packed(lesson_clips(call.request.path_params["name"]))


@route("GET", "/api/lessons/{name}/file", INSTRUCTORS)
def _share(call: Call) -> Response:
    name = call.request.path_params["name"]
    title = load_lesson(name).title
    return download(lesson_path(name).read_bytes(), title + SUFFIX)


ROUTES = [_create, _describe, _change, _cut, _delete, _clips, _share]
