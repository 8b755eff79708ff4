"""What can be read from a log: items, provenance, progress and exports."""
