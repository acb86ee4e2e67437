"""The avatars that dancers bring: the files in the data folder's `avatars`."""

import filecmp
import re
import shutil
import struct
import threading
from pathlib import Path

from vr_bridge.errors import BridgeError
from vr_bridge.formats.atomic import replacing
from vr_bridge.store.files import free_name
from vr_bridge.store.home import home

MAX_FOLDER_BYTES = 2**30
WHOLE = (".vrm", ".glb")
_MODELS = (*WHOLE, ".gltf")
_PARTS = (".bin", ".png", ".jpg", ".jpeg", ".webp")  # what a .gltf refers to

_naming = threading.Lock()  # two dancers may send an "avatar.vrm" at once


def avatar_files() -> dict[str, Path]:
    """The models and their parts, by their names on the wire."""
    folder = home() / "avatars"
    return {
        path.relative_to(folder).as_posix(): path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in _MODELS + _PARTS and path.is_file() and not path.name.startswith(".")
    }


def list_avatars() -> list[str]:
    return [name for name in avatar_files() if name.lower().endswith(_MODELS)]


def keep_avatar(upload: Path, given: str) -> str:
    """Under a name like the `given` one that takes nobody else's avatar away. Gives that name."""
    size = upload.stat().st_size
    with upload.open("rb") as file:
        if file.read(12) != struct.pack("<4sII", b"glTF", 2, size):
            raise BridgeError("It is not a whole VRM or GLB file.")
    with _naming:
        kept = avatar_files()
        for name, path in kept.items():
            if filecmp.cmp(upload, path, shallow=False):
                return name
        if size + sum(path.stat().st_size for path in kept.values()) > MAX_FOLDER_BYTES:
            raise BridgeError("The server's avatars folder holds 1 GB, which is its limit. Delete some there.")
        stem = re.sub(r"[^\w-]+", "-", given).strip("-")[:50] or "avatar"
        # macOS takes an accent that is spelled in two ways for one, so the folder itself is asked too.
        taken = [path.stem for path in kept.values()]
        while (target := home() / "avatars" / (free_name(stem, taken) + upload.suffix)).exists():
            taken.append(target.stem)
        with replacing(target) as draft:
            shutil.copyfile(upload, draft)
    return target.name
