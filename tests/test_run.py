"""`run.py` on a Python that the project cannot use."""

import os
import runpy
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(os.name == "nt", reason="Windows finds its Pythons through py.")
def test_another_python_on_the_machine_is_used_or_else_she_is_told_where_to_get_one(tmp_path, monkeypatch):
    suitable_python = runpy.run_path(Path(__file__).parents[1] / "run.py")["suitable_python"]
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "version_info", (3, 9, 6))
    with pytest.raises(SystemExit, match=r"this is 3\.9\. Install .* from https://www\.python\.org"):
        suitable_python()
    for name, status in ("python3.13", 127), ("python3.12", 0):  # pyenv leaves commands that do not work
        (tmp_path / name).write_text(f"#!/bin/sh\nexit {status}\n")
        (tmp_path / name).chmod(0o755)
    assert suitable_python() == ["python3.12"]
