"""Ids, which are safe in file names, URLs and the bus's subjects."""

import hashlib
import re
import secrets


def new_id() -> str:
    return secrets.token_hex(8)


def id_of(text: str, length: int = 16) -> str:
    """The same on every machine. Stored data is found by it, so it must never change."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def is_id(text: str) -> bool:
    return re.fullmatch("[0-9a-f]{16}", text) is not None
