"""Routes for reviewing attempts and takes."""

import asyncio
import time
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from msgspec import UNSET, UnsetType
from starlette.responses import Response

from vr_bridge.coach.assessment import Assessment
from vr_bridge.errors import BridgeError
from vr_bridge.formats.lesson import MUSIC_TYPE
from vr_bridge.protocol import INSTRUCTORS
from vr_bridge.serve.desk.clips import attempt_clips
from vr_bridge.serve.desk.dancers import enrol
from vr_bridge.serve.desk.heat import HeatMap, heat_map
from vr_bridge.serve.desk.records import Choice, Row, assessment_of, rows_of
from vr_bridge.serve.desk.report import write_report
from vr_bridge.serve.desk.sheet import write_sheet
from vr_bridge.serve.desk.transfers import briefly, download, packed, query
from vr_bridge.serve.web.routes import Call, route
from vr_bridge.store.attempts import delete_attempt, find_attempt, list_attempts, update_attempt
from vr_bridge.store.lessons import load_edition
from vr_bridge.store.marks import rescale
from vr_bridge.store.models import check_label
from vr_bridge.store.people import find_person
from vr_bridge.store.takes import load_take


class Review(msgspec.Struct, frozen=True):
    """All that is known of one attempt. A plain take has no assessment."""

    row: Row
    assessment: Assessment | None


class _Changes(msgspec.Struct, forbid_unknown_fields=True):
    name: str | UnsetType = UNSET  # to file it under; empty for nobody
    note: str | UnsetType = UNSET
    mark: float | UnsetType | None = UNSET
    label: str | UnsetType = UNSET


def _listed(choice: Choice) -> bytes:
    return msgspec.json.encode(rows_of(choice.attempts()))


def _latest() -> list[Row]:
    """Of each lesson that has been danced, the last attempt; the newest comes last."""
    last = {attempt.lesson: attempt for attempt in list_attempts() if attempt.lesson}
    return rows_of(sorted(last.values(), key=lambda attempt: attempt.date))


def _heat(choice: Choice) -> HeatMap | None:
    if not choice.lesson:
        raise BridgeError("A heat map is of one lesson. Say which.")
    return heat_map(choice.attempts())


def _revise(attempt_id: str, changes: _Changes) -> None:
    attempt = find_attempt(attempt_id)
    fields: dict[str, Any] = msgspec.to_builtins(changes)
    if fields.get("mark") is not None and attempt.unmarked is None:
        raise BridgeError("Only an attempt that has a score can be marked.")
    check_label(fields.get("label", ""))
    if (name := fields.pop("name", None)) is not None:
        fields["person"] = name and enrol(name)
    if update_attempt(attempt.id, **fields).mark != attempt.mark:
        rescale([attempt])


def _file_name(choice: Choice, kind: str) -> str:
    """It says whose results are in it, so that no dancer is handed the class's, or another's."""
    whose = find_person(choice.person).name if choice.person else "Class"
    day = datetime.fromtimestamp(choice.since) if 0 < choice.since < time.time() else datetime.now()
    return " ".join(filter(None, (whose, choice.lesson, f"{day:%Y-%m-%d}", kind)))


def _exported(attempt_id: str, suffix: str) -> tuple[bytes, str]:
    from vr_bridge.formats.motion import WRITTEN_SUFFIXES, write_motion

    if suffix not in WRITTEN_SUFFIXES:
        raise BridgeError(f"A take can be downloaded as {', '.join(WRITTEN_SUFFIXES)}.")
    (row,) = rows_of([find_attempt(attempt_id)])
    words = row.name, row.title or row.label or "take", f"{datetime.fromtimestamp(row.date):%Y-%m-%d %H.%M.%S}"
    name = " ".join(filter(None, words)) + suffix
    with TemporaryDirectory(prefix="vr-bridge-") as folder:
        path = Path(folder, f"take{suffix}")
        write_motion(path, load_take(row.id))
        return path.read_bytes(), name


@route("GET", "/api/attempts", INSTRUCTORS)
async def _list(call: Call) -> Response:
    return Response(await briefly(call, _listed, query(call, Choice)), media_type="application/json")


@route("GET", "/api/latest", INSTRUCTORS)
async def _list_latest(call: Call) -> list[Row]:
    return await briefly(call, _latest)


@route("GET", "/api/heat", INSTRUCTORS)
async def _class_heat(call: Call) -> HeatMap | None:
    return await briefly(call, _heat, query(call, Choice))


@route("GET", "/api/report.html", INSTRUCTORS)
async def _report(call: Call) -> Response:
    page = await call.station.workers.run(write_report, choice := query(call, Choice))
    return download(page.encode(), await asyncio.to_thread(_file_name, choice, "report.html"), "text/html")


@route("GET", "/api/report.csv", INSTRUCTORS)
async def _sheet(call: Call) -> Response:
    sheet = await call.station.workers.run(write_sheet, choice := query(call, Choice))
    return download(sheet.encode("utf-8-sig"), await asyncio.to_thread(_file_name, choice, "attempts.csv"), "text/csv")


@route("GET", "/api/attempts/{id}", INSTRUCTORS)
def _review(call: Call) -> Review:
    attempt = find_attempt(call.request.path_params["id"])
    (row,) = rows_of([attempt])
    return Review(row, assessment_of(attempt, row.score))


@route("PATCH", "/api/attempts/{id}", INSTRUCTORS)
async def _change(call: Call) -> None:
    await asyncio.to_thread(_revise, call.request.path_params["id"], await call.json(_Changes))


@route("DELETE", "/api/attempts/{id}", INSTRUCTORS)
def _delete(call: Call) -> None:
    attempt = find_attempt(call.request.path_params["id"])
    delete_attempt(attempt.id)
    if attempt.mark is not None:
        rescale([attempt])


@route("GET", "/api/attempts/{id}/clips", INSTRUCTORS)
async def _clips(call: Call) -> Response:
    return packed(await briefly(call, attempt_clips, call.request.path_params["id"]))


@route("GET", "/api/attempts/{id}/music", INSTRUCTORS)
def _music(call: Call) -> Response:
    return Response(load_edition(find_attempt(call.request.path_params["id"]).revision).music, media_type=MUSIC_TYPE)


@route("GET", "/api/attempts/{id}/take.{format}", INSTRUCTORS)
async def _export(call: Call) -> Response:
    attempt, suffix = call.request.path_params["id"], "." + call.request.path_params["format"]
    return download(*await call.station.workers.run(_exported, attempt, suffix))


ROUTES = [_list, _list_latest, _class_heat, _report, _sheet, _review, _change, _delete, _clips, _music, _export]
