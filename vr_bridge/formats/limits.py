"""How long a take may be."""

from pathlib import Path

from vr_bridge.errors import BridgeError

MOST_FRAMES = 500_000  # 69 minutes at 120 fps


def check_frames(path: Path, frames: int) -> None:
    if frames > MOST_FRAMES:
        raise BridgeError(f"{path} has more than {MOST_FRAMES:,} frames. Split the take.")
