"""What a user can set for alignment."""

from pydantic import Field

from patternlearn.settings.options import Options

TOKEN_LAYERS = ("word", "lemma", "tag", "shape")


class AlignmentSettings(Options):
    without_layers: tuple[str, ...] = ()
    """Layers to leave out of the grids: word, lemma, tag, shape, edges, labels, or any that patterns name with @."""
    target_score: float = Field(default=100.0, gt=0, le=10_000)
    """What aligning the two targets adds."""
    match_score: float = Field(default=1.0, gt=0, le=100)
    """What any other match adds."""
    mismatch_score: float = Field(default=-1.0, ge=-100, le=0)
    """What two tokens with nothing in common add."""
    gap_score: float = Field(default=-10.0, ge=-100, le=0)
    """What a token with no partner adds."""
    rarity: bool = False
    """Whether a match counts for more the rarer its annotation is."""
    neighbours: int = Field(default=2, ge=0, le=100)
    """How many of the next examples each is aligned with, in each of several sort orders. 0 aligns all pairs."""
    min_precision: float = Field(default=0.95, ge=0.5, le=1)
    """The share of a pair's matches in the annotated text that must be right."""
    min_support: int = Field(default=5, ge=1, le=10_000)
    """How many of its matches must be right."""
