"""A round of whichever bootstrapping learner the settings name."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from patternlearn import tuning
from patternlearn.learners.counting.tallies import context_index
from patternlearn.learners.default import terms as default
from patternlearn.learners.default.estimate import term_model
from patternlearn.learners.default.generalising import generalise
from patternlearn.learners.default.number_forms import number_forms
from patternlearn.learners.paper import terms as paper
from patternlearn.learners.patterns.step import propose_patterns
from patternlearn.models.learned import Learned
from patternlearn.patterns.draft import decided
from patternlearn.patterns.items import Item, Proposal
from patternlearn.progress import Progress, silent
from patternlearn.settings.bootstrap import MOST_A_ROUND
from patternlearn.snapshot import Snapshot


class Round(NamedTuple):
    patterns: Proposal
    terms: Proposal

    @property
    def is_empty(self) -> bool:
        return not self.patterns.items and not self.terms.items and not self.terms.withdrawn


def prepare(snapshot: Snapshot, progress: Progress = silent, measures: Iterable[str] = ()) -> None:
    """Build the indexes now, not in the first round: for the snapshot's measure, or for these."""
    settings = snapshot.settings
    estimates = [snapshot.measures[name].uses_estimate for name in measures or [settings.measure]]
    estimates.append(settings.term_finder == "estimate")
    stages: dict[str, Callable[[], object]] = {}
    if settings.term_finder == "patterns":
        stages["Indexing contexts"] = lambda: context_index(snapshot)
    if not all(estimates):
        stages["Clustering words"] = lambda: paper.fact_finder(snapshot)
    if any(estimates):
        stages["Describing terms"] = lambda: term_model(snapshot, progress)
    snapshot.learning.text.corpus(progress)
    for stage, build in stages.items():
        progress(stage, 0, 1)
        build()
        progress(stage, 1, 1)


def propose_terms(snapshot: Snapshot, *, attended: bool = True, with_evidence: bool = True) -> Proposal:
    """The second step of a round."""
    if snapshot.settings.term_finder == "patterns":
        return paper.propose_terms(snapshot, with_evidence=with_evidence)
    return default.terms_to_ask(snapshot) if attended else default.terms_to_guess(snapshot, with_evidence=with_evidence)


def unattended_round(snapshot: Snapshot, thresholds: Mapping[str, float], *, with_evidence: bool = True) -> Round:
    """Both steps, as if all that the first proposes were accepted. No weights take part: they know no new guess."""
    snapshot = replace(snapshot, load_learned=Learned)
    patterns = propose_patterns(snapshot, thresholds, attended=False, with_evidence=with_evidence)
    after = snapshot.with_rules(decided(snapshot.rules, patterns.items, "accept", "auto"))
    terms = propose_terms(after, attended=False, with_evidence=with_evidence)
    if snapshot.settings.term_finder == "estimate":
        # A label without new terms has no new evidence for patterns either, and so a finished run stays finished.
        forms = {(form.label, str(form.pattern)) for form in number_forms(snapshot)}
        kept = [item for item in patterns.items if item.label not in terms.notes or (item.label, item.text) in forms]
        patterns = replace(patterns, items=kept, notes=patterns.notes | terms.notes)
    return Round(patterns, terms)


def first_weights(snapshot: Snapshot, progress: Progress = silent) -> Learned:
    """Generalise from the terms that an unattended run would guess, without keeping those guesses."""
    size, limit = float(snapshot.settings.terms_per_round), snapshot.settings.max_rounds
    forms = [
        Item("pattern", form.label, str(form.pattern), "", 0, {"precision": form.chance})
        for form in number_forms(snapshot)
    ]
    rules = decided(snapshot.rules, forms, "accept", "auto")
    for done in range(limit):
        progress("Guessing terms", done, limit)
        guessing = snapshot.with_rules(rules).with_settings(terms_per_round=int(size))
        proposal = default.terms_to_guess(guessing, with_evidence=False)
        if not proposal.items:
            break
        rules = decided(decided(rules, proposal.withdrawn, "withdraw"), proposal.items, "accept", "auto")
        size = min(size * tuning.ROUND_GROWTH, MOST_A_ROUND)
    progress("Guessing terms", limit, limit)
    return generalise(snapshot.with_rules(rules), progress)
