"""What changes a project. Each function checks its input, and records events."""
