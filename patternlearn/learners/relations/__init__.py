"""Learning relations: their patterns, and the links worth asking about."""
