"""The pattern language, the matcher, and labelling from a lexicon."""
