"""Compiles the package as Unity would, by its assembly definitions: netstandard2.1, C# 9, and here warnings as errors.

python tests/unity/build.py FOLDER
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
PACKAGE = HERE.parents[1] / "unity_client"
PLUGINS = {"com.google.xr.cardboard", "com.unity.xr.openxr"}
# What each build defines, and the plugins that its project has. The tests run the first.
BUILDS = {
    "editor": (["UNITY_EDITOR", "ENABLE_LEGACY_INPUT_MANAGER"], PLUGINS),
    "bare": (["UNITY_EDITOR", "ENABLE_INPUT_SYSTEM"], set()),
    "android": (["UNITY_ANDROID", "ENABLE_INPUT_SYSTEM"], PLUGINS),
}


def compile_(target, folder, references, defines=(), *options):
    dotnet = Path(shutil.which("dotnet")).resolve()
    compiler = next(dotnet.parent.glob("sdk/8.*/Roslyn/bincore/csc.dll"))
    standard = next(dotnet.parent.glob("packs/NETStandard.Library.Ref/2.1.*/ref/netstandard2.1/netstandard.dll"))
    command = [dotnet, compiler, "-nologo", "-nostdlib", "-langversion:9", "-warn:9999", "-warnaserror", "-optimize"]
    command += ["-target:library", f"-out:{target}", *options, *(f"-define:{name}" for name in defines)]
    command += [f"-reference:{path}" for path in (standard, *references)]
    target.parent.mkdir(parents=True, exist_ok=True)
    if subprocess.run([*command, *sorted(folder.rglob("*.cs"))], env=os.environ | {"DOTNET_TieredPGO": "0"}).returncode:
        sys.exit(f"{target} does not compile.")
    return target


def build(out):
    engine = compile_(out / "editor" / "UnityEngine.dll", HERE / "UnityEngine", [])
    editor = compile_(out / "editor" / "UnityEditor.dll", HERE / "UnityEditor", [engine])
    cardboard = compile_(out / "editor" / "Google.XR.Cardboard.dll", HERE / "Google.XR.Cardboard", [])
    definitions = [(json.loads(path.read_text()), path.parent) for path in PACKAGE.rglob("*.asmdef")]
    definitions.sort(
        key=lambda entry: ("Samples~" in entry[1].parts, entry[1].name != "Core", entry[1].name == "Editor")
    )
    done = {}
    for name, (symbols, plugins) in BUILDS.items():
        built = {cardboard.stem: cardboard} if plugins else {}
        for definition, folder in definitions:
            defines = [rule["define"] for rule in definition.get("versionDefines", []) if rule["name"] in plugins]
            wanted = "UNITY_EDITOR" in symbols or definition.get("includePlatforms") != ["Editor"]
            if not wanted or not set(definition.get("defineConstraints", [])) <= set(defines):
                continue
            references = [built[other] for other in definition["references"] if other in built]
            if not definition.get("noEngineReferences"):
                references += [engine, editor] if "UNITY_EDITOR" in symbols else [engine]
                defines += symbols
            key = (folder, *defines)
            if key not in done:
                done[key] = compile_(out / name / f"{definition['name']}.dll", folder, references, defines)
            built[definition["name"]] = done[key]

    # The manual's scripts, as they would be in a project's Assets.
    (scripts := out / "manual").mkdir(exist_ok=True)
    manual = "\n".join(page.read_text("utf-8") for page in sorted((PACKAGE.parent / "docs").glob("*.md")))
    for number, script in enumerate(re.findall(r"```csharp\n(.*?)```", manual, re.DOTALL)):
        (scripts / f"{number}.cs").write_text(script, "utf-8")
    runtime = [engine, *(engine.with_name(f"{name}.dll") for name in ("VRBridge", "VRBridge.Core"))]
    compile_(out / "editor" / "Assembly-CSharp.dll", scripts, runtime)

    harness = out / "editor" / "VRBridge.Tests.dll"
    compile_(harness, HERE / "harness", set(harness.parent.glob("*.dll")) - {harness}, [], "-target:exe")
    framework = {"framework": {"name": "Microsoft.NETCore.App", "version": "8.0.0"}}
    harness.with_suffix(".runtimeconfig.json").write_text(json.dumps({"runtimeOptions": framework}))


if __name__ == "__main__":
    build(Path(sys.argv[1]))
