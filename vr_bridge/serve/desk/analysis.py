"""Routes that look closely at takes: a grade, range of motion and symmetry, and the dance written down."""

from contextlib import suppress
from functools import lru_cache

import msgspec

from vr_bridge.coach.grading import Grade, read_grader
from vr_bridge.coach.mobility import Mobility, measure_mobility
from vr_bridge.coach.moves import Move, read_moves
from vr_bridge.errors import BridgeError
from vr_bridge.protocol import INSTRUCTORS
from vr_bridge.serve.desk.records import Choice
from vr_bridge.serve.desk.transfers import briefly, query
from vr_bridge.serve.web.routes import Call, route
from vr_bridge.store.attempts import find_attempt, on_lesson_clock
from vr_bridge.store.models import grader_paths, moves_path
from vr_bridge.store.takes import load_take

MOST_IN_HISTORY = 40


class Ranges(msgspec.Struct, frozen=True):
    """How far one pair of joints moved, in degrees, and how evenly, from 0 to 1."""

    left: float | None
    right: float | None
    symmetry: float | None


class Visit(msgspec.Struct, frozen=True):
    """One take in a dancer's history."""

    id: str
    date: float
    joints: dict[str, Ranges]


class Graded(msgspec.Struct, frozen=True):
    """What one grader makes of a take."""

    grader: str
    grade: Grade


class Notation(msgspec.Struct, frozen=True):
    """A take written down, on the clock of its replay."""

    named: bool  # whether there were moves to name it by
    moves: list[Move]
    key_poses: list[float]
    staff: str  # SVG


def _mobility(attempt: str) -> Mobility:
    return measure_mobility(on_lesson_clock(find_attempt(attempt)))


def _history(choice: Choice) -> list[Visit]:
    """A long history is thinned evenly, and keeps its first take and its last."""
    attempts = choice.attempts()
    if (count := len(attempts)) > MOST_IN_HISTORY:
        attempts = [attempts[n * (count - 1) // (MOST_IN_HISTORY - 1)] for n in range(MOST_IN_HISTORY)]
    visits = []
    for attempt in attempts:
        with suppress(BridgeError):  # one that met a full disk has its score, but no take
            visits.append(Visit(attempt.id, attempt.date, _ranges(attempt.id)))
    return visits


@lru_cache(1024)
def _ranges(attempt: str) -> dict[str, Ranges]:
    return {
        name: Ranges(
            joint.left.range if joint.left else None, joint.right.range if joint.right else None, joint.symmetry
        )
        for name, joint in _mobility(attempt).joints.items()
    }


def _grades(attempt: str) -> list[Graded]:
    take = load_take(find_attempt(attempt).id)
    return [Graded(name, read_grader(path).grade(take)) for name, path in grader_paths().items()]


def _notation(attempt: str) -> Notation:
    from vr_bridge.coach.staff import draw_staff
    from vr_bridge.coach.transcription import transcribe

    moves = read_moves(moves_path()) if moves_path().exists() else None
    transcript = transcribe(on_lesson_clock(find_attempt(attempt)), moves)
    key_poses = [pose.time for pose in transcript.key_poses]
    return Notation(moves is not None, list(transcript.moves), key_poses, draw_staff(transcript))


@route("GET", "/api/mobility", INSTRUCTORS)
async def _over_takes(call: Call) -> list[Visit]:
    if not (choice := query(call, Choice)).person:
        raise BridgeError("A history is of one dancer. Say whose.")
    return await briefly(call, _history, choice)


@route("GET", "/api/attempts/{id}/mobility", INSTRUCTORS)
async def _within_take(call: Call) -> Mobility:
    return await briefly(call, _mobility, call.request.path_params["id"])


@route("GET", "/api/attempts/{id}/grades", INSTRUCTORS)
async def _grade(call: Call) -> list[Graded]:
    return await briefly(call, _grades, call.request.path_params["id"])


@route("GET", "/api/attempts/{id}/notation", INSTRUCTORS)
async def _write_down(call: Call) -> Notation:
    return await briefly(call, _notation, call.request.path_params["id"])


ROUTES = [_over_takes, _within_take, _grade, _write_down]
