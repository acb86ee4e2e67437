"""The `vr-bridge` command, which is also `python -m vr_bridge`."""

import sys


def main() -> None:
    """Imports the command only once a Ctrl-C can be caught."""
    try:
        from vr_bridge.cli import app

        app.main()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
