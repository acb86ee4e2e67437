"""The one error that users are meant to see."""


class BridgeError(Exception):
    """A problem that the user can fix. The message names the cause and, where it can, what to do."""
