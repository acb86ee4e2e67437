"""Who is in view, and what to tell those who are hard to see."""

from collections.abc import Callable, Iterator
from typing import Literal

from vr_bridge.pipeline.result import Result
from vr_bridge.protocol import Notice, Status

LOST_AFTER = 0.5  # s without a pose
EMPTY_AFTER = 2.0  # s without anybody's
NOBODY = "Nobody is in view. Stand where the camera can see you from head to feet."


class Presence:
    """Reports each change once. A dancer who `is_upper_body` is not asked to show her feet."""

    def __init__(self, run: str, is_upper_body: Callable[[str], bool]) -> None:
        self._run, self._is_upper_body = run, is_upper_body
        self._told: dict[int, tuple[bool, tuple[str, ...], bool]] = {}  # whether lost, what is cropped, whether dim
        self._posed_at: dict[int, float] = {}
        self._seen_by: dict[int, set[int]] = {}  # the dancers of each source
        self._anyone_at: float | None = None
        self._empty = False

    def name(self, dancer: int) -> str:
        """Her name on the wire. The run's id is random, which makes it unique across machines."""
        return f"{self._run}-{dancer}"

    def step(self, result: Result) -> Iterator[Status | Notice]:
        time, here = result.time, {dancer.id for dancer in result.dancers}
        for gone in (self._seen_by.get(result.source, here) - here) & self._told.keys():
            del self._told[gone], self._posed_at[gone]
            yield Status(time=time, dancer=self.name(gone), tracking="gone", cropped=[], dim=False, text="")
        self._seen_by[result.source] = here
        for dancer in result.dancers:
            if dancer.pose:
                self._posed_at[dancer.id] = self._anyone_at = time
            if dancer.id not in self._posed_at:
                continue  # a glimpse of somebody is not yet a dancer
            health = dancer.health
            lost = health.lost or time - self._posed_at[dancer.id] > LOST_AFTER
            cropped: tuple[str, ...] = health.cropped
            if "feet" in cropped and self._is_upper_body(self.name(dancer.id)):
                cropped = tuple(part for part in cropped if part != "feet")
            if (facts := (lost, cropped, health.dim)) != self._told.get(dancer.id):
                self._told[dancer.id] = facts
                yield _status(time, self.name(dancer.id), *facts)
        if self._anyone_at is None:
            self._anyone_at = time
        if (empty := time - self._anyone_at > EMPTY_AFTER) != self._empty:
            self._empty = empty
            yield Notice(time=time, topic="camera", text=NOBODY if empty else "")


def _status(time: float, dancer: str, lost: bool, cropped: tuple[str, ...], dim: bool) -> Status:
    advice = []
    if lost:
        advice.append("I can't see you. Come back into view.")
    elif cropped:
        advice.append(f"Step back: I can't see your {' or '.join(cropped)}.")
    if dim:
        advice.append("It is dark. Put more light on yourself.")
    tracking: Literal["lost", "tracked"] = "lost" if lost else "tracked"
    return Status(time=time, dancer=dancer, tracking=tracking, cropped=list(cropped), dim=dim, text=" ".join(advice))
