"""Who is here, the state of the scene, and the commands that follow. Nothing in here does I/O."""
