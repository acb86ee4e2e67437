"""The drawn dancer: how she moves, and how she looks to a camera."""
