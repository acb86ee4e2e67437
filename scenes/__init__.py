"""The built-in scenes, a folder each. Installed as `vr_bridge.scenes`."""
