"""Counting what candidate patterns extract, as P, N and U. Both bootstrapping learners use it."""
