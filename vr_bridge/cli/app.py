"""The `vr-bridge` command: its list of subcommands, and how it ends."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
from typing import Annotated

import typer

from vr_bridge.cli import attempts, bus, examples, lessons, pairing, takes
from vr_bridge.cli.doctor import doctor
from vr_bridge.cli.gestures import gestures, recognize, teach, train_gestures
from vr_bridge.cli.library import train_library
from vr_bridge.cli.listing import Listing, MainListing
from vr_bridge.cli.process import process
from vr_bridge.cli.serve import demo, serve
from vr_bridge.cli.terminal import WARNINGS, as_typed, program, remark, show
from vr_bridge.errors import BridgeError

# Plain help is both quicker to print and safer: nothing that a user typed is ever read as markup.
app = typer.Typer(
    cls=MainListing, no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
train = typer.Typer(
    cls=Listing, no_args_is_help=True, help="Fit a grader, moves, gestures or a pose library to your clips."
)

app.command()(demo)
app.command()(serve)
app.command()(process)
app.command()(recognize)
app.command()(teach)
for group in (lessons, attempts, takes, examples, pairing, bus):
    app.add_typer(group.commands)
app.command()(doctor)
app.add_typer(gestures, name="gestures")
train.command("library")(train_library)
train.command("gestures")(train_gestures)
train.add_typer(examples.training)
app.add_typer(train, name="train")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        show(f"vr-bridge {version('vr-bridge')}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
def _introduce(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """One camera turns a dancer into an avatar, and her gestures into commands."""


def main() -> None:
    """Exits with 0 when all went well, 1 with a message, 2 for wrong arguments, and 130 after Ctrl-C."""
    # OpenBLAS starts a spinning thread for each core as NumPy is imported, before a pipeline can tell it not to.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The collector would otherwise walk through every imported module again and again, and once more at the end.
    gc.set_threshold(30_000)
    atexit.register(gc.freeze)
    for ending_signal in (signal.SIGINT, signal.SIGTERM):  # a script's background job starts with SIGINT ignored
        signal.signal(ending_signal, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:  # nohup has it ignored
        signal.signal(signal.SIGHUP, signal.default_int_handler)  # a closed terminal leaves no half-written draft
    logging.getLogger("vr_bridge").addHandler(WARNINGS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe cannot carry every name
    try:
        app(prog_name=program())
    except BridgeError as error:
        remark(f"Error: {as_typed(str(error))}")
        sys.exit(1)
    except OSError as error:  # even asking whether a file exists can be refused
        if error.filename is None:
            raise
        remark(f"Error: Cannot use {error.filename}: {error.strerror}.")
        sys.exit(1)
    except SystemExit as ending:
        if ending.code == 130:  # what typer makes of KeyboardInterrupt
            remark("Stopped.")
        raise
