"""A project's folder and its SQLite file."""
