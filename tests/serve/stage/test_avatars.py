"""Users' own avatars: kept by the server, and worn on the stage."""

import json
import struct

import numpy as np
import pytest

from vr_bridge.body.skeleton import NAMES
from vr_bridge.formats.motion import write_motion
from vr_bridge.store import avatars

BONES = {name[0].lower() + name[1:]: node for node, name in enumerate(NAMES)}
LICENCE = {"name": "Test", "authors": ["vr-bridge"], "licenseUrl": "https://vrm.dev/licenses/1.0/"}
EXTENSIONS = {
    "rig.glb": {},
    "old.vrm": {"VRM": {"meta": {}, "humanoid": {"humanBones": [{"bone": b, "node": n} for b, n in BONES.items()]}}},
    "new.vrm": {
        "VRMC_vrm": {
            "specVersion": "1.0",
            "meta": LICENCE,
            "humanoid": {"humanBones": {bone: {"node": node} for bone, node in BONES.items()}},
        }
    },
}


@pytest.fixture
def model(tmp_path, posed):
    """`model(name, colour)` is our exported figure as that kind of file. A VRM's bones have no telling names."""
    write_motion(tmp_path / "figure.glb", posed())
    whole = (tmp_path / "figure.glb").read_bytes()
    end = 20 + struct.unpack_from("<I", whole, 12)[0]

    def model(name, colour=(0, 1, 0), named=None, needs=()):
        document = json.loads(whole[20:end]) | {"extensions": EXTENSIONS[name], "extensionsUsed": [*EXTENSIONS[name]]}
        document["extensionsRequired"] = needs
        document["materials"] = [{"emissiveFactor": colour, "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}}]
        if not (name.endswith(".glb") if named is None else named):
            document["nodes"] = [node | {"name": f"n{n}"} for n, node in enumerate(document["nodes"])]
        if name == "old.vrm":
            document["nodes"][len(NAMES)]["rotation"] = [0, 1, 0, 0]  # that version faces -Z
        text = json.dumps(document).encode()
        text += b" " * (-len(text) % 4)
        size = 20 + len(text) + len(whole) - end
        return struct.pack("<4sIII4s", b"glTF", 2, size, len(text), b"JSON") + text + whole[end:]

    return model


def test_each_kind_of_avatar_stands_on_the_floor_and_raises_her_hand(on_stage, server, feed, posed, model):
    raised = posed("raise_hand", 0.5)
    feed.dance(raised)
    side = np.sign(raised.positions[0, raised.positions[0, :, 1].argmax(), 0])
    stage = on_stage(server, viewport={"width": 420, "height": 400})
    stage.dance_as("Dancer")

    def bring(name, data):
        stage.page.set_input_files("#avatar-file", {"name": name, "mimeType": "model/gltf-binary", "buffer": data})

    bring("chair.glb", model("rig.glb", named=False))
    stage.expect("#guide-problem").to_have_text("chair.glb: None of its bones is named as a head.")
    bring("packed.glb", model("rig.glb", needs=["KHR_draco_mesh_compression"]))
    stage.expect("#guide-problem").to_contain_text("It needs KHR_draco_mesh_compression.")
    bring("cut.vrm", model("new.vrm")[:900])
    stage.expect("#guide-problem").to_have_text("cut.vrm: It is not a whole VRM, GLB or glTF 2 file.")
    stage.page.evaluate("for (const part of document.querySelectorAll('body > :not(canvas)')) part.style.opacity = 0")

    for name, colour in zip(EXTENSIONS, [(0, 1, 0), (1, 0, 1), (0, 1, 1)], strict=True):

        def stands_with_her_hand_up(picture, colour=colour):
            rows, columns = np.nonzero((np.abs(picture - 255 * np.array(colour)) < 100).all(-1))
            return len(rows) > 500 and abs(rows.max() - 328) < 8 and side * (columns[rows.argmin()] - 210) > 10

        bring(name, model(name, colour))
        stage.expect("#avatar").to_have_value(name)
        stage.soon(stands_with_her_hand_up)


def test_an_upload_takes_nobody_elses_name_and_stays_in_the_folder(server, fetch, model, bridge_home):
    first, second = model("new.vrm"), model("old.vrm")
    names = [("Me.VRM", first), ("Me.vrm", second), ("again.vrm", first), ("..%2F..%5Ca%20b.glb", model("rig.glb"))]
    kept = [fetch(server, f"/avatars/{name}", "PUT", data).json for name, data in names]
    assert kept == ["Me.vrm", "Me-2.vrm", "Me.vrm", "a-b.glb"]
    assert sorted(fetch(server, "/avatars").json) == ["Me-2.vrm", "Me.vrm", "a-b.glb"]
    assert fetch(server, "/avatars/Me-2.vrm").body == second
    (bridge_home / "private.glb").write_bytes(first)
    assert fetch(server, "/avatars/..%2Fprivate.glb").status == 404


def test_what_is_no_model_or_does_not_fit_is_refused(server, fetch, model, monkeypatch):
    whole = model("rig.glb")
    assert "must end in .vrm or .glb" in fetch(server, "/avatars/page.html", "PUT", whole).text
    assert "not a whole" in fetch(server, "/avatars/cut.glb", "PUT", whole[:-9]).text
    monkeypatch.setattr(avatars, "MAX_FOLDER_BYTES", len(whole) - 1)
    assert "its limit" in fetch(server, "/avatars/big.glb", "PUT", whole).text
    assert fetch(server, "/avatars").json == []
