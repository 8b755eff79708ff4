"""Users' files to documents and seeds."""
