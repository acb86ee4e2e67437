"""The motion and the music that clients fetch to show a lesson."""

import asyncio
import math

import numpy as np
from starlette.exceptions import HTTPException
from starlette.responses import Response

from vr_bridge import protocol
from vr_bridge.body.motion import Motion
from vr_bridge.errors import BridgeError
from vr_bridge.formats.lesson import MUSIC_TYPE, Lesson
from vr_bridge.learn.vocabulary import demonstration
from vr_bridge.serve.web.routes import Call, route
from vr_bridge.store.attempts import find_attempt, on_lesson_clock
from vr_bridge.store.lessons import load_file

_LOAN = 30.0  # s that a lesson may take to come from another server
_SLICE = 300  # frames that are turned into lists at once; the room cannot run meanwhile


def _demonstration(motion: Motion) -> Response:
    """Without the frames in which she was not seen."""
    assert motion.rotations is not None
    seen = np.isfinite(motion.rotations).all((1, 2))
    columns = motion.times[seen], motion.positions[seen, 0], motion.rotations[seen]
    parts = math.ceil(seen.sum() / _SLICE) or 1
    lists = ([row for part in np.array_split(column, parts) for row in part.tolist()] for column in columns)
    return Response(protocol.encode(protocol.Demonstration(*lists)), media_type="application/msgpack")


async def _lesson(call: Call) -> Lesson:
    """The edition that is being danced, if `?revision=` names it; otherwise the one on offer."""
    catalog, request = call.station.room.context.catalog, call.request
    try:
        revision = request.query_params.get("revision") or catalog.find(request.path_params["name"]).revision
        async with asyncio.timeout(_LOAN):
            while not (path := catalog.path(revision)):
                await asyncio.sleep(0.1)
        return await asyncio.to_thread(load_file, path)
    except TimeoutError as error:
        raise HTTPException(503, "That lesson has not come over the bus yet.") from error
    except BridgeError as error:
        raise HTTPException(404, f"There is no such lesson: {request.path_params['name'][:60]!r}.") from error


@route("GET", "/demonstrations/{name:path}", protocol.EVERYONE)
def _gesture(call: Call) -> Response:
    if (motion := demonstration(call.request.path_params["name"], call.station.scene_files.taught)) is None:
        raise HTTPException(404, "That gesture has no demonstration.")
    return _demonstration(Motion(motion.times - motion.times[0], motion.positions, motion.rotations))


@route("GET", "/lessons/{name}/motion", protocol.VIEWERS)
async def _teacher(call: Call) -> Response:
    lesson = await _lesson(call)
    return await asyncio.to_thread(_demonstration, lesson.motion)


@route("GET", "/lessons/{name}/music", protocol.VIEWERS)
async def _music(call: Call) -> Response:
    if not (music := (await _lesson(call)).music):
        raise HTTPException(404, "That lesson has no music.")
    return Response(music, media_type=MUSIC_TYPE)


@route("GET", "/attempts/{id}/motion", protocol.DANCERS)
async def _attempt(call: Call) -> Response:
    """Somebody else's attempt is answered like one that does not exist."""
    hers = {person.id for person in call.station.room.context.register.names_of(call.caller.device)}
    try:
        attempt = await asyncio.to_thread(find_attempt, call.request.path_params["id"])
    except BridgeError:
        attempt = None
    if not attempt or (call.caller.role != "instructor" and attempt.person not in hers):
        raise HTTPException(404, "There is no such attempt.")
    return await asyncio.to_thread(lambda: _demonstration(on_lesson_clock(attempt)))


ROUTES = [_gesture, _teacher, _music, _attempt]
