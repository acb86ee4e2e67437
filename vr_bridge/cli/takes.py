"""`convert`, `repair` and `compose`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option, Typer

from vr_bridge.body.report import unreported
from vr_bridge.cli import options
from vr_bridge.cli.terminal import progress, remark, show, show_json
from vr_bridge.errors import BridgeError

if TYPE_CHECKING:
    from vr_bridge.body.motion import Motion
    from vr_bridge.formats.hints import Hints

commands = Typer()

Take = Annotated[str, Argument(metavar="FILE", help="BVH, GLB, CSV, TRC, AMASS, a joints file, a lesson or a video.")]
Out = Annotated[Path, Option(metavar="FILE", help="Ends in .bvh, .glb, .csv, or .npz for a joints file.")]


class MethodName(StrEnum):
    both = "both"
    prior = "prior"
    low_rank = "low-rank"


@commands.command()
def convert(
    file: Take,
    out: Out,
    names: Annotated[
        list[str] | None,
        Option("--map", metavar="OURS=THEIRS", help="Names a joint that is not found, as in LeftHand=Bone12. Repeat."),
    ] = None,
    up: Annotated[
        str | None, Option(metavar="AXIS", help="x, y, z, -x, -y or -z, if it is worked out wrongly.")
    ] = None,
    animation: Annotated[str | None, Option(metavar="NAME", help="Which of a GLB's animations.")] = None,
    json: options.Json = False,
) -> None:
    """Write a take in another format, with its frames and proportions."""
    from vr_bridge.formats.hints import Hints, joint_names
    from vr_bridge.formats.motion import WRITTEN_SUFFIXES
    from vr_bridge.pipeline.export import check_destination

    pairs = {ours.strip(): theirs.strip() for ours, _, theirs in (name.partition("=") for name in names or [])}
    hints = Hints(joint_names(pairs, "--map"), up and up.lower(), animation)
    check_destination(out, WRITTEN_SUFFIXES, Path(file))
    take = _read(file, hints if hints != Hints() else None)
    _write(out, take)
    if json:
        show_json(file=file, written=[str(out)], frames=len(take))


@commands.command()
def repair(
    file: Take,
    out: Out,
    smooth: Annotated[
        bool, Option("--smooth", help="Also remove jitter and foot slide, from seen joints too.")
    ] = False,
    confidence: Annotated[float, Option(metavar="0..1", help="A joint with less than this is filled anew.")] = 0.3,
    method: Annotated[
        MethodName, Option(help="The learned prior, kernel low-rank completion, or both.")
    ] = MethodName.both,
    json: options.Json = False,
) -> None:
    """Fill the missing and doubtful joints of a take."""
    from vr_bridge.edit import repair as editing
    from vr_bridge.formats.motion import WRITTEN_SUFFIXES
    from vr_bridge.pipeline.export import check_destination

    if not 0 <= confidence <= 1:
        raise BadParameter("--confidence is from 0 to 1.")
    check_destination(out, WRITTEN_SUFFIXES, Path(file))
    take = _read(file)
    gaps = editing.doubtful_joints(take, confidence)
    gaps = gaps[:, ~gaps.all(0)]
    with progress("Repairing") as report:
        repaired = editing.repair(
            take, smooth, confidence, editing.METHODS[method], report if len(take) > 3000 else unreported
        )
    filled = f"{gaps.sum()} joints filled in {gaps.any(1).sum()} of them" if gaps.any() else "no joint to fill"
    _write(out, repaired, f", with {filled}")
    if json:
        show_json(file=file, written=[str(out)], frames=len(take), filled=int(gaps.sum()))


@commands.command()
def compose(
    files: Annotated[list[str], Argument(metavar="FILE", help="The clips in order, in any format. One may repeat.")],
    out: Annotated[Path, Option(metavar="FILE", help="Ends in .bvh, .glb, .csv, .npz, or .lesson for a lesson.")],
    search: Annotated[float, Option(metavar="SECONDS", help="The most to cut from a clip at a join.")] = 1.0,
    music: Annotated[Path | None, Option(metavar="FILE", help="For a lesson: its music.")] = None,
    json: options.Json = False,
) -> None:
    """Join clips into one routine, at their most alike frames."""
    from vr_bridge.edit.compose import compose
    from vr_bridge.edit.repair import whole_clip
    from vr_bridge.formats.motion import WRITTEN_SUFFIXES
    from vr_bridge.pipeline.export import check_destination

    lesson = out.suffix.lower() == ".lesson"
    if not search >= 0:
        raise BadParameter("--search is 0 or more.")
    if music and not lesson:
        raise BadParameter("--music goes with an --out that ends in .lesson.")
    check_destination(out, (*WRITTEN_SUFFIXES, ".lesson"), *map(Path, files), music)
    clips = {file: whole_clip(_read(file), file) for file in dict.fromkeys(files)}
    routine = compose([clips[file] for file in files], search)
    if lesson:
        from vr_bridge.formats.lesson import write_lesson
        from vr_bridge.learn.lessons import routine_lesson

        write_lesson(out, routine_lesson(routine, [Path(file).stem for file in files], out.stem, music))
        remark(f"Wrote {out}, with a section for each clip.")
    else:
        _write(out, routine.motion)
    for file, (start, end) in zip(files, routine.spans, strict=True):
        if json:
            show_json(file=file, start=round(start, 3), end=round(end, 3))
        else:
            show(f"{start:8.2f} to {end:7.2f} s  {file}")


def _read(file: str, hints: "Hints | None" = None) -> "Motion":
    from vr_bridge.formats.motion import MOTION_SUFFIXES, read_motion

    if (path := Path(file)).suffix.lower() in MOTION_SUFFIXES:
        return read_motion(path, hints)
    if hints:
        raise BridgeError(f"--map, --up and --animation are for motion files, which {file} is not.")
    return options.read(path, options.settings())


def _write(out: Path, take: "Motion", news: str = "") -> None:
    from vr_bridge.formats.motion import what_was_lost, write_motion

    rig = write_motion(out, take)
    remark(f"Wrote {out}: {len(take)} frames{news}.")
    for loss in what_was_lost(out, take, rig) if rig else ():
        remark(loss)
