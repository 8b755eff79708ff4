"""What a person's answers teach the span model."""
