import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import vr_bridge


def test_type_checkers_and_programs_see_the_same_names():
    nodes = ast.walk(ast.parse(Path(vr_bridge.__file__).read_text()))
    typed = {name.asname: node.module for node in nodes if isinstance(node, ast.ImportFrom) for name in node.names}
    del typed[None]
    assert typed == {name: getattr(vr_bridge, name).__module__ for name in vr_bridge.__all__}


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="Pipelime"):
        vr_bridge.Pipelime  # noqa: B018


def test_a_client_loads_no_network_runtime():
    program = "import sys; from vr_bridge import Client; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"cv2", "av", "onnxruntime", "ai_edge_litert"} & set(loaded)


def test_the_documented_example_runs(tmp_path, wave_video, monkeypatch, capsys):
    page = (Path(__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
    shutil.copy(wave_video, tmp_path / "dance.mp4")
    monkeypatch.chdir(tmp_path)
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], {})
    assert "wave" in capsys.readouterr().out
