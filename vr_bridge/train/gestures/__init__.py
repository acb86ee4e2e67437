"""Training the gesture network."""
