"""Runs vr-bridge from a clone, with nothing but Python installed.

    python3 run.py demo    # or any other vr-bridge command
    python3 run.py test    # the tests; further arguments go to pytest

The first run installs the project into .venv/. Later runs install again only when they have to.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

PYTHONS = (3, 11), (3, 14)  # the oldest that the code runs on, and the newest that its dependencies are built for
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def fingerprint() -> str:
    """Changes with whatever an editable install does not follow: its place, its dependencies and the pages."""
    client = [path for path in (ROOT / "web_client").iterdir() if path.name != "node_modules"]
    inputs = [ROOT / "pyproject.toml", ROOT / "setup.py", *client, *(file for p in client for file in p.rglob("*"))]
    contents = (path.read_bytes() for path in sorted(inputs) if path.is_file())
    return hashlib.sha256(b"".join([bytes(ROOT), *contents])).hexdigest()


def suitable_python() -> list:
    """The command for this Python, or else for another on the machine: a Mac's own is too old."""
    if PYTHONS[0] <= sys.version_info[:2] <= PYTHONS[1]:
        return [sys.executable]
    for minor in range(PYTHONS[1][1], PYTHONS[0][1] - 1, -1):
        command = ["py", f"-3.{minor}"] if os.name == "nt" else [f"python3.{minor}"]
        if shutil.which(command[0]) and not subprocess.run([*command, "-V"], capture_output=True).returncode:
            return command
    oldest, newest, this = (".".join(map(str, version)) for version in (*PYTHONS, sys.version_info[:2]))
    sys.exit(
        f"vr-bridge needs a Python from {oldest} to {newest}, and this is {this}. "
        f"Install {newest} from https://www.python.org/downloads/, and run this again."
    )


def install(testing: bool) -> None:
    stamp = VENV / ("installed-for-tests" if testing else "installed")
    built = (ROOT / "vr_bridge" / "serve" / "pages").is_dir()
    if built and PYTHON.exists() and stamp.exists() and stamp.read_text() == fingerprint():
        return
    maker = [] if PYTHON.exists() and any(PYTHON.parent.glob("pip*")) else suitable_python()
    print(f"Installing vr-bridge into {VENV}. This takes a minute or two.", file=sys.stderr, flush=True)
    if maker:
        afresh = [] if PYTHON.exists() else ["--clear"]  # one that only lacks pip, as uv's do, keeps its packages
        step([*maker, "-m", "venv", *afresh, VENV], "Python could not make a virtual environment.")
    step(
        [PYTHON, "-m", "pip", "install", "-qq", "--editable", ".[test]" if testing else "."],
        "The install failed; pip says why above. It needs to reach PyPI and the npm registry. See docs/install.md.",
    )
    for done in {stamp, VENV / "installed"}:
        done.write_text(fingerprint())


def step(command: list, failure: str) -> None:
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit(failure)


def main(arguments: list) -> None:
    testing = arguments[:1] == ["test"]
    install(testing)
    if testing:
        os.chdir(ROOT)
    else:  # for messages that suggest a command
        os.environ["VR_BRIDGE_PROGRAM"] = f"{'py' if os.name == 'nt' else 'python3'} {sys.argv[0]}"
    command = [str(PYTHON), "-m", *(["pytest", *arguments[1:]] if testing else ["vr_bridge", *arguments])]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the child too: wait while it ends cleanly
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
