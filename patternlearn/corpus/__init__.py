"""Files to documents, and documents to columns of tokens."""
