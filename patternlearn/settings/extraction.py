"""What a user can set for extraction."""

from pydantic import Field

from patternlearn.settings.options import Options


class ExtractionSettings(Options):
    min_confidence: float = Field(default=0.3, ge=0.05, le=1)
    """The confidence that a span needs, unless it comes from a rule that a person accepted. 1 keeps those alone."""
    min_link_confidence: float = Field(default=0.4, ge=0.05, le=1)
    """The same for a link."""
    priors_add: bool = True
    """Whether a term that usually had a label in the annotated text gets it."""
    priors_remove: bool = True
    """Whether a pattern's span is dropped when its term almost never had that label in the annotated text."""
    spread: bool = True
    """Whether a name that is labelled once is labelled through its document."""
    estimate: bool = True
    """Whether learned weights add, correct and drop guesses."""
