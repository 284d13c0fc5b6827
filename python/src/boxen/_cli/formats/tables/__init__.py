"""Tables of boxes, rays or points, as CSV or .npy."""
