"""The events that a project records, and the state that follows from them."""
