"""From 2D keypoints to 3D poses."""
