"""The part of the API that says how good the results are, and what they hold."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from patternlearn.corpus.documents import Document
from patternlearn.corpus.tokenizer import term_key
from patternlearn.errors import InputError
from patternlearn.evaluation.metrics import Score, score
from patternlearn.evaluation.mistakes import Mistake, mistakes
from patternlearn.extraction.extractor import pattern_rule
from patternlearn.patterns.items import Item
from patternlearn.progress import Progress, counted, silent
from patternlearn.project.decisions import Decision
from patternlearn.project.extracting import find_in_corpus, find_in_new_text, ruleset
from patternlearn.project.inducing import gold_documents
from patternlearn.project.log import new_action
from patternlearn.project.workspace import Workspace

if TYPE_CHECKING:
    from patternlearn.evaluation.findings import Findings

HELD_OUT_EVERY = 5


class Assessment(NamedTuple):
    scores: list[Score]
    seeds_only: list[Score]
    mistakes: list[Mistake]
    documents: int
    learned_from: int
    """How many of the documents a learner has read. Unless this is 0, the figures flatter."""


class Fix(NamedTuple):
    title: str
    decisions: list[Decision]


class Assessing:
    _space: Workspace

    def annotated(self, *, held_out: bool) -> list[Document]:
        """The project's annotated documents that are held out, or those that are not."""
        documents, apart = gold_documents(self._space), self._space.log.state.held_out
        return [d for n, d in enumerate(documents) if d.spans is not None and (n in apart) == held_out]

    def hold_out(self) -> None:
        """Keep every fifth annotated document from all learners, with its own gold spans."""
        space = self._space
        with space.transaction(write=True) as store:
            annotated = [(n, d.spans) for n, d in enumerate(gold_documents(space)) if d.spans is not None]
            if len(annotated) < 2:
                raise InputError("It takes at least two annotated documents to hold some out.")
            action = new_action()
            for number, spans in annotated[::HELD_OUT_EVERY]:
                store.append("complete", {"document": number, "use": "held-out", "spans": spans}, action)

    def _to_score(self, documents: Iterable[Document] | None) -> list[Document]:
        spelled = {label.casefold(): label for label in self._space.state().rules.labels}
        annotated = [
            replace(d, spans=tuple(s._replace(label=spelled.get(s.label.casefold(), s.label)) for s in d.spans))
            for d in (self.annotated(held_out=True) if documents is None else documents)
            if d.spans is not None
        ]
        if not annotated:
            raise InputError("No document is annotated. Give a file with gold spans, or hold some documents out.")
        return annotated

    def evaluate(self, documents: Iterable[Document] | None = None, *, rules_only: bool = False) -> list[Score]:
        """Precision, recall and F1 in per cent on annotated documents, by exact span and by token.

        By default those are the project's held-out documents.
        """
        space = self._space
        return score(find_in_new_text(space, ruleset(space, rules_only), self._to_score(documents)))

    def assess(
        self, documents: Iterable[Document] | None = None, *, rules_only: bool = False, progress: Progress = silent
    ) -> Assessment:
        """`evaluate`, with the seeds-only baseline, the mistakes, and how much of the text was learned from."""
        space, annotated = self._space, self._to_score(documents)
        rules = ruleset(space, rules_only)
        found, baseline = (
            list(counted(find_in_new_text(space, applied, annotated), stage, len(annotated), progress))
            for stage, applied in (("Extracting", rules), ("Applying the seeds alone", rules.seeds_only()))
        )
        state = space.log.state
        # A document that was held out only after learning began has been read all the same.
        began = min([step.number for step in state.steps] + [state.learned_at or space.log.last + 1])
        unread = {number for number in state.held_out if state.complete[number].event < began}
        read = {" ".join(d.text.split()) for number, d in enumerate(space.documents()) if number not in unread}
        labels = {span.label for _, spans in (*found, *baseline) for span in spans}
        return Assessment(
            score(found, labels),
            score(baseline, labels),
            [mistake for result in found for mistake in mistakes(*result)],
            len(annotated),
            sum(" ".join(document.text.split()) in read for document in annotated),
        )

    def fixes(self, mistake: Mistake) -> list[Fix]:
        """What would put a mistake right, the narrowest first."""
        space, gold, found = self._space, mistake.gold, mistake.found
        rules = space.state().rules

        def term(label: str, text: str) -> Item:
            return Item("term", label, term_key(text, space.language), text, 1.0)

        fixes = []
        if gold and gold.label in rules.labels:
            made = [Decision(term(gold.label, mistake.text(gold)), "accept")]
            # A longer span would go on hiding the right one.
            if found and found.end - found.start > gold.end - gold.start:
                made.append(Decision(term(found.label, mistake.text(found)), "wrong-boundary"))
            fixes.append(Fix(f"Accept “{mistake.text(gold)}” as {gold.label}", made))
        elif found:
            made = [Decision(term(found.label, mistake.text(found)), "reject")]
            fixes.append(Fix(f"Reject “{mistake.text(found)}” as {found.label}", made))
        for rule in rules.patterns.values():
            if found and (rule.label, pattern_rule(rule.pattern)) == (found.label, found.rule):
                fixes.append(Fix(f"Reject the pattern {rule.pattern}", [Decision(rule.item, "reject")]))
        return fixes

    def findings(self, progress: Progress = silent) -> "Findings":
        """The spans of the whole corpus, ready to be counted."""
        from patternlearn.evaluation.findings import Findings

        space = self._space
        space.corpus(progress)
        results = counted(find_in_corpus(space, None, False), "Extracting", len(space.documents()), progress)
        return Findings(results)

    def span_judgements(self) -> dict[Sequence[object], bool]:
        """By (document, start, end, label)."""
        with self._space.transaction() as store:
            return dict(store.judgements("span"))

    def judge_span(self, document: int, start: int, end: int, label: str, right: bool | None) -> None:
        """For estimating precision only: no rule changes. None takes a judgement back."""
        with self._space.transaction(write=True) as store:
            store.judge("span", (document, start, end, label), right)
