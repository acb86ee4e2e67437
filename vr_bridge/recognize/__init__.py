"""From poses to gestures."""
