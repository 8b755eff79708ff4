"""Applying rules to text, and writing the results."""
