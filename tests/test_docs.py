"""What the manual names exists: its pages, headings, files, commands and options."""

import re
from importlib import import_module
from pathlib import Path

import pytest
from typer.main import get_command

from vr_bridge.cli.app import app
from vr_bridge.formats.gesture import built_in
from vr_bridge.formats.scene import read_scene
from vr_bridge.protocol import GestureInfo

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text(page):
    return page.read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.+)", FENCED.sub("", text(page)), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", FENCED.sub("", text(page))):
        file, _, anchor = target.partition("#")
        yield target, (page.parent / file).resolve() if file else page.resolve(), anchor


def examples(page):
    """What follows `vr-bridge` in code, be that fenced, indented or in a sentence."""
    prose = FENCED.sub("", text(page)).replace("`vr-bridge take 1`", "")  # the first line of a take's file
    fenced = re.findall(r"^(?:vr-bridge|python3 run.py) ([^#\n]+)", "\n".join(FENCED.findall(text(page))), re.MULTILINE)
    return fenced + re.findall(r"(?:^    |`)vr-bridge ([^`#\n]+)", prose, re.MULTILINE)


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    broken = [
        link for link, file, anchor in links(page) if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


@each_page
def test_source_files_that_are_named_exist(page):
    named = re.findall(r"(?<=[` ])([\w~]+(?:/[\w~]+)+\.(?:py|tsx?|cs))\b", text(page))
    folders = ROOT, ROOT / "vr_bridge", ROOT / "web_client" / "src", ROOT / "unity_client"
    assert not [name for name in named if not any((folder / name).exists() for folder in folders)]


@each_page
def test_examples_use_real_commands_and_options(page):
    program, wrong = get_command(app), []
    for line in examples(page):
        command, words = program, line.split()
        while words and words[0][0].islower() and hasattr(command, "commands"):
            command = command.commands.get(words.pop(0))
        known = {name for option in getattr(command, "params", ()) for name in option.opts + option.secondary_opts}
        if command is None or set(re.findall(r"--[a-z-]+", line)) - known - {"--help"}:
            wrong.append(line)
    assert not wrong


def test_the_readme_lists_every_page():
    assert {page.resolve() for page in PAGES[1:]} <= {file for _, file, _ in links(PAGES[0])}


def test_the_page_of_commands_lists_every_command():
    listed = set(re.findall(r"`(\w+)", text(ROOT / "docs" / "commands.md")))
    assert set(get_command(app).commands) <= listed


def test_the_deeper_python_names_exist():
    section = text(ROOT / "docs" / "python.md").partition("## Deeper modules")[2]
    names = [name.rpartition(".") for name in re.findall(r"`(\w+(?:\.\w+)+)`", section)]
    assert names
    assert not [name for module, _, name in names if not hasattr(import_module(f"vr_bridge.{module}"), name)]


@pytest.mark.parametrize("page", ["gestures.md", "unity.md"])
def test_the_example_scenes_open(page, tmp_path):
    (example,) = re.findall(r"```toml\n(.*?)```", text(ROOT / "docs" / page), re.DOTALL)
    (tmp_path / "party.toml").write_text(example, encoding="utf-8")
    gestures = [GestureInfo(name, "", gesture.held) for name, gesture in built_in().items()]
    assert read_scene(tmp_path / "party.toml", "party", gestures).states["menu"]["clap"].command == "confetti"
