"""`vr-bridge process`."""

from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vr_bridge.cli import options
from vr_bridge.cli.terminal import progress, remark, show, show_json
from vr_bridge.errors import BridgeError

if TYPE_CHECKING:
    from vr_bridge.body.stream import Gesture
    from vr_bridge.pipeline.takes import Step


def process(
    file: Annotated[
        str, typer.Argument(metavar="VIDEO", help="A video, or OpenPose keypoints: a .json file or a folder of them.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="Motion (.bvh, .glb, .csv, .npz), or a video (.mp4) of the result.")
    ],
    fov: options.Fov = None,
    height: options.Height = None,
    people: options.People = 1,
    mirrored: options.Mirrored = None,
    models: options.Models = None,
    library: options.LibraryPath = None,
    gestures: options.GesturesPath = None,
    fps: options.Fps = None,
    size: options.Size = None,
    json: options.Json = False,
) -> None:
    """Turn a video into 3D motion, and list the gestures in it."""
    from vr_bridge.formats.motion import MOTION_SUFFIXES, WRITTEN_SUFFIXES
    from vr_bridge.formats.openpose import is_openpose, read_openpose
    from vr_bridge.pipeline.export import check_destination, export
    from vr_bridge.pipeline.takes import follow_openpose, follow_video
    from vr_bridge.store.gestures import load_taught

    settings, source = options.settings(people, fov, height, models, library, gestures), Path(file)
    if source.suffix.lower() in MOTION_SUFFIXES:
        raise BridgeError(f"{file} is 3D motion already, and not a video. See `vr-bridge convert` and `recognize`.")
    check_destination(out, (*WRITTEN_SUFFIXES, ".mp4"), source, settings.library)
    reporter = _Reporter(file, json, numbered=people > 1)
    with progress("Processing") as report:
        if is_openpose(source):
            take = read_openpose(source, fps, options.pixels(size), bool(mirrored))
            steps = follow_openpose(take, file, settings, load_taught(), report)
        elif fps is not None or size is not None:
            raise BridgeError("--fps and --size are for OpenPose keypoints. A video has its own.")
        else:
            options.fetch_networks(models)
            steps = follow_video(file, settings, bool(mirrored), load_taught(), report)
        with closing(steps):
            written = export(map(reporter.note, steps), out, solo=people == 1)
    reporter.sum_up(written)


class _Reporter:
    """Prints gestures as they are found, and at the end how well the dancers were seen."""

    def __init__(self, file: str, json: bool, numbered: bool) -> None:
        self._file, self._json, self._numbered = file, json, numbered
        self._frames = self._seen = 0
        self._problems: Counter[str] = Counter()

    def note(self, step: "Step") -> "Step":
        posed = [dancer for dancer in step[1].dancers if dancer.pose]
        self._frames += 1
        self._seen += bool(posed)
        self._problems.update({problem for dancer in posed for problem in dancer.problems})
        for dancer in step[1].dancers:
            for gesture in dancer.gestures:
                self._show(dancer.id if self._numbered else 1, gesture)
        return step

    def _show(self, dancer: int, gesture: "Gesture") -> None:
        time, name, confidence, side = round(gesture.time, 3), gesture.name, round(gesture.confidence, 3), gesture.side
        if self._json:
            show_json(file=self._file, time=time, gesture=name, confidence=confidence, side=side, dancer=dancer)
        else:
            show(f"{time:8.2f} s  {name:15} {side:6}{confidence:4.0%}" + f"  dancer {dancer}" * self._numbered)

    def sum_up(self, written: list[Path]) -> None:
        if self._json:
            show_json(file=self._file, written=[*map(str, written)], frames=self._frames, seen=self._seen)
        remark(f"Wrote {', '.join(map(str, written))}: {self._frames} frames, with a dancer in {self._seen}.")
        for problem, frames in self._problems.most_common():
            if frames > self._seen / 4:
                remark(f"{problem.capitalize()} in {frames / self._seen:.0%} of those, so the result is less exact.")
