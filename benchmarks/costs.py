"""The CPU time and peak memory of whole processes, run as a user runs them. Linux only."""

import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

BRIDGE = str(Path(sys.executable).with_name("vr-bridge"))
PATIENCE = 300  # s
# Linux starts a child's peak memory at its parent's, so a process that is small must start the command.
_LAUNCHER = """
import os, sys
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)])
_, status, usage = os.wait4(child, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    cpu: float  # seconds, user and system
    memory: float  # peak resident MB


class Meter:
    """What some running processes and their children spend from now on."""

    def __init__(self, *processes: psutil.Process) -> None:
        self._processes, self._began = processes, time.perf_counter()
        self._before = spent(*processes).cpu

    def total(self) -> Cost:
        cpu, memory = spent(*self._processes)
        return Cost(cpu - self._before, memory)

    def each_second(self) -> Cost:
        cpu, memory = self.total()
        return Cost(cpu / (time.perf_counter() - self._began), memory)


def spent(*processes: psutil.Process) -> Cost:
    """By running processes and their children, since they started."""
    family = [each for process in processes for each in (process, *process.children(recursive=True))]
    peaks = (re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{each.pid}/status").read_text()) for each in family)
    return Cost(sum(sum(each.cpu_times()[:4]) for each in family), sum(int(kb[1]) for kb in peaks if kb) * 1024 / 1e6)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


class Terminal:
    """Runs commands in `folder`, with the user's data in its `home`, and each library's own number of threads."""

    def __init__(self, folder: Path, bytecode: Path) -> None:
        self.folder = folder
        environment = {k: v for k, v in os.environ.items() if not k.endswith(("_NUM_THREADS", "DONTWRITEBYTECODE"))}
        environment |= {"VR_BRIDGE_HOME": str(folder / "home"), "PYTHONPYCACHEPREFIX": str(bytecode)}
        self._place = {"cwd": folder, "env": environment, "text": True}

    def run(self, command: Sequence[str]) -> Cost:
        """From its start to its exit."""
        ran = subprocess.run([sys.executable, "-IS", "-c", _LAUNCHER, *command], capture_output=True, **self._place)
        if ran.returncode:
            raise SystemExit(f"Failed: {' '.join(command)}\n{ran.stderr[-2000:]}")
        return Cost(*map(float, ran.stdout.split()))

    @contextmanager
    def serving(self, command: Sequence[str]) -> Iterator[tuple[psutil.Process, int]]:
        """The process and its port, once that is open."""
        port, log, deadline = free_port(), self.folder / "server.log", time.monotonic() + PATIENCE
        with (
            log.open("w") as output,
            subprocess.Popen([*command, "--port", str(port)], stdout=output, stderr=output, **self._place) as server,
        ):
            try:
                while not _is_open(port):
                    if server.poll() is not None or time.monotonic() > deadline:
                        raise SystemExit(f"Failed: {' '.join(command)}\n{log.read_text()[-2000:]}")
                    time.sleep(0.05)
                yield psutil.Process(server.pid), port
            finally:
                server.terminate()


def _is_open(port: int) -> bool:
    with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False
