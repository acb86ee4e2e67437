"""The editor's window and build steps. harness/EditorTests.cs holds the other half of each test."""

import plistlib
import re
import socket
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

ANDROID = "{http://schemas.android.com/apk/res/android}"
MANIFEST = """<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android"><application>
<activity android:name="Scanner"/>
<activity android:name="Player">
<intent-filter><action android:name="android.intent.action.MAIN"/></intent-filter></activity>
</application><uses-permission android:name="android.permission.INTERNET"/></manifest>"""


def test_the_window_fires_a_gesture_with_no_server(csharp, server, feed, waving):
    feed.dance(waving)
    csharp("EditorTests.TheWindowFiresAGestureAndItsCommandOnceTheServerHasGone", server.port, stop=feed.close)


def test_the_guides_scene_and_scripts_work(csharp, start, feed, waving, tmp_path):
    guide = (Path(__file__).parents[2] / "docs" / "unity.md").read_text("utf-8")
    (scene := tmp_path / "party.toml").write_text(re.search(r"```toml\n(.*?)```", guide, re.DOTALL)[1], "utf-8")
    server = start(scene=str(scene))
    feed.dance(waving[:1])
    csharp("EditorTests.TheGuidesScriptsWork", server.port, clap=lambda: feed.gesture("clap", 1, "both"))


@pytest.mark.parametrize("runtime", ["mono"], indirect=True)  # the editor's runtime; the demo is slow to start twice
def test_the_window_starts_and_stops_the_demo(csharp, tmp_path):
    project = tmp_path / "a folder's $name"
    program = project / "Packages" / ".venv" / "bin" / "vr-bridge"  # beside the package, as in a clone
    program.parent.mkdir(parents=True)
    program.symlink_to(Path(sys.executable).with_name("vr-bridge"))
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    csharp("EditorTests.TheWindowStartsAndStopsAServer", port, project, program)


@pytest.mark.parametrize("runtime", ["dotnet"], indirect=True)  # Debian packages Mono's System.Xml.Linq apart
@pytest.mark.parametrize("target", ["targetSdkVersion 36", "targetSdk 37"])
def test_phone_projects_get_the_link_and_the_network_once_and_keep_their_own_settings(csharp, tmp_path, target):
    (tmp_path / "launcher").mkdir()
    (tmp_path / "launcher" / "build.gradle").write_text(f"defaultConfig {{\n minSdk 26\n {target}\n}}")
    manifest, plist = tmp_path / "unityLibrary" / "src" / "main" / "AndroidManifest.xml", tmp_path / "Info.plist"
    manifest.parent.mkdir(parents=True)
    manifest.write_text(MANIFEST)
    plist.write_bytes(plistlib.dumps({"CFBundleURLTypes": [{"CFBundleURLSchemes": ["mine"]}], "Blank": "", "On": True}))
    for _ in range(2):
        csharp("EditorTests.PrepareProjects", tmp_path)

    root = ElementTree.parse(manifest).getroot()
    permissions = [each.get(ANDROID + "name").rpartition(".")[2] for each in root.iter("uses-permission")]
    assert permissions == ["INTERNET", "ACCESS_LOCAL_NETWORK"][: 1 + target.endswith("37")]
    assert [each.get(ANDROID + "required") for each in root.iter("uses-feature")] == ["false"]
    assert [[data.get(ANDROID + "scheme") for data in each.iter("data")] for each in root.iter("activity")] == [
        [],
        ["vrbridge"],
    ]
    settings = plistlib.loads(plist.read_bytes())
    assert b"[]" not in plist.read_bytes()
    assert settings.pop("NSLocalNetworkUsageDescription")
    schemes = [{"CFBundleURLSchemes": ["mine"]}, {"CFBundleURLSchemes": ["vrbridge"]}]
    assert settings == {"CFBundleURLTypes": schemes, "Blank": "", "On": True}
