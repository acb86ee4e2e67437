import logging
import subprocess
import sys

import pytest
from typer.main import get_command

from vr_bridge.cli import options
from vr_bridge.cli.app import app
from vr_bridge.cli.listing import HEADINGS
from vr_bridge.cli.terminal import progress, show
from vr_bridge.errors import BridgeError


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "vr_bridge", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "process" in run.stdout
    assert "typer" in imported
    assert not imported & {"numpy", "cv2", "av", "starlette", "rich.console"}


def test_ctrl_c_while_the_command_loads_leaves_no_traceback():
    interrupted = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda event, given: event == "import" and given[0] == "typer" and signal.raise_signal(signal.SIGINT))
runpy.run_module("vr_bridge", run_name="__main__")
"""
    run = subprocess.run([sys.executable, "-c", interrupted], capture_output=True, text=True, check=False)
    assert (run.returncode, run.stderr) == (130, "")


def test_advice_names_the_program_as_she_ran_it(bridge, monkeypatch):
    monkeypatch.setenv("VR_BRIDGE_PROGRAM", r"py .\run.py")
    assert bridge("revoke", "abc").err.endswith("List them with: py .\\run.py devices\n")


@pytest.mark.parametrize(("height", "text"), [("2,68", "not 2.68"), ("2.68m", "not 2.68"), ("5ft6", "in metres")])
def test_a_height_is_read_as_people_write_it(bridge, height, text):
    assert text in bridge("serve", "--height", height).err


def test_every_command_stands_under_one_heading():
    assert sorted(name for names in HEADINGS.values() for name in names) == sorted(get_command(app).commands)


@pytest.mark.parametrize("group", [(), ("train",), ("lessons",), ("gestures",)])
def test_help_cuts_no_summary_short_in_a_narrow_terminal(bridge, monkeypatch, group):
    monkeypatch.setenv("COLUMNS", "60")
    listed = bridge(*group, "--help").out.partition("Options:")[2]
    assert ("Commands:" if group else "Start here:") in listed
    assert "..." not in listed


def test_the_version_is_shown(bridge):
    assert bridge("--version").out.startswith("vr-bridge 0.")


def test_a_name_cannot_steer_the_terminal(capsys):
    show("[bold]é\x1b[2J\r\u202e")
    assert capsys.readouterr().out == "[bold]é\\x1b[2J\\r\\u202e\n"


def test_nor_can_a_name_in_a_logged_warning(bridge, capfd):
    bridge("--version")
    logging.getLogger("vr_bridge.capture.video").warning("%s is damaged.", "\x1b[2J.avi")
    assert capfd.readouterr().err == "\\x1b[2J.avi is damaged.\n"


def test_a_progress_bar_shows_its_task_as_typed_and_leaves_results_on_standard_output(capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with progress("[/red].mp4") as report:
        report(1, 4)
        show("result")
    out, err = capsys.readouterr()
    assert out == "result\n"
    assert "[/red].mp4" in err
    assert "25%" in err


def test_a_task_within_another_shows_nothing(capsys):
    for folder in ("first", "second"):
        with progress(folder) as outer:
            outer(0, 1)
            with progress("clip") as inner:
                inner(0, 1)
    assert capsys.readouterr().err == "first...\nsecond...\n"


def test_work_that_never_reports_shows_nothing(capsys):
    with progress("Downloading"):
        pass
    assert capsys.readouterr().err == ""


def test_training_without_torch_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(BridgeError, match=r'pip install "\.\[train\]"'):
        options.require_torch()
