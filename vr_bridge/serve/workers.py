"""Slow work in other processes, so that the dance goes on."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeAlias, TypeVar, cast

from vr_bridge.errors import BridgeError

MAX_JOBS = 4  # at once; the others wait their turn

Progress: TypeAlias = Callable[..., None]
Outcome = TypeVar("Outcome")


class Workers:
    """Belongs to the room's loop. Each job has a process to itself, and one stays warm for the next."""

    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(MAX_JOBS)
        self._idle: _Worker | None = None

    async def run(self, job: Callable[..., Outcome], *arguments: object, progress: Progress | None = None) -> Outcome:
        """`job(*arguments)`, where the job is a module's function. Cancelling the call ends the process.

        With `progress`, the job also gets `progress=`, and each call of that is repeated here. A `BridgeError` comes
        through as it is, and any other failure as a `RuntimeError` with the job's traceback.
        """
        async with self._turns:
            worker, self._idle = self._idle if self._idle and self._idle.process.is_alive() else _Worker(), None
            try:
                await asyncio.to_thread(worker.pipe.send, (job, arguments, progress is not None))
                while (news := await asyncio.to_thread(worker.pipe.recv))[0] == "progress":
                    cast(Progress, progress)(*news[1])
            except (EOFError, ConnectionError) as error:
                worker.end()
                raise BridgeError("The work was cut short. The machine may have run out of memory.") from error
            except BaseException:
                worker.end()
                raise
            self.close()
            self._idle = worker
        if news[0] == "failed":
            raise news[1]
        return cast(Outcome, news[1])

    def close(self) -> None:
        if self._idle:
            self._idle.end()
            self._idle = None


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would copy locks that other threads hold
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_work, args=[far_end], name="worker", daemon=True)
        self.process.start()
        far_end.close()

    def end(self) -> None:
        self.process.kill()
        self.process.join()


def _work(pipe: "Connection[Any, Any]") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the server ends its workers
    threading.Thread(target=_follow_parent, daemon=True).start()
    if sys.platform != "win32":
        os.nice(5)
    with suppress(EOFError, ConnectionError):
        while True:
            job, arguments, reports = pipe.recv()
            extra = {"progress": lambda *news: pipe.send(("progress", news))} if reports else {}
            try:
                pipe.send(("done", job(*arguments, **extra)))
            except BridgeError as error:
                pipe.send(("failed", BridgeError(str(error))))
            except Exception:
                pipe.send(("failed", RuntimeError(traceback.format_exc())))


def _follow_parent() -> None:
    """A server that is killed takes its work with it."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
