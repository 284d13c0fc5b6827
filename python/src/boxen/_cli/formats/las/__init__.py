"""LAS and LAZ point clouds."""
