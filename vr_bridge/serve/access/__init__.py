"""Who may connect: this machine, and with `--lan` the devices that have paired."""
