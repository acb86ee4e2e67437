"""Each parser that the project wrote, with valid inputs to start from. A target's function is called once, at home."""

import json
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import NamedTuple

import cv2
import msgspec
import numpy as np
from fuzz_bus import bus, golden
from fuzz_mutations import spoil_arrays, spoil_bytes, spoil_glb, spoil_json, spoil_msgpack, spoil_text
from fuzz_server import requests, routes

from vr_bridge import protocol
from vr_bridge.errors import BridgeError
from vr_bridge.formats.motion import read_motion, write_motion
from vr_bridge.mannequin.choreography import demonstrate
from vr_bridge.store.home import home


class Target(NamedTuple):
    seeds: list[bytes]
    spoil: Callable[[bytes, Random], bytes]
    parse: Callable[[bytes], object]


def filed(path: Path, spoil: Callable[[bytes, Random], bytes], read: Callable[[Path], object]) -> Target:
    def parse(data: bytes) -> object:
        path.write_bytes(data)
        return read(path)

    return Target([path.read_bytes()], spoil, parse)


def holding(name: str, data: str | bytes) -> Path:
    (path := home() / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def messages() -> Target:
    def parse(data: bytes) -> None:
        try:
            protocol.read_message(data), protocol.read_request(data)
        except msgspec.DecodeError as error:
            raise BridgeError(str(error)) from error

    return Target(golden(), spoil_msgpack, parse)


def motion(suffix: str, spoil: Callable[[bytes, Random], bytes]) -> Target:
    write_motion(path := home() / f"take{suffix}", demonstrate("wave").motion[:6])
    return filed(path, spoil, read_motion)


def trc() -> Target:
    from vr_bridge.body.skeleton import NAMES

    take = demonstrate("wave").motion[:6]
    lines = [
        "PathFileType\t4",
        "DataRate\tNumFrames\tUnits",
        "30\t6\tm",
        "Frame#\tTime\t" + "\t\t\t".join(NAMES),
        "\t\tX1",
    ]
    lines += ["\t".join(f"{n:.4g}" for n in (i, i / 30, *frame.ravel())) for i, frame in enumerate(take.positions)]
    return filed(holding("take.trc", "\n".join(lines) + "\n"), spoil_text, read_motion)


def amass() -> Target:
    np.savez(path := home() / "amass.npz", poses=np.full((6, 156), 0.1), trans=np.ones((6, 3)), mocap_framerate=60.0)
    return filed(path, spoil_arrays, read_motion)


def openpose() -> Target:
    from vr_bridge.formats.openpose import read_openpose

    frame = {"canvas_width": 640, "canvas_height": 480, "people": [{"pose_keypoints_2d": [100.0, 200.0, 0.9] * 25}]}
    return filed(holding("take.json", json.dumps([frame] * 2)), spoil_json, lambda path: list(read_openpose(path)))


def joint_names() -> Target:
    from vr_bridge.formats.hints import NAMES_FILE, names_beside

    return filed(holding(NAMES_FILE, 'LeftHand = "Bone12"\nHips = "root"\n'), spoil_text, names_beside)


def scene() -> Target:
    from vr_bridge.formats.scene import read_scene
    from vr_bridge.serve.scene_files import SceneFiles

    gestures, text = (
        SceneFiles("studio").director.gestures,
        (files("vr_bridge.scenes") / "studio/scene.toml").read_bytes(),
    )
    return filed(holding("scene.toml", text), spoil_text, lambda path: read_scene(path, "scene", gestures))


def gesture() -> Target:
    from vr_bridge.formats.gesture import read_movement

    text = (files("vr_bridge.gestures") / "kick.toml").read_bytes()
    return filed(holding("kick.toml", text), spoil_text, read_movement)


def lesson() -> Target:
    from vr_bridge.formats.lesson import read_lesson, write_lesson
    from vr_bridge.learn.lessons import make_lesson

    write_lesson(path := home() / "a.lesson", make_lesson(demonstrate("wave").motion, "A wave", tempo=120))
    return filed(path, spoil_arrays, read_lesson)


def taught() -> Target:
    from vr_bridge.formats.taught import Taught, read_taught, write_taught

    write_taught(path := home() / "a.gesture", Taught("bow", False, (np.full((9, 12, 4), 0.3, "f4"),), 0.6))
    return filed(path, spoil_arrays, read_taught)


def library() -> Target:
    from vr_bridge.lift.library import Library, load_library, read_library, write_library

    shipped = load_library()
    write_library(path := home() / "poses.npz", Library(shipped.rotations[:20], shipped.successors[:20] % 20))
    return filed(path, spoil_arrays, read_library)


def fitted(kind: str) -> Target:
    from vr_bridge.coach.grading import read_grader, write_grader
    from vr_bridge.coach.moves import read_moves, write_moves
    from vr_bridge.learn.examples import read_examples
    from vr_bridge.learn.grader import train_grader
    from vr_bridge.learn.moves import train_moves

    for label in ("wave", "kick"):
        for person in range(4):
            write_motion(home() / "clips" / label / f"{person}_a.npz", demonstrate(label).motion[person:])
    train, write, read = (
        (train_moves, write_moves, read_moves) if kind == "moves" else (train_grader, write_grader, read_grader)
    )
    write(path := home() / "model.npz", train(read_examples(home() / "clips", read_motion, print))[0])
    return filed(path, spoil_arrays, read)


def take() -> Target:
    from vr_bridge.store import takes

    frames = np.ones(5, takes.FRAME)
    frames["time"] = range(5)
    path = holding("a.take", takes.HEADER + frames.tobytes())
    return filed(path, spoil_bytes, lambda path: takes.unpack(takes.read_frames(path)))


def cameras() -> Target:
    from vr_bridge.store.cameras import CameraMemory, recall, remember

    remember("Desk", CameraMemory(True))
    return filed(next((home() / "cameras").iterdir()), spoil_json, lambda _: recall("Desk"))


def devices() -> Target:
    from vr_bridge.store.pairing import Devices, pairing_folder

    Devices().admit("A phone", "dancer")
    return filed(pairing_folder() / "devices.json", spoil_json, lambda _: Devices())


def class_key() -> Target:
    from vr_bridge.serve.bus.address import KEY_VERSION, Address, Key
    from vr_bridge.store.certificate import own_certificate

    own_certificate([], secret := home() / "certificate.pem")
    key = Key(KEY_VERSION, "salsa", "secret", secret.read_text().partition("-----BEGIN PRIVATE")[0])
    path = holding("salsa.key", msgspec.json.encode(key))
    return filed(path, spoil_json, lambda path: Address.of("nats://127.0.0.1", None, path))


def picture() -> Target:
    from vr_bridge.capture.posted import PostedCamera

    def parse(jpeg: bytes) -> None:
        (camera := PostedCamera("a phone")).offer(jpeg, 0)
        next(iter(camera)).rgb((64, 48))

    noise = np.random.default_rng(0).integers(0, 255, (48, 64, 3), np.uint8)
    return Target([cv2.imencode(".jpg", each)[1].tobytes() for each in (noise, noise[..., 0])], spoil_bytes, parse)


TARGETS: dict[str, Callable[[], Target]] = {
    "bvh": lambda: motion(".bvh", spoil_text),
    "csv": lambda: motion(".csv", spoil_text),
    "glb": lambda: motion(".glb", spoil_glb),
    "joints": lambda: motion(".npz", spoil_arrays),
    "grader": lambda: fitted("grader"),
    "moves": lambda: fitted("moves"),
} | {
    target.__name__: target
    for target in (
        messages,
        requests,
        routes,
        bus,
        gesture,
        trc,
        amass,
        openpose,
        joint_names,
        scene,
        lesson,
        taught,
        library,
        take,
        cameras,
        devices,
        class_key,
        picture,
    )
}
