"""Ways to spoil a valid input: its bytes, its words, or the structure inside its container."""

import io
import json
import re
import struct
from random import Random

import msgpack
import numpy as np

_WHOLE = (0, -1, 1, 2, 255, 65536, 2**31 - 1, -(2**31), 2**63 - 1)
NUMBERS = (*_WHOLE, 0.5, 1e-320, 1e9, 1e38, 1e308, -1e308, np.inf, np.nan)
_LONG = ("a" * 5000, "9" * 5000)
WORDS = ("", " ", "\0", "\n", "../..", "\x1b[2J", "<b>", "=1+1", "é😀", *_LONG, "{", "}", '"', "nan", "٣")


def spoil_bytes(data: bytes, chance: Random) -> bytes:
    at, span = chance.randrange(len(data) + 1), chance.choice((1, 4, 64, 2000))
    if chance.random() < 0.5:  # headers matter most
        at = chance.randrange(min(at, 400) + 1)
    before, part, after = data[:at], data[at : at + span], data[at + span :]
    return chance.choice(
        (
            lambda: before,
            lambda: before + after,
            lambda: before + chance.randbytes(len(part)) + after,
            lambda: before + bytes([chance.choice((0, 0x7F, 0xFF))]) * len(part) + after,
            lambda: before + part * chance.choice((2, 100, 400_000 // span)) + after,
        )
    )()


def spoil_text(data: bytes, chance: Random) -> bytes:
    """One word becomes an odd number, an odd word or another of the file's; or one line goes, moves or repeats."""
    by_line = chance.random() < 0.3
    parts = data.splitlines(True) if by_line else re.split(rb"([^\s,=\[\]\"]+)", data)
    if len(parts) < 2:
        return spoil_bytes(data, chance)
    at = chance.randrange(min(len(parts), chance.choice((40, 800, len(parts)))))
    if by_line:
        parts[at] = chance.choice(
            (b"", chance.choice(parts), parts[at] * chance.choice((2, 2000 if len(data) < 1e5 else 3)))
        )
    else:
        parts[at | 1 if at | 1 < len(parts) else 1] = chance.choice(
            (str(chance.choice(NUMBERS)).encode(), chance.choice(WORDS).encode(), chance.choice(parts[1::2]))
        )
    return b"".join(parts)


def spoil_tree(tree: object, chance: Random) -> object:
    if isinstance(tree, dict | list) and tree and chance.random() < 0.9:
        tree, key = tree.copy(), chance.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
        if chance.random() < 0.1:
            del tree[key]
        else:
            tree[key] = spoil_tree(tree[key], chance)
        return tree
    if isinstance(tree, int | float | str) and chance.random() < 0.8:
        return chance.choice(WORDS if isinstance(tree, str) else (*NUMBERS, chance.randrange(60)))
    return chance.choice((None, True, [], {}, [tree] * 20, {"a": tree}, chance.choice(NUMBERS), chance.choice(WORDS)))


def spoil_json(data: bytes, chance: Random) -> bytes:
    return json.dumps(spoil_tree(json.loads(data), chance)).encode()


def spoil_msgpack(data: bytes, chance: Random) -> bytes:
    return msgpack.packb(spoil_tree(msgpack.unpackb(data), chance))


def spoil_glb(data: bytes, chance: Random) -> bytes:
    end = 20 + int.from_bytes(data[12:16], "little")
    tree = spoil_json(data[20:end], chance)
    rest = struct.pack("<I4s", len(tree) + -len(tree) % 4, b"JSON") + tree + b" " * (-len(tree) % 4) + data[end:]
    return struct.pack("<4sII", b"glTF", 2, 12 + len(rest)) + rest


def spoil_arrays(data: bytes, chance: Random) -> bytes:
    """One array of a `.npz` file goes, or changes its shape, type or values, or the JSON in it."""
    arrays = dict(np.load(io.BytesIO(data)))
    if not arrays:
        return data
    array = arrays.pop(name := chance.choice(list(arrays)))
    numeric, rows = array.dtype.kind in "fiub", np.atleast_1d(array)
    changes = [
        lambda: rows[: chance.randrange(3)],
        lambda: rows[..., :-1],
        lambda: rows[::-1],
        lambda: array[None],
        lambda: np.concatenate([rows, rows]),
        lambda: np.array(chance.choice((*NUMBERS, *WORDS))),
    ]
    if numeric:
        changes += [lambda: array.astype(chance.choice(("?", "i1", "u8", "f2", ">f8", "c8", "S3", "m8[s]")))]
        changes += [lambda: np.where(_some(array, chance), chance.choice(NUMBERS), array.astype(float))] * 4
    elif array.dtype.kind == "U" and str(array).startswith('{"'):
        changes += [lambda: np.array(spoil_json(str(array).encode(), chance).decode())] * 12
    if array.dtype == np.uint8 and array.ndim == 1:
        changes += [lambda: np.frombuffer(spoil_bytes(array.tobytes(), chance), np.uint8)] * 4
    if chance.random() < 0.95:
        arrays[name] = chance.choice(changes)()
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def _some(array: np.ndarray, chance: Random) -> np.ndarray:
    share = chance.choice((2 / max(array.size, 1), 0.1, 1))
    return np.random.default_rng(chance.getrandbits(32)).random(array.shape) < share
