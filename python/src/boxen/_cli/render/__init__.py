"""Draws models and findings, by casting rays."""
