"""`grade`, `name`, `transcribe`, `mobility`, and training from an instructor's examples."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vr_bridge.cli import options
from vr_bridge.cli.batch import each_file
from vr_bridge.cli.terminal import progress, remark, show, show_json, show_matrix
from vr_bridge.errors import BridgeError

if TYPE_CHECKING:
    from vr_bridge.body.motion import Motion
    from vr_bridge.coach.grading import Grade
    from vr_bridge.coach.mobility import Mobility
    from vr_bridge.coach.moves import Moves, Naming
    from vr_bridge.learn.examples import Example, Validation

commands = typer.Typer()
training = typer.Typer()

Files = Annotated[list[str], typer.Argument(metavar="FILE", help="Motion files or videos.")]
Folder = Annotated[Path, typer.Argument(metavar="FOLDER", help="A folder of clips for each label.")]
MovesPath = Annotated[
    Path | None, typer.Option("--moves", metavar="PATH", help="Made by 'train moves'. By default, your own.")
]
GRADERS = ("svm", "densenet", "gan-densenet")
NAMERS = ("kernels", "templates", "lstm-forest")


@training.command("grader")
def train_grader(
    folder: Folder,
    out: Annotated[Path, typer.Option(metavar="PATH", help="The grader, to give to --grader.")],
    quick: Annotated[
        bool, typer.Option("--quick", help="The SVM on plain features, which is also the default.")
    ] = False,
    method: Annotated[str | None, typer.Option(metavar="NAME", help=f"One of {', '.join(GRADERS)}.")] = None,
    models: options.Models = None,
    json: options.Json = False,
) -> None:
    """Learn to grade technique from clips that you have sorted, such as into correct and incorrect."""
    from vr_bridge.coach.grading import write_grader
    from vr_bridge.formats.fitted import check_kind
    from vr_bridge.learn import grader as learning

    method, deepen = _method(method, quick, GRADERS, "svm"), None
    if method != "svm":
        _prepare_torch()
        from vr_bridge.train.examples.densenet import densenet, gan_densenet

        deepen = densenet if method == "densenet" else gan_densenet
    options.spare(out, lambda path: check_kind(path, "grader"), "a grader")
    examples = _examples(folder, models)
    with progress("Training") as report:
        grader, validation = learning.train_grader(examples, report, deepen)
    write_grader(out, grader)
    _show_validation(validation, out, method, json)
    remark(f"Wrote {out}, trained on every clip. Use it with: vr-bridge grade FILE --grader {out}")


@training.command("moves")
def train_moves(
    folder: Folder,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Write a file for --moves, and leave your own moves alone.")
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Templates, and no BiLSTM.")] = False,
    method: Annotated[str | None, typer.Option(metavar="NAME", help=f"One of {', '.join(NAMERS)}.")] = None,
    models: options.Models = None,
    json: options.Json = False,
) -> None:
    """Learn your studio's own steps from a few clips of each, to name them in files and live."""
    from vr_bridge.coach.moves import write_moves
    from vr_bridge.formats.fitted import check_kind
    from vr_bridge.learn import moves as learning
    from vr_bridge.store.models import moves_path

    method = _method(method, quick, NAMERS, "templates")
    fit: learning.Fit = learning.fit_templates if method == "templates" else learning.fit_kernels
    fit_ctc: learning.FitCtc | None = None
    if method == "lstm-forest" or (options.has_torch() and not quick):
        _prepare_torch()
        from vr_bridge.train.examples import ctc, lstm

        fit, fit_ctc = lstm.fit_lstm_forest if method == "lstm-forest" else fit, ctc.fit_ctc
    elif not quick:
        remark('With PyTorch (pip install ".[train]"), a BiLSTM would be trained too, and transcripts would be better.')
    if out:
        options.spare(out, lambda path: check_kind(path, "moves"), "a file of moves")
    examples, path = _examples(folder, models), out or moves_path()
    with progress("Training") as report:
        moves, validation = learning.train_moves(examples, report, fit, fit_ctc)
    write_moves(path, moves)
    _show_validation(validation, path, method, json)
    remark(f"Wrote {path}. " + ("Use it with --moves." if out else "'name', 'transcribe' and 'serve' now use it."))


@commands.command()
def grade(
    files: Files,
    grader: Annotated[Path, typer.Option(metavar="PATH", help="Made by 'train grader', or by 'train moves'.")],
    models: options.Models = None,
    json: options.Json = False,
) -> None:
    """Grade each clip as your examples were graded, and say which body parts weighed most."""
    from vr_bridge.coach.grading import read_grader
    from vr_bridge.formats.fitted import kind_of

    judge = _moves(grader).name if kind_of(grader) == "moves" else read_grader(grader).grade
    _each(files, models, judge, None if json else _show_label)


@commands.command()
def name(files: Files, moves: MovesPath = None, models: options.Models = None, json: options.Json = False) -> None:
    """Name the one move that each clip shows."""
    _each(files, models, _moves(moves).name, None if json else _show_label)


