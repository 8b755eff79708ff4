"""The first step of a round (Gupta & Manning, step 2), by whichever learner the settings name."""

from collections.abc import Mapping

from patternlearn import tuning
from patternlearn.learners.counting.scoring import ScoredPatterns
from patternlearn.learners.default.outlook import Outlook
from patternlearn.learners.patterns import by_context, general
from patternlearn.learners.patterns.scores import Candidates
from patternlearn.patterns.items import Proposal
from patternlearn.snapshot import Snapshot

_DIFFERING_CANDIDATES = 20


def propose_patterns(
    snapshot: Snapshot,
    thresholds: Mapping[str, float] = {},
    *,
    attended: bool = True,
    with_evidence: bool = True,
    alone: bool = False,
) -> Proposal:
    """`thresholds` are those that the last round left. Patterns that are offered `alone` need not beat other cards."""
    if snapshot.settings.term_finder == "patterns":
        return by_context.propose(snapshot, thresholds, attended=attended, with_evidence=with_evidence)
    return general.propose(snapshot, thresholds, attended=attended, with_evidence=with_evidence, alone=alone)


def score_candidates(snapshot: Snapshot) -> Mapping[str, tuple[Candidates, ScoredPatterns]]:
    """All of each label's candidate patterns."""
    if snapshot.settings.term_finder == "patterns":
        return by_context.score_candidates(snapshot)
    outlook = Outlook(snapshot)
    return general.score_candidates(snapshot, outlook, _DIFFERING_CANDIDATES, tuning.ROUND_SEARCH, with_duplicates=True)
