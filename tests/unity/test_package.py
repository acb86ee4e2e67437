"""What Unity needs of a git package, and what the three languages agree on. None of this needs dotnet."""

import json
import re
import runpy
import subprocess
import tomllib
from pathlib import Path
from typing import get_args

import msgpack
import pytest

from vr_bridge import protocol

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "unity_client"
MANIFEST = json.loads((PACKAGE / "package.json").read_text("utf-8"))
DEFINITIONS = {path: json.loads(path.read_text("utf-8")) for path in PACKAGE.rglob("*.asmdef")}
GENERATE = "run python unity_client/Tools~/generate.py"


@pytest.fixture
def generator(monkeypatch):
    monkeypatch.syspath_prepend(PACKAGE / "Tools~")
    return runpy.run_path(str(PACKAGE / "Tools~" / "generate.py"))


def test_the_generated_files_are_up_to_date(generator):
    for path, text in generator["files"]().items():
        assert path.read_text("utf-8") == text, GENERATE


def test_every_asset_has_a_meta_and_every_meta_an_asset(generator):
    wanted = {asset.with_name(asset.name + ".meta") for asset in generator["metas"].assets()}
    assert set(PACKAGE.rglob("*.meta")) == wanted, GENERATE
    for path in wanted:
        assert ("folderAsset: yes" in path.read_text()) == path.with_suffix("").is_dir()


def test_guids_are_well_formed_and_unique():
    pattern = r"fileFormatVersion: 2\nguid: ([0-9a-f]{32})\n"
    guids = [re.match(pattern, path.read_text())[1] for path in PACKAGE.rglob("*.meta")]
    assert len(set(guids)) == len(guids) > 50


def test_each_script_is_in_one_assembly_and_editor_scripts_stay_out_of_builds():
    for script in PACKAGE.rglob("*.cs"):
        (definition,) = [each for path, each in DEFINITIONS.items() if path.parent in script.parents]
        assert (definition.get("includePlatforms") == ["Editor"]) == ("Editor" in script.relative_to(PACKAGE).parts)


def test_assemblies_refer_to_a_plugin_only_if_they_are_left_out_without_it():
    ours = {definition["name"] for definition in DEFINITIONS.values()}
    for path, definition in DEFINITIONS.items():
        assert path.stem == definition["name"]
        constraints = set(definition.get("defineConstraints", []))
        assert constraints <= {rule["define"] for rule in definition.get("versionDefines", [])}
        assert constraints or set(definition["references"]) <= ours
    assert DEFINITIONS[PACKAGE / "Core" / "VRBridge.Core.asmdef"]["noEngineReferences"]


def test_components_are_named_as_their_files_as_unity_requires():
    pattern = r"class (\w+) : (?:BridgeBehaviour|MonoBehaviour|ScriptableObject|EditorWindow)"
    found = [
        (name, path.stem) for path in PACKAGE.rglob("*.cs") for name in re.findall(pattern, path.read_text("utf-8"))
    ]
    assert len(found) > 10
    assert all(name == file for name, file in found)


def test_the_package_needs_only_what_is_built_into_unity():
    assert all(name.startswith("com.unity.modules.") for name in MANIFEST["dependencies"])
    assert {PACKAGE / sample["path"] for sample in MANIFEST["samples"]} == set((PACKAGE / "Samples~").iterdir())


def test_the_package_has_the_projects_version():
    assert MANIFEST["version"] == tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]


def test_nothing_in_a_build_uses_what_il2cpp_strips_or_lacks():
    for script in [*PACKAGE.glob("Core/**/*.cs"), *PACKAGE.glob("**/Runtime/*.cs")]:
        code = re.sub(r"//.*", "", script.read_text("utf-8"))
        assert not re.search(r"System\.Reflection|Activator|\bdynamic\b|Shader\.Find|(SHA\d+|Generator)\.Create", code)


def test_python_reads_and_writes_the_golden_messages(golden):
    for row in golden("messages"):
        data = bytes.fromhex(row["hex"])
        assert json.loads(json.dumps(msgpack.unpackb(data), default=list)) == row["message"]
        read = protocol.read_message if row["from"] == "server" else protocol.read_request
        assert protocol.encode(read(data)) == data
    assert len(golden("messages")) == len(get_args(protocol.FromServer | protocol.FromClient))


def test_python_still_reads_the_first_releases_messages(golden):
    for row in golden("released"):
        read = protocol.read_message if row["from"] == "server" else protocol.read_request
        assert read(bytes.fromhex(row["hex"])).__struct_config__.tag == row["message"]["type"]


def test_the_golden_messages_have_the_typescript_types(golden, program, tmp_path):
    compiler = ROOT / "web_client" / "node_modules" / "typescript" / "bin" / "tsc"
    if not compiler.exists():
        pytest.skip("run npm install in web_client")
    (tmp_path / "protocol.ts").write_bytes((ROOT / "web_client" / "src" / "protocol.ts").read_bytes())
    lines = ['import type { FromClient, FromServer } from "./protocol";']
    for row in golden("messages"):
        text = json.dumps(msgpack.unpackb(bytes.fromhex(row["hex"])), default=lambda _: "<bytes>")
        lines.append(f"""({text.replace('"<bytes>"', "new Uint8Array()")}) satisfies From{row["from"].title()};""")
    (tmp_path / "golden.ts").write_text("\n".join(lines))
    command = [program("node"), compiler, "--strict", "--noEmit", "--lib", "es2023", "golden.ts"]
    checked = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout
