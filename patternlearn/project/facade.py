"""The public API. Each method hands its work to an action, a query or a study. docs/python.md is the reference."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from patternlearn.corpus.documents import Document
from patternlearn.corpus.marks import Use
from patternlearn.export import lexicon
from patternlearn.extraction import spans
from patternlearn.extraction.found import Extracted, Span
from patternlearn.extraction.link_text import has_only_given_spans
from patternlearn.patterns.decisions import Decision
from patternlearn.patterns.items import Example, Item, LinkExample
from patternlearn.patterns.link_seeds import LinkSeed
from patternlearn.patterns.relations import Relation
from patternlearn.patterns.rules import AcceptedPattern, Known, Term
from patternlearn.progress import Progress, silent
from patternlearn.project.actions import (
    creating,
    deciding,
    going_back,
    importing,
    indexing,
    inducing,
    refitting,
    relating,
    seeding,
    teaching,
)
from patternlearn.project.actions import documents as document_actions
from patternlearn.project.actions import labels as label_actions
from patternlearn.project.actions import rounds as round_actions
from patternlearn.project.actions import steps as step_actions
from patternlearn.project.actions.documents import Addition
from patternlearn.project.actions.steps import Wanted
from patternlearn.project.log.events import Event
from patternlearn.project.log.state import Step
from patternlearn.project.queries import exporting
from patternlearn.project.queries import items as item_queries
from patternlearn.project.queries import progress as progress_queries
from patternlearn.project.queries.actions import Action, describe
from patternlearn.project.queries.progress import Answer, RoundFigures
from patternlearn.project.queries.provenance import Ancestry, Provenance
from patternlearn.project.records import judgements, simulation
from patternlearn.project.workspace import Workspace
from patternlearn.readers.files import Source
from patternlearn.settings.presets import Settings
from patternlearn.snapshot import Snapshot
from patternlearn.studies import assessment, link_trials, trials
from patternlearn.studies.fixes import Fix, fixes
from patternlearn.studies.metrics import Score
from patternlearn.studies.mistakes import Mistake
from patternlearn.studies.seeds import SeedHits, hits_of_seeds
from patternlearn.studies.standing import Standing, standing

if TYPE_CHECKING:
    from patternlearn.learners.patterns.retirement import Retirement
    from patternlearn.studies.comparing import GoldSource, OwnMeasures
    from patternlearn.studies.comparison import Comparison
    from patternlearn.studies.findings import Findings
    from patternlearn.studies.rankings import Rankings

Folder = str | PathLike[str]
Kinds = str | Iterable[str] | None
"""Of card: pattern, term, sentence or link, or several of them. None stands for all."""


class Project:
    """A corpus and all that was decided about it. Safe to share between threads and between processes."""

    def __init__(self, folder: Folder, *, first_part: bool = False) -> None:
        self.folder = Path(folder)
        self._space = Workspace(self.folder, first_part=first_part)

    @classmethod
    def create(
        cls,
        folder: Folder,
        documents: Iterable[Document | str],
        seeds: Iterable[tuple[str, str]] = (),
        *,
        settings: Settings | str = "default",
        pipeline: str | None = None,
        resume: bool = False,
        progress: Progress = silent,
    ) -> Self:
        """Store a new project. `settings` may name a preset. Indexing waits for `index` or for the first use.

        Without a `pipeline`, the text's language chooses one. With `resume`, a project that the same call made,
        and whose indexing was interrupted, is opened instead.
        """
        creating.create(Path(folder), documents, seeds, settings, pipeline, progress, resume=resume)
        return cls(folder)

    @classmethod
    def from_file(cls, file: Source, folder: Folder) -> Self:
        """Make a project from the file that `export(..., "project")` wrote."""
        importing.import_project(file, Path(folder))
        return cls(folder)

    @property
    def id(self) -> str:
        """Tells this project from any other that has had the same name."""
        self._space.state()
        return self._space.file.id

    @property
    def revision(self) -> int:
        """Grows with every change."""
        return self._space.state().revision

    def snapshot(self) -> Snapshot:
        """The text, the rules and the settings as they are now. Later changes do not touch it."""
        return self._space.snapshot()

    # Indexing

    def index(self, progress: Progress = silent, *, scheduler: str | None = None) -> None:
        """Tag and index the text, going on from where an earlier call stopped. `scheduler` is a Dask address."""
        indexing.index(self._space, progress, scheduler)

    @property
    def is_indexed(self) -> bool:
        return indexing.is_indexed(self.snapshot())

    def prepare(self, progress: Progress = silent) -> None:
        """`index`, and take a new project's first step. In a large one that comes first, on the first part."""
        step_actions.prepare(self._space, progress)

    def first_part(self) -> Self:
        """The same project, learning from its first pages alone. It is ready in seconds, and shares all decisions."""
        return type(self)(self.folder, first_part=True)

    def warm_up(self) -> None:
        """Load the index, while other threads go on using the project."""
        indexing.warm_up(self._space)

    # Documents

    @property
    def pipeline(self) -> str:
        return self._space.pipeline

    @property
    def documents(self) -> list[Document]:
        return list(self.snapshot().text.documents.values())

    @property
    def positions(self) -> list[int]:
        """Of each of `documents`. A document keeps its position, so a removed one leaves a gap."""
        return self.snapshot().text.positions

    def text(self, document: int) -> str:
        """The text of the document at this position, as examples refer to it."""
        return self.snapshot().text.at(document)

    def add_documents(self, documents: Iterable[Document | str], *, index: Progress | None = None) -> Addition:
        """Add those that the project lacks, all or none. With `index`, a progress callback, they are indexed first."""
        return document_actions.add(self._space, documents, index)

    def remove_documents(self, documents: Iterable[int]) -> None:
        """By position. What was learned from them stays."""
        document_actions.remove(self._space, documents)

    def annotate(self, document: int, start: int, end: int, label: str | None) -> None:
        """Label just this place in the document at this position or, with None, say that it is no span."""
        document_actions.annotate(self._space, document, start, end, label)

    def mark_complete(self, document: int, use: Use | None) -> None:
        """Say what a document's gold is for. If its file gave it none, this confirms its present spans as gold."""
        document_actions.mark_complete(self._space, document, use)

    def hold_out(self) -> None:
        """Keep every fifth annotated document from all learners."""
        document_actions.hold_out(self._space)

    def untaught_documents(self) -> list[int]:
        """The positions of the annotated documents that are neither marked for learning nor held out."""
        return teaching.untaught(self.snapshot())

    def teach(self, progress: Progress = silent) -> int:
        """Mark those for learning, so that every round learns from their spans. Returns how many they are."""
        return teaching.teach(self._space, progress)

    # Settings, seeds and labels

    @property
    def settings(self) -> Settings:
        return self._space.state().settings

    def configure(self, **changes: object) -> None:
        """Change settings from the next step on."""
        seeding.configure(self._space, changes)

    def add_seeds(self, seeds: Iterable[tuple[str, str]]) -> list[str]:
        """Add (label, term) pairs; a new label is made as needed. Returns notes, as on a term's second label."""
        return seeding.add_seeds(self._space, list(seeds))

    def seed_hits(self) -> list[SeedHits]:
        return hits_of_seeds(self.snapshot())

    def add_word_list(self, name: str, terms: Iterable[str]) -> None:
        """Make `@name` a layer, for patterns and for alignment. A list of the same name is replaced."""
        seeding.add_word_list(self._space, name, terms)

    def set_background(self, documents: Iterable[Document | str]) -> None:
        """Give the feature DN other text from the same field. Only its word counts are kept."""
        seeding.set_background(self._space, documents)

    def import_rules(self, file: Source) -> None:
        """Add what a rules file says, its settings too. Its priors and spreading replace any learned weights."""
        importing.import_rules(self._space, file)

    @property
    def labels(self) -> list[str]:
        return list(self._space.state().rules.labels)

    def rename_label(self, label: str, name: str) -> None:
        """Rename a label, or merge it into the one that has this name. Its decisions go with it."""
        label_actions.rename(self._space, label, name)

    def delete_label(self, label: str) -> None:
        """Remove a label with its terms and patterns, the patterns that name it, and any weights that know it."""
        label_actions.delete(self._space, label)

    # Relations

    @property
    def relations(self) -> list[Relation]:
        """The built-in roles, and then your own."""
        return list(self._space.state().rules.relations.values())

    def relate(
        self, examples: Iterable[LinkSeed], *, action: str | None = None, progress: Progress = silent
    ) -> list[str]:
        """Add examples of relations, and make any that is new. Returns notes on links that no pattern could find."""
        return relating.relate(self._space, examples, progress, action)

    def rename_relation(self, relation: str, name: str) -> None:
        relating.rename(self._space, relation, name)

    def delete_relation(self, relation: str) -> None:
        """With its patterns, and all answers on its links."""
        relating.delete(self._space, relation)

    def exclude(self, relation: str, other: str, holds: bool = True) -> None:
        """Say that two relations never join the same spans or, with False, that they may."""
        relating.exclude(self._space, relation, other, holds)

    # Rounds

    def queue(
        self, limit: int | None = None, *, kinds: Kinds = None, relation: str | None = None, progress: Progress = silent
    ) -> list[Item]:
        """The undecided items of the present step, best first in each label. Takes the next step if there are none."""
        return step_actions.queue(self._space, Wanted.of(kinds, relation), progress)[:limit]

    def advance(
        self,
        *,
        kinds: Kinds = None,
        relation: str | None = None,
        after: int | None = None,
        action: str | None = None,
        refit: bool = True,
    ) -> None:
        """Take the next step; what was left undecided may be proposed again.

        With `after`, a step's number, it does so only if that is still the last step (0: if there is none).
        Without `refit` it does not wait for new first weights, which another thread can then learn.
        """
        step_actions.advance(self._space, Wanted.of(kinds, relation), after, action, refits=refit)

    def refit(self, progress: Progress = silent) -> bool:
        """Learn the first weights again if the answers, the labels or the text have changed enough, and say if so."""
        return refitting.refit(self._space, progress)

    @property
    def steps(self) -> list[Step]:
        return list(self._space.state().steps)

    def candidates(self, step: Step, first: int = 0, limit: int = -1) -> list[Item]:
        """A step's items, with their evidence as it was then."""
        with self._space.reading() as (state, store):
            return item_queries.step_items(state, store, step.number, first, limit)

    def learn(
        self,
        rounds: int | None = None,
        *,
        terms_per_round: int | None = None,
        measure: str | None = None,
        progress: Progress = silent,
    ) -> int:
        """Run rounds unattended, respecting every decision. Returns how many of them learned something."""
        return round_actions.learn(
            self._space, rounds, {"terms_per_round": terms_per_round, "measure": measure}, progress
        )

    def obstacles(self) -> list[str]:
        """For each label that got neither patterns nor terms in the last round: why, and what to try."""
        return item_queries.obstacles(self._space.state())

    def generalise(self, progress: Progress = silent) -> None:
        """Learn weights from the lexicon, so that extraction finds terms that are not in it. `learn` ends with this."""
        round_actions.generalise(self._space, progress)

    def induce(self, *, accept: bool = True, progress: Progress = silent) -> Step:
        """Learn patterns and priors from the annotated documents, by alignment. The patterns become a step.

        Those that reach `min_precision` are accepted, unless `accept` is off.
        """
        return inducing.induce(self._space, accept, progress)

    def apply_threshold(self, min_precision: float) -> None:
        """Accept the last induction's patterns from this precision up, and withdraw the others. Decisions hold."""
        inducing.apply_threshold(self._space, min_precision)

    # Items and decisions

    def term(self, label: str, text: str) -> Item:
        """Any term as an item, which `decide` takes in place of an id."""
        return trials.term_item(label, text, self._space.language)

    def pattern(self, label: str, text: str) -> Item:
        """Any pattern as an item, scored against today's lexicon and with its evidence."""
        return trials.pattern_item(self.snapshot(), label, text)

    def link(self, relation: str, document: int, ends: Sequence[Sequence[int]]) -> Item:
        """Any link as an item: the one between these spans of the document at this position."""
        snapshot = self.snapshot()
        return link_trials.link_item(snapshot, snapshot.rules.relation(relation), document, ends)

    def link_pattern(self, relation: str, text: str) -> Item:
        """Any pattern of a relation as an item, with its evidence."""
        snapshot = self.snapshot()
        return link_trials.link_pattern_item(snapshot, snapshot.rules.relation(relation), text)

    def item(self, item_id: str | Item) -> Item:
        """The item that has an id, with its evidence as it was last shown."""
        return self._with_item(item_id)[1]

    def suggestions(self, each: int = 200) -> trials.Suggestions:
        """The best undecided terms for each label, beyond what a round shows."""
        return trials.suggestions(self.snapshot(), each)

    def matches(self, item_id: str | Item) -> list[trials.Match] | list[link_trials.LinkMatch]:
        """Every span that accepting the item would label, or every link that it would make."""
        snapshot, item = self._with_item(item_id)
        return link_trials.link_matches(snapshot, item) if item.is_of_a_relation else trials.matches(snapshot, item)

    def sentences(self, item: str | Item, limit: int = 30) -> list[Example]:
        """A spread of those spans."""
        return trials.sentences(*self._with_item(item), limit)

    def link_sentences(self, item: str | Item, limit: int = 30) -> list[LinkExample]:
        """A spread of those links."""
        return link_trials.link_sentences(*self._with_item(item), limit)

    def _with_item(self, wanted: str | Item) -> tuple[Snapshot, Item]:
        with self._space.reading() as (state, store):
            _, item = item_queries.find_item(state, store, wanted)
        return self._space.snapshot(state), item

    def try_pattern(self, text: str, sentence: str) -> tuple[list[str], str]:
        """What a pattern matches in a sentence or, if nothing, which of its elements failed."""
        return trials.try_pattern(self.snapshot(), text, sentence)

    def search(self, pattern: str, limit: int = 20) -> tuple[int, list[Example]]:
        """How often a pattern matches the corpus, and some of its matches."""
        return trials.search(self.snapshot(), pattern, limit)

    def decide(self, decisions: Iterable[Decision], *, action: str | None = None) -> list[tuple[Item, str]]:
        """Record all the decisions or none. They are on disk on return.

        `action` is a unique name for this call: a repeat is ignored, and `undo` takes it. Returns the items that had
        been decided before, with their earlier verdicts.
        """
        return deciding.decide(self._space, decisions, action)

    def verdicts(self, items: Iterable[Item]) -> dict[str, str]:
        """By id, for those that are decided: accept, reject, wrong-boundary, corrected, or relabel."""
        state = self._space.state()
        return {item.id: verdict for item in items if (verdict := state.verdict(item))}

    def provenance(self, item: str | Item) -> list[Ancestry]:
        """The chain from an accepted item back to the seeds."""
        with self._space.reading() as (state, store):
            provenance = Provenance(state, store, self._space.language)
            return provenance.chain(provenance.find(item))

    def dependants(self, item: str | Item) -> tuple[list[Known], list[Known]]:
        """What was learned only through an item: what `retract` would withdraw, and what a person accepted."""
        with self._space.reading() as (state, store):
            provenance = Provenance(state, store, self._space.language)
            return provenance.dependants(provenance.find(item))

    def retract(self, item: str | Item) -> None:
        """Reject an item, and withdraw the guesses that were learned only through it. They may be proposed again."""
        deciding.retract(self._space, item)

    def retirements(self) -> list["Retirement"]:
        """Accepted patterns that have turned out wrong or add nothing, with the reasons. Reject one to retire it."""
        from patternlearn.learners.patterns.retirement import retirements

        return judgements.without_kept(self._space, self.snapshot().derived(retirements))

    def keep(self, pattern: str | Item) -> None:
        """Offer this pattern for retirement no more."""
        judgements.keep_pattern(self._space, self.item(pattern))

    # History

    @property
    def history(self) -> list[Event]:
        """The events that are in force, oldest first."""
        return list(self._space.state().events)

    def answers(self) -> list[Answer]:
        """Every decision that is in force, oldest first."""
        with self._space.reading() as (state, store):
            return progress_queries.answers(state, store)

    def round_figures(self) -> list[RoundFigures]:
        state = self._space.state()
        return progress_queries.round_figures(state, self._space.snapshot(state))

    def warnings(self) -> list[str]:
        """For each label that is drifting or exhausted, a plain sentence."""
        return progress_queries.warnings(self._space.state())

    def next_undo(self, target: str | None = None) -> Action | None:
        """What `undo` would take back."""
        return going_back.undoable(self._space.state(), target)

    def next_redo(self) -> Action | None:
        """What `redo` would bring back."""
        return describe(self._space.state().undone)

    def undo(self, target: str | None = None, *, action: str | None = None) -> Action | None:
        """Take back an action, by default the last, and return it. None if there is nothing to take back."""
        return going_back.undo(self._space, target, action)

    def redo(self, *, action: str | None = None) -> Action | None:
        """Bring back the action that was undone last, unless another has been made since."""
        return going_back.redo(self._space, action)

    def lost_by_rewind(self, step: Step) -> str:
        """What `rewind` would take back, in words. Empty if nothing."""
        return going_back.lost_by_return(self._space.state(), step)

    def rewind(self, step: Step) -> str:
        """Go back to when a step was first shown, and say what went. Seeds, labels, documents and annotations stay."""
        return going_back.rewind(self._space, step)

    def fork(self, folder: Folder, step: Step | None = None) -> Self:
        """A copy of the project, as it is or returned to a step."""
        going_back.fork(self._space, Path(folder), step)
        return type(self)(folder)

    # Results

    def terms(self, *, unlabelled: bool = False) -> list[Term]:
        """The lexicon in the order learned. With `unlabelled`, also the terms that belong to no label."""
        rules = self._space.state().rules
        return rules.all_terms if unlabelled else rules.labelled_terms

    def patterns(self) -> list[AcceptedPattern]:
        return list(self._space.state().rules.patterns.values())

    def terms_csv(self) -> str:
        return lexicon.terms_csv(self._space.state().rules)

    def patterns_csv(self) -> str:
        return lexicon.patterns_csv(self._space.state().rules)

    def term_uses(self) -> Counter[str]:
        """How often each term occurs outside longer terms, by its key."""
        return spans.term_uses(self.snapshot())

    def extract(
        self,
        documents: Iterable[Document | str] | None = None,
        *,
        rules_only: bool = False,
        scheduler: str | None = None,
    ) -> Iterator[tuple[Document, list[Span]]]:
        """Each document with its spans: of new text, a few shards at a time, or of the project's corpus."""
        return spans.extract(self.snapshot(), documents, rules_only=rules_only, scheduler=scheduler)

    def extract_links(
        self,
        documents: Iterable[Document | str] | None = None,
        *,
        rules_only: bool = False,
        given_spans: bool = False,
        scheduler: str | None = None,
    ) -> Iterator[Extracted]:
        """Each document with its spans and its links. With `given_spans`, its own spans are taken as found."""
        return spans.extract_links(
            self.snapshot(), documents, rules_only=rules_only, given_spans=given_spans, scheduler=scheduler
        )

    def spans(self, documents: Sequence[int]) -> list[list[Span]]:
        """The spans of the documents at these positions."""
        return [found for _, found in spans.in_corpus(self.snapshot(), documents)]

    def links(self, documents: Sequence[int], *, given_spans: bool | None = None) -> list[Extracted]:
        """The same with their links. Where links join the file's own spans, the spans are those by default."""
        snapshot = self.snapshot()
        given_spans = has_only_given_spans(snapshot) if given_spans is None else given_spans
        return list(spans.links_in_corpus(snapshot, documents, given_spans=given_spans))

    def findings(self, progress: Progress = silent, *, given_spans: bool = False) -> "Findings":
        """The spans and links of the whole corpus, ready to be counted. With `given_spans`, the file's own spans."""
        from patternlearn.studies import findings

        return findings.findings(self.snapshot(), progress, given_spans=given_spans)

    def documents_with(
        self,
        wanted: Sequence[str] | AcceptedPattern | Relation,
        progress: Progress = silent,
        *,
        given_spans: bool = False,
    ) -> list[int]:
        """The positions of the documents with a span of these labels, this pattern's match or this relation's link."""
        from patternlearn.studies import findings

        return findings.documents_with(self.snapshot(), wanted, progress, given_spans=given_spans)

    def export(
        self,
        out: Folder,
        to: str,
        documents: Iterable[Document | str] | None = None,
        *,
        rules_only: bool = False,
        given_spans: bool = False,
        force: bool = False,
        progress: Progress = silent,
    ) -> str:
        """Write a file or a folder, whole or not at all, and return a note on it. Spans are of any `documents`."""
        return exporting.export(
            self._space,
            Path(out),
            to,
            documents,
            rules_only=rules_only,
            given_spans=given_spans,
            force=force,
            progress=progress,
        )

    # Studies

    def evaluate(self, documents: Iterable[Document] | None = None, *, rules_only: bool = False) -> list[Score]:
        """Precision, recall and F1 of spans and links in per cent, on annotated documents or the held-out ones."""
        return assessment.evaluate(self.snapshot(), documents, rules_only=rules_only)

    def estimate(self) -> Standing:
        """Precision and recall with intervals, from the random sentences that have been answered."""
        state = self._space.state()
        return standing(state.marks, state.rules.labels, [s.promise for s in state.steps if s.promise is not None])

    def assess(
        self, documents: Iterable[Document] | None = None, *, rules_only: bool = False, progress: Progress = silent
    ) -> assessment.Assessment:
        """`evaluate`, with the seeds-only baseline, the mistakes, and how much of the text was learned from."""
        return assessment.assess(self.snapshot(), documents, rules_only=rules_only, progress=progress)

    def fixes(self, mistake: Mistake) -> list[Fix]:
        """Decisions that put a mistake right, the narrowest first."""
        return fixes(self.snapshot(), mistake)

    def judge_span(self, document: int, start: int, end: int, label: str, right: bool | None) -> None:
        """For estimating precision only: no rule changes. None takes a judgement back."""
        judgements.judge_span(self._space, (document, start, end, label), right)

    def span_judgements(self) -> dict[judgements.JudgedSpan, bool]:
        return judgements.span_judgements(self._space)

    def simulate(self, decisions: int = 200, progress: Progress = silent) -> list[simulation.CuratorPoint]:
        """F1 against the number of decisions, for a curator who answers from the gold spans. No rule changes."""
        return simulation.simulate(self._space, decisions, progress)

    def last_simulation(self) -> list[simulation.CuratorPoint]:
        return simulation.last_simulation(self._space)

    def rankings(self, own_measures: "OwnMeasures | None" = None, progress: Progress = silent) -> dict[str, "Rankings"]:
        """For each label, how every measure ranks the patterns around today's lexicon."""
        from patternlearn.studies import comparing

        return comparing.rankings(self.snapshot(), own_measures or {}, progress)

    def compare(self, *, gold: "GoldSource | None" = None, progress: Progress = silent, **plan: Any) -> "Comparison":
        """Run unattended under each measure from the same seeds, and save the runs. `Plan` has the options."""
        from patternlearn.project.records import comparisons
        from patternlearn.studies.comparing import Plan

        return comparisons.compare(self._space, Plan(**plan), gold, progress)

    @property
    def comparisons(self) -> list[str]:
        """The names of the saved comparisons, the newest first."""
        from patternlearn.project.records import comparisons

        return comparisons.names(self._space)

    def comparison(self, name: str) -> "Comparison":
        """A saved comparison, judged by its gold or else the project's, and by your judgements, which overrule both."""
        from patternlearn.project.records import comparisons

        return comparisons.comparison(self._space, name)

    def set_gold(self, name: str, gold: "GoldSource") -> "Comparison":
        """Judge a saved comparison by annotated documents, or by a list of (label, term)."""
        from patternlearn.project.records import comparisons

        return comparisons.set_gold(self._space, name, gold)

    def judge_term(self, label: str, key: str, right: bool | None) -> None:
        """For comparisons only: the lexicon does not change. None takes a judgement back."""
        judgements.judge_term(self._space, label, key, right)
