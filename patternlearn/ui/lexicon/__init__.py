"""The parts of the Lexicon page."""
