"""Wires the stages for each dancer, and reads motion from anything."""
