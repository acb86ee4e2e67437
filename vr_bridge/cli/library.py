"""`train library`: a user's own style, from her motion capture."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from vr_bridge.cli import options
from vr_bridge.cli.terminal import progress, remark, show, show_json
from vr_bridge.errors import BridgeError


def train_library(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Motion files or videos, at any depth.")],
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Write a library for --library, and leave your own alone.")
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Keep a quarter as many poses.")] = False,
    models: options.Models = None,
    json: options.Json = False,
) -> None:
    """Add the poses of your own style to the library that dancers are matched against."""
    from vr_bridge.body.motion import Motion
    from vr_bridge.body.retarget import standardize
    from vr_bridge.formats.motion import TAKE_SUFFIXES, motion_files
    from vr_bridge.learn.library import fit_library
    from vr_bridge.lift.library import read_library, write_library
    from vr_bridge.pipeline.takes import read_take
    from vr_bridge.store.home import own_library

    paths, settings = motion_files(folder, TAKE_SUFFIXES), options.settings(models=models)
    if not paths:
        raise BridgeError(f"{folder} is not a folder with motion files or videos in it.")
    if out:
        options.spare(out, read_library, "a pose library")
    used = []

    def takes() -> Iterator[Motion]:
        """One at a time, so that hours of them need not fit in memory."""
        with progress("Reading takes") as report:
            for done, path in enumerate(paths):
                report(done, len(paths))
                try:
                    if not len(take := standardize(read_take(path, settings))):
                        raise BridgeError(f"{path} has no frame with both arms and both legs.")
                except BridgeError as error:
                    remark(f"Left out: {error}")
                else:
                    used.append(path)
                    yield take

    library = added = fit_library(takes(), quick)
    path = out or own_library()
    if out is None and path.exists():
        library = read_library(path) + added
    write_library(path, library)
    if json:
        show_json(out=str(path), takes=len(used), poses=len(added.rotations))
    else:
        show(f"Kept {len(added.rotations)} poses from {len(used)} of {len(paths)} files in {path}.")
        show(
            "Use them with --library."
            if out
            else "They are used from the next run on. Delete that file to forget them."
        )
