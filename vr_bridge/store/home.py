"""Where the user's data lives."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """`VR_BRIDGE_HOME`, or else the platform's folder for an application's data. It may not exist yet."""
    if moved := os.environ.get("VR_BRIDGE_HOME"):
        return Path(moved).expanduser()
    return platformdirs.user_data_path("vr-bridge", appauthor=False)


def own_library() -> Path:
    """Where `train library` keeps the user's poses, and where the commands look for them."""
    return home() / "library.npz"
