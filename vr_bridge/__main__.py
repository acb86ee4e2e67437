"""`python -m vr_bridge` is the `vr-bridge` command."""

from vr_bridge.cli.app import main

main()
