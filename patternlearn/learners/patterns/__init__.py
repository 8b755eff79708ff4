"""Proposing patterns: the first step of a round, and what is offered back from the weights."""
