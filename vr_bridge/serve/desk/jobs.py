"""Work that takes minutes, such as reading a video. It outlives the page that asked for it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Literal, TypeAlias

import msgspec

from vr_bridge.errors import BridgeError
from vr_bridge.serve.workers import Progress
from vr_bridge.store.ids import new_id

_log = logging.getLogger(__name__)

MOST_AT_ONCE = 2  # so that a worker is always free to score a class
MOST_JOBS = 100


class Outcome(msgspec.Struct, frozen=True):
    """What a job has made."""

    text: str
    lesson: str = ""
    take: str = ""
    warnings: list[str] = []


class Job(msgspec.Struct):
    """One piece of slow work."""

    id: str
    title: str
    phase: Literal["waiting", "running", "done", "failed"] = "waiting"
    share: float | None = None  # of the work that is done, where that is known
    outcome: Outcome | None = None


Work: TypeAlias = Callable[[Progress], Awaitable[Outcome]]


class Jobs:
    """Belongs to the room's loop."""

    def __init__(self) -> None:
        self._jobs: dict[str, tuple[Job, asyncio.Task[None]]] = {}
        self._turns = asyncio.Semaphore(MOST_AT_ONCE)
        self.brief = asyncio.Lock()  # short work takes turns in the warm process, as starting another takes longer

    def listed(self) -> list[Job]:
        return [job for job, _ in self._jobs.values()]

    def start(self, title: str, work: Work, tidy: Callable[[], object] = lambda: None) -> Job:
        """`tidy` is called however it ends, even if it is dismissed before its turn."""
        if len(self._jobs) >= MOST_JOBS:
            if not (ended := [job.id for job in self.listed() if job.outcome]):
                raise BridgeError(f"{MOST_JOBS} jobs are waiting already. Try again when some are done.")
            self.dismiss(ended[0])
        job = Job(new_id(), title)
        task = asyncio.create_task(self._run(job, work))
        task.add_done_callback(lambda _: tidy())
        self._jobs[job.id] = job, task
        return job

    def dismiss(self, job: str) -> None:
        """Forgets it, and stops it if it has not ended."""
        if job in self._jobs:
            self._jobs.pop(job)[1].cancel()

    async def close(self) -> None:
        tasks = [task for _, task in self._jobs.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _run(self, job: Job, work: Work) -> None:
        def advance(done: float, total: float | None) -> None:
            job.share = min(float(done / total), 1.0) if total else None

        async with self._turns:
            job.phase = "running"
            try:
                job.outcome, job.phase = await work(advance), "done"
            except BridgeError as error:
                job.outcome, job.phase = Outcome(str(error)), "failed"
            except Exception:
                _log.exception("A job of the desk has failed.")
                job.outcome, job.phase = Outcome("vr-bridge has a fault here. The server's log says more."), "failed"
