"""Learning patterns and terms from seeds, round by round (Gupta & Manning 2014)."""
