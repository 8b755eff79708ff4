"""The parts of the Relations page."""
