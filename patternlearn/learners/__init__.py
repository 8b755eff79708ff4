"""Functions from a snapshot to the terms and patterns that it suggests."""
