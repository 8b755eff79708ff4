"""Rules and spans in forms that run elsewhere."""
