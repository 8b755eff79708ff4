"""Estimating the label of a span from cues that can be named. Both learners use it."""