@commands.command()
def mobility(files: Files, models: options.Models = None, json: options.Json = False) -> None:
    """Show each joint's range of motion and left-right symmetry, take by take."""
    from vr_bridge.coach.mobility import measure_mobility

    _each(files, models, measure_mobility, None if json else _show_mobility)


@commands.command()
def transcribe(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A motion file or a video.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE.svg", help="Draw the Labanotation staff here.")] = None,
    moves: MovesPath = None,
    method: Annotated[str | None, typer.Option(metavar="NAME", help="How moves are cut: both, search or ctc.")] = None,
    models: options.Models = None,
    json: options.Json = False,
) -> None:
    """Write a take down: a timeline of its moves, its key poses, and a Labanotation staff."""
    from msgspec import to_builtins

    from vr_bridge.coach import transcription
    from vr_bridge.coach.staff import draw_staff
    from vr_bridge.formats.atomic import replacing
    from vr_bridge.store.models import moves_path

    if out and out.suffix.lower() != ".svg":
        raise BridgeError(f"The staff is drawn as SVG, so --out must end in .svg, unlike {out}.")
    known = _moves(moves) if moves or method or moves_path().exists() else None
    transcript = transcription.transcribe(options.read(Path(file), options.settings(models=models)), known, method)
    if out:
        with replacing(out) as draft:
            draft.write_text(draw_staff(transcript), encoding="utf-8")
    if json:
        show_json(file=file, **to_builtins(transcript))
        return
    for move in transcript.moves:
        show(f"{move.start:8.2f} to {move.end:7.2f} s  {move.confidence:4.0%}  {move.name}")
    if not transcript.moves:
        remark("None of the moves was found." if known else "To have moves named, teach them with 'train moves'.")
    show("Key poses: " + ", ".join(f"{pose.time:.2f} s (pose {pose.cluster})" for pose in transcript.key_poses))
    remark(f"Wrote the staff to {out}." if out else "For the Labanotation staff, add --out staff.svg.")


def _method(method: str | None, quick: bool, methods: tuple[str, ...], quickest: str) -> str:
    from vr_bridge.errors import not_among

    if method not in (None, *methods):
        raise BridgeError(not_among("method", str(method), methods))
    if quick and method not in (None, quickest):
        raise BridgeError(f"--quick means --method {quickest}. Give one or the other.")
    return quickest if quick else method or methods[0]


def _prepare_torch() -> None:
    options.require_torch()
    from vr_bridge.train.loop import use_one_thread

    use_one_thread()


def _examples(folder: Path, models: Path | None) -> list["Example"]:
    from vr_bridge.learn.examples import read_examples

    settings = options.settings(models=models)
    with progress("Reading clips") as report:
        return read_examples(folder, lambda path: options.read(path, settings), remark, report)


def _moves(path: Path | None) -> "Moves":
    from vr_bridge.coach.moves import read_moves
    from vr_bridge.store.models import moves_path

    if path is None and not moves_path().exists():
        raise BridgeError("No moves have been taught yet. Run 'vr-bridge train moves FOLDER', or give --moves.")
    return read_moves(path or moves_path())


def _each(
    files: list[str], models: Path | None, judge: Callable[["Motion"], Any], tell: Callable[[str, Any], None] | None
) -> None:
    """One result for each file, as JSON if there is no way to `tell` it."""
    from msgspec import to_builtins

    settings = options.settings(models=models)
    for file, result in each_file(files, lambda path: judge(options.read(path, settings))):
        if tell:
            tell(file, result)
        else:
            show_json(file=file, **to_builtins(result))


def _show_label(file: str, result: "Grade | Naming") -> None:
    parts = [f"{part} {share:.0%}" for part, share in getattr(result, "parts", {}).items() if share >= 0.15]
    verdict = f"{result.label} ({result.probabilities[result.label]:.0%})"
    if result.familiar:
        show(f"{file}: {verdict}" + f", judged by {', '.join(parts)}" * bool(parts))
    else:
        show(f"{file}: unlike every example; the nearest is {verdict}")


def _show_mobility(file: str, measured: "Mobility") -> None:
    show(f"{file}\n  {'degrees':10}{'left':18}{'right':18}symmetry")
    for joint, each in measured.joints.items():
        sides = (
            f"{s.range:3.0f} ({s.least:.0f} to {s.most:.0f})" if s else "not seen" for s in (each.left, each.right)
        )
        even = "" if each.symmetry is None else f"{each.symmetry:.0%}"
        show(f"  {joint:10}{''.join(f'{side:18}' for side in sides)}{even}")


def _show_validation(validation: "Validation", out: Path, method: str, json: bool) -> None:
    from msgspec import to_builtins

    if json:
        show_json(out=str(out), method=method, **to_builtins(validation))
    else:
        show_matrix(validation.labels, validation.matrix)
        show(validation.summary)
    for warning in validation.warnings:
        remark(warning)
    if not validation.by_person:
        remark("A clip's name says who dances it, like ana_1.npz.")
