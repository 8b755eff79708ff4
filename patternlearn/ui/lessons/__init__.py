"""Guided lessons that run the real engine on a few sentences."""
