"""Options that several commands share, and what those commands do first."""

import re
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

from vr_bridge.cli.terminal import progress
from vr_bridge.errors import BridgeError

if TYPE_CHECKING:
    from vr_bridge.body.motion import Motion
    from vr_bridge.pipeline.settings import Settings


def _metres(text: str) -> float:
    try:
        return float(text.replace(",", ".").removesuffix("m"))
    except ValueError:
        raise BadParameter("Give it in metres, such as 1.68 for 168 cm or 5 ft 6 in.") from None


People = Annotated[int, Option("--people", metavar="N", help="The most dancers to follow at once, up to 8.")]
Fov = Annotated[float | None, Option("--fov", metavar="DEGREES", help="The camera's horizontal field of view.")]
Height = Annotated[
    float | None, Option("--height", metavar="METRES", parser=_metres, help="The dancer's height, such as 1.68.")
]
Models = Annotated[
    Path | None, Option("--models", metavar="PATH", help="A folder or .task bundle of pose networks, for offline use.")
]
LibraryPath = Annotated[
    Path | None, Option("--library", metavar="PATH", help="A pose library made by 'train library'.")
]
GesturesPath = Annotated[Path | None, Option("--gestures", metavar="PATH", help="A network made by 'train gestures'.")]
Mirrored = Annotated[
    bool | None, Option("--mirrored/--not-mirrored", help="Whether the picture shows the dancer as a mirror would.")
]
Fps = Annotated[float | None, Option("--fps", metavar="N", help="For OpenPose: the video's frame rate.")]
Size = Annotated[str | None, Option("--size", metavar="WxH", help="For OpenPose: the video's size in pixels.")]
Port = Annotated[int, Option("--port", metavar="N", min=0, max=65535, help="The server's port; 0 takes any free one.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]


def settings(
    people: int = 1,
    fov: float | None = None,
    height: float | None = None,
    models: Path | None = None,
    library: Path | None = None,
    gestures: Path | None = None,
) -> "Settings":
    """Checked settings, with the user's own library unless another is named."""
    from vr_bridge.pipeline.settings import Settings
    from vr_bridge.store.home import own_library

    if library is None and own_library().is_file():
        library = own_library()
    return Settings(people, fov, height, models, library, gestures)


def fetch_networks(models: Path | None = None) -> None:
    """Make the pose networks ready before a pipeline needs them, with a progress bar if they must be downloaded."""
    from vr_bridge.models.blazepose import load_blazepose

    with progress("Downloading the pose networks (36 MB, once)") as report:
        load_blazepose(models, report)


def has_torch() -> bool:
    return all(map(find_spec, ("torch", "onnx")))


def require_torch() -> None:
    if not has_torch():
        raise BridgeError('This command needs PyTorch. In a clone of vr-bridge, run: pip install ".[train]"')


def spare(out: Path, read: Callable[[Path], object], kind: str) -> None:
    """A slip in --out must not cost her a take."""
    if out.is_dir():
        raise BridgeError(f"{out} is a folder. Give --out the name of a file.")
    try:
        if out.exists() and out.stat().st_size:
            read(out)
    except BridgeError:
        raise BridgeError(f"{out} exists and is not {kind}. Give --out another name.") from None


def pixels(size: str | None) -> tuple[int, int] | None:
    if size is None:
        return None
    if not (sides := re.fullmatch(r"\s*(\d{1,9})\s*[xX\u00d7]\s*(\d{1,9})\s*", size)):
        raise BridgeError(f"--size is a width and a height in pixels, such as 1280x720, not {size}.")
    return int(sides[1]), int(sides[2])


def read(
    path: Path, settings: "Settings", mirrored: bool | None = None, fps: float | None = None, size: str | None = None
) -> "Motion":
    """A take from any file, with a progress bar for a video. `fps` and `size` count only for OpenPose keypoints."""
    from vr_bridge.formats.motion import MOTION_SUFFIXES, read_motion

    if path.suffix.lower() in MOTION_SUFFIXES:  # importing the pipeline takes longer than scoring a take
        return read_motion(path)
    from vr_bridge.formats.openpose import is_openpose
    from vr_bridge.pipeline.takes import read_take

    if path.is_file() and not is_openpose(path):
        fetch_networks(settings.models)
    with progress(f"Watching {path.name}") as report:
        return read_take(path, settings, bool(mirrored), report, fps, pixels(size))
