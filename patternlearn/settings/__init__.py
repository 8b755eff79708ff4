"""Everything that a user can set, and the two presets."""
