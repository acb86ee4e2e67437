"""From frames to 2D keypoints and identities."""
