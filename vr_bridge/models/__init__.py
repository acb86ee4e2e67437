"""Fetching and loading networks."""
