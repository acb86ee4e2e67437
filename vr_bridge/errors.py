"""The one error that users are meant to see."""


class BridgeError(Exception):
    """A problem that the user can fix. The message names the cause and, where it can, what to do."""

    def __str__(self) -> str:
        """Always fit to send, though it may name a file whose name is not UTF-8."""
        return super().__str__().encode(errors="backslashreplace").decode()
