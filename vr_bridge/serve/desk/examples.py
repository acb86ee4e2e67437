"""Routes for learning from the takes that the instructor has labelled, and for the gestures that she has taught."""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta
from starlette.responses import Response

from vr_bridge.errors import BridgeError
from vr_bridge.formats.npz import read_arrays
from vr_bridge.pipeline.settings import Settings
from vr_bridge.protocol import INSTRUCTORS
from vr_bridge.serve.desk.dancers import enrol
from vr_bridge.serve.desk.jobs import Job, Outcome
from vr_bridge.serve.desk.records import Row, rows_of
from vr_bridge.serve.desk.transfers import briefly, download, query, start_on_upload
from vr_bridge.serve.web.routes import Call, route
from vr_bridge.serve.workers import Progress
from vr_bridge.store.attempts import Attempt, add_attempt, list_attempts
from vr_bridge.store.files import remove
from vr_bridge.store.gestures import forget_taught
from vr_bridge.store.ids import new_id
from vr_bridge.store.models import check_grader_name, check_label, grader_path, grader_paths, list_labels, moves_path
from vr_bridge.store.takes import add_to_take, begin_take, load_take, pack_motion

_Label = Annotated[str, Meta(max_length=80)]


class Model(msgspec.Struct, frozen=True):
    """A grader, or with no name the studio's moves."""

    name: str
    date: float
    labels: list[str]


class _Training(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    labels: Annotated[list[_Label], Meta(min_length=2, max_length=200)]
    grader: str = ""  # its name; empty to train the moves


class _Import(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    file: Annotated[str, Meta(min_length=1, max_length=255)]
    label: _Label = ""
    name: str = ""


class _Named(msgspec.Struct, frozen=True):
    name: str = ""


def _examples() -> list[Row]:
    return rows_of(attempt for attempt in list_attempts() if attempt.label or not attempt.lesson)


def _keep_take(upload: Path, order: _Import, settings: Settings, progress: Progress) -> Outcome:
    from vr_bridge.pipeline.takes import read_take

    motion = read_take(upload, settings, report=progress)
    person, duration = order.name and enrol(order.name), float(np.ptp(motion.times))
    take = Attempt(new_id(), time.time(), person=person, label=order.label, duration=duration)
    begin_take(take.id)
    add_to_take(take.id, pack_motion(replace(motion, times=motion.times - motion.times[0])))
    add_attempt(msgspec.structs.replace(take, note=f"From {order.file}", ending="finished", stage="done"))
    return Outcome("Imported takes are listed under Examples.", take=take.id)


def _train(order: _Training, progress: Progress) -> Outcome:
    from vr_bridge.coach.grading import write_grader
    from vr_bridge.coach.moves import write_moves
    from vr_bridge.coach.traits import SHORTEST
    from vr_bridge.learn.examples import Example
    from vr_bridge.learn.grader import train_grader
    from vr_bridge.learn.moves import train_moves
    from vr_bridge.recognize.features import ticks_of

    labelled = [attempt for attempt in list_attempts() if attempt.label and attempt.label in order.labels]
    takes = (Example(attempt.label, attempt.person, load_take(attempt.id)) for attempt in labelled)
    examples = [example for example in takes if len(ticks_of(example.motion)) >= SHORTEST]
    unseen = len(labelled) - len(examples)
    if order.grader:
        grader, validation = train_grader(examples, progress)
        write_grader(grader_path(order.grader), grader)
    else:
        moves, validation = train_moves(examples, progress)
        write_moves(moves_path(), moves)
    left_out = [f"Takes that were left out, as the dancer is hardly seen in them: {unseen}."] if unseen else []
    nameless = sum(not example.person for example in examples)
    as_one = [f"Takes with no name under Danced by, which count as one person's: {nameless}."] if nameless else []
    return Outcome(validation.summary, warnings=[*validation.warnings, *as_one, *left_out])


def _labels_in(model: Path) -> list[str]:
    """A damaged model has none, and is still listed so that it can be deleted."""
    with suppress(BridgeError, KeyError):
        return [str(label) for label in read_arrays(model, ("labels",))["labels"].flat]
    return []


def _model_path(call: Call) -> Path:
    path = grader_path(name) if (name := query(call, _Named).name) else moves_path()
    if not path.exists():
        raise BridgeError("That has not been trained.")
    return path


@route("GET", "/api/examples", INSTRUCTORS)
async def _list(call: Call) -> list[Row]:
    return await briefly(call, _examples)


@route("GET", "/api/labels", INSTRUCTORS)
def _labels(call: Call) -> list[str]:
    return list_labels()


@route("POST", "/api/examples", INSTRUCTORS)
async def _import(call: Call) -> Job:
    order = query(call, _Import)
    check_label(order.label)
    return await start_on_upload(call, f"Reading {order.file}", order.file, _keep_take, order)


@route("GET", "/api/models", INSTRUCTORS)
def _models(call: Call) -> list[Model]:
    paths = {"": moves_path()} | grader_paths()
    return [Model(name, path.stat().st_mtime, _labels_in(path)) for name, path in paths.items() if path.exists()]


@route("POST", "/api/models", INSTRUCTORS)
async def _start_training(call: Call) -> Job:
    order, station = await call.json(_Training), call.station
    if order.grader:
        check_grader_name(order.grader)
    title = f"Training {order.grader or 'the moves'}"
    return station.jobs.start(title, lambda progress: station.workers.run(_train, order, progress=progress))


@route("GET", "/api/model", INSTRUCTORS)
def _share(call: Call) -> Response:
    path = _model_path(call)
    return download(path.read_bytes(), path.name)


@route("DELETE", "/api/model", INSTRUCTORS)
def _forget(call: Call) -> None:
    remove(_model_path(call))


@route("GET", "/api/gestures", INSTRUCTORS)
async def _taught(call: Call) -> list[str]:
    return [gesture.name for gesture in call.station.scene_files.taught]


@route("DELETE", "/api/gestures", INSTRUCTORS)
def _unteach(call: Call) -> None:
    forget_taught(query(call, _Named).name)


ROUTES = [_list, _labels, _import, _models, _start_training, _share, _forget, _taught, _unteach]
