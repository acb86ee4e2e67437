"""Writes a run of the pipeline to joints files or to a video."""

import os
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile

from vr_bridge.errors import BridgeError
from vr_bridge.formats.joints import write_joints
from vr_bridge.formats.video import write_video
from vr_bridge.pipeline.recording import Recording
from vr_bridge.pipeline.review import Review
from vr_bridge.pipeline.takes import Step


def check_destination(out: Path, *inputs: Path | None) -> None:
    """Raise now what would otherwise be found only after the long work. Nothing is left behind."""
    if out.suffix.lower() not in (".npz", ".mp4"):
        raise BridgeError(f"Cannot write {out}: its name must end in .npz for joints, or in .mp4 for a video.")
    try:
        target = Path(os.path.realpath(out))  # `new/../take.mp4` names an existing file before `new` exists
        if target.is_dir():
            raise BridgeError(f"Cannot write {out}: it is a folder.")
        if target.exists() and any(path and path.exists() and target.samefile(path) for path in inputs):
            raise BridgeError(f"{out} is also an input, and would be lost. Give --out another name.")
        TemporaryFile(dir=next(folder for folder in target.parents if folder.exists())).close()
    except OSError as error:
        raise BridgeError(f"Cannot write {out}: {error.strerror}.") from error


def export(steps: Iterable[Step], out: Path, solo: bool) -> list[Path]:
    """The files that were written. Unless `solo`, joints go to a file for each dancer, with her id in its name."""
    if out.suffix.lower() == ".mp4":
        review = Review(numbered=not solo)
        write_video(out, ((frame.time, review.draw(frame, result)) for frame, result in steps), quality=23)
        return [out]
    recording = Recording(solo)
    for _, result in steps:
        recording.add(result)
    paths = {dancer: out if solo else out.with_stem(f"{out.stem}-{dancer}") for dancer in recording.dancers}
    for dancer, path in paths.items():
        write_joints(path, recording.take(dancer))
    return [*paths.values()]
