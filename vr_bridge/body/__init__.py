"""Skeleton, rotations, and the types that stages hand on."""
