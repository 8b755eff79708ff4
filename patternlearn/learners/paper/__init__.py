"""The learner of Gupta & Manning (2014): terms come from accepted patterns, and are scored by the paper's features."""
