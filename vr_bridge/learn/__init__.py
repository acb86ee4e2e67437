"""Fitting without torch."""
