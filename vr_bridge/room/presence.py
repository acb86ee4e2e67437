"""Who is in view, and what to tell those who are hard to see."""

from collections.abc import Iterator

from vr_bridge.pipeline.result import Dancer, Result
from vr_bridge.protocol import Notice, Status

LOST_AFTER = 0.5  # s without a pose
EMPTY_AFTER = 2.0  # s without anybody's
NOBODY = "Nobody is in view. Stand where the camera can see you from head to feet."


class Presence:
    """Reports each change once. `statuses` holds the latest report on everyone who is not gone."""

    def __init__(self, run: str) -> None:
        self.statuses: dict[int, Status] = {}
        self._run = run
        self._posed_at: dict[int, float] = {}
        self._anyone_at: float | None = None
        self._empty = False

    def name(self, dancer: int) -> str:
        """Her name on the wire. The run's id is random, which makes it unique across machines."""
        return f"{self._run}-{dancer}"

    def step(self, result: Result) -> Iterator[Status | Notice]:
        time = result.time
        for gone in self.statuses.keys() - {dancer.id for dancer in result.dancers}:
            del self.statuses[gone], self._posed_at[gone]
            yield Status(time=time, dancer=self.name(gone), tracking="gone", cropped=[], dim=False, text="")
        for dancer in result.dancers:
            if dancer.pose:
                self._posed_at[dancer.id] = self._anyone_at = time
            if dancer.id not in self._posed_at:
                continue  # a glimpse of somebody is not yet a dancer
            status, before = self._status(dancer, time), self.statuses.get(dancer.id)
            if before is None or _facts(status) != _facts(before):
                self.statuses[dancer.id] = status
                yield status
        if self._anyone_at is None:
            self._anyone_at = time
        if (empty := time - self._anyone_at > EMPTY_AFTER) != self._empty:
            self._empty = empty
            yield Notice(time=time, topic="camera", text=NOBODY if empty else "")

    def _status(self, dancer: Dancer, time: float) -> Status:
        health = dancer.health
        lost = health.lost or time - self._posed_at[dancer.id] > LOST_AFTER
        advice = []
        if lost:
            advice.append("I can't see you. Come back into view.")
        elif health.cropped:
            advice.append(f"Step back: I can't see your {' or '.join(health.cropped)}.")
        if health.dim:
            advice.append("It is dark. Put more light on yourself.")
        return Status(
            time=time,
            dancer=self.name(dancer.id),
            tracking="lost" if lost else "tracked",
            cropped=list(health.cropped),
            dim=health.dim,
            text=" ".join(advice),
        )


def _facts(status: Status) -> tuple[object, ...]:
    return status.tracking, status.cropped, status.dim
