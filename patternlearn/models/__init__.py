"""What scores terms, spans and patterns: the measures, the features, the term model and the span model."""
