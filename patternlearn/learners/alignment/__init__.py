"""Inducing patterns by aligning annotation grids (Meng, Morioka & Elbers)."""
