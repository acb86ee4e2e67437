"""The one error that users are meant to see."""

import difflib
from collections.abc import Iterable


class BridgeError(Exception):
    """A problem that the user can fix. The message names the cause and, where it can, what to do."""

    def __str__(self) -> str:
        """Always fit to send, though it may name a file whose name is not UTF-8."""
        return super().__str__().encode(errors="backslashreplace").decode()


def not_among(kind: str, name: str, names: Iterable[str]) -> str:
    """A sentence that refuses `name`, and offers the nearest of `names`."""
    nearest = difflib.get_close_matches(name[:60].lower(), list(names), 1, cutoff=0)
    return f"There is no {kind} {name[:60]!r}." + "".join(f" The nearest is {other!r}." for other in nearest)
