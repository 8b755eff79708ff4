"""Functions from a snapshot to figures: how good the results are, and what they hold. They change nothing."""
