"""The built-in gestures, a file each. Installed as `vr_bridge.gestures`."""
