"""One camera turns a dancer into an avatar, and her gestures into commands."""
