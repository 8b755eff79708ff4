"""The public API. The command line and the pages do everything through it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from patternlearn.alignment.settings import TOKEN_LAYERS
from patternlearn.corpus.annotation import untagged
from patternlearn.corpus.documents import Document, as_documents
from patternlearn.corpus.layers import BUILT_IN
from patternlearn.corpus.models import ENGLISH
from patternlearn.corpus.shards import split_into_shards
from patternlearn.corpus.spans import Spans
from patternlearn.corpus.tokenizer import term_key
from patternlearn.errors import InputError
from patternlearn.export.rules_file import read_rules
from patternlearn.extraction.found import Span
from patternlearn.patterns.items import Item
from patternlearn.patterns.parser import parse_pattern
from patternlearn.patterns.rules import NO_LABEL, Rule, Term
from patternlearn.progress import Progress, silent
from patternlearn.project.assessing import Assessing
from patternlearn.project.comparing import Comparing
from patternlearn.project.creation import create_folder
from patternlearn.project.decisions import Decision, entries
from patternlearn.project.exporting import Exporting
from patternlearn.project.extracting import extractor, find_in_corpus, find_in_new_text, item_spans, ruleset, term_uses
from patternlearn.project.importing import import_project, import_rules
from patternlearn.project.inducing import run_induction
from patternlearn.project.log import new_action
from patternlearn.project.lookup import find_item, step_items
from patternlearn.project.probes import Probes
from patternlearn.project.progress_report import Answer, RoundFigures, answers, round_figures, warnings
from patternlearn.project.repairs import Repairs
from patternlearn.project.rounds import next_step, pending, run_generalisation, run_unattended, undecided
from patternlearn.project.seeding import KeyedSeed, SeedHits, seed_hits, seeds_event
from patternlearn.project.settings import Settings
from patternlearn.project.simulation import CuratorPoint, simulate
from patternlearn.project.state import Step
from patternlearn.project.store import Event
from patternlearn.project.workspace import Workspace
from patternlearn.readers.files import Source, open_file


class Match(NamedTuple):
    doc: str | int
    start: int
    end: int


class Project(Repairs, Probes, Comparing, Assessing, Exporting):
    """A corpus and all that was decided about it. Safe to share between threads and between processes."""

    @classmethod
    def create(
        cls,
        folder: str | PathLike[str],
        documents: Iterable[Document | str],
        seeds: Iterable[tuple[str, str]] = (),
        *,
        settings: Settings | str = "default",
        pipeline: str = ENGLISH,
        resume: bool = False,
        progress: Progress = silent,
    ) -> Self:
        """Store a new project. `settings` may name a preset. Indexing waits for `index` or for the first use.

        With `resume`, a project that the same call made, and whose indexing was interrupted, is opened instead.
        """
        given = list(as_documents(documents))
        chosen = Settings.preset(settings) if isinstance(settings, str) else settings
        create_folder(Path(folder), given, seeds, chosen, pipeline, progress, resume=resume)
        return cls(folder)

    @classmethod
    def from_file(cls, file: Source, folder: str | PathLike[str]) -> Self:
        """Make a project from the file that `export(..., "project")` wrote."""
        import_project(open_file(file), Path(folder))
        return cls(folder)

    @property
    def id(self) -> str:
        """Tells this project from any other that has had the same name."""
        return self._space.id

    @property
    def revision(self) -> int:
        """Grows with every change."""
        with self._space.transaction():
            return self._space.log.last

    # The corpus

    def index(self, progress: Progress = silent, *, scheduler: str | None = None) -> None:
        """Tag and index the text, going on from where an earlier call stopped. `scheduler` is a Dask address."""
        self._space.index(progress, scheduler)

    def first_part(self) -> Self:
        """The same project, learning from its first pages alone. It is ready in seconds, and shares all decisions."""
        part = type(self)(self.folder)
        part._space = Workspace(self.folder, first_part=True)
        return part

    def prepare(self, progress: Progress = silent) -> None:
        """`index`, and take a new project's first step. In a large one that comes first, on the first part."""
        is_new = bool(self.terms()) and not self.steps
        if is_new and self._space.is_large:
            (first := self.first_part()).index(progress)
            first.advance(after=0)
            del first
        self.index(progress)
        if is_new:
            self.advance(after=0)

    def warm_up(self) -> None:
        """Load the index, while other threads go on using the project."""
        self._space.warm_up()

    @property
    def pipeline(self) -> str:
        return self._space.pipeline

    @property
    def is_tagged(self) -> bool:
        """Whether the text can be labelled at once, even if the learners must index it again."""
        return self._space.is_tagged

    @property
    def is_indexed(self) -> bool:
        return self._space.is_indexed

    @property
    def documents(self) -> list[Document]:
        return self._space.documents()

    @property
    def annotated_spans(self) -> int:
        """How many gold spans `induce` could learn from."""
        return sum(len(document.spans or ()) for document in self.annotated(held_out=False))

    def text(self, document: int) -> str:
        """The text of the document at this position, as examples refer to it."""
        return self._space.text(document)

    def set_background(self, documents: Iterable[Document | str]) -> None:
        """Give the feature DN other text from the same field. Only its word counts are kept."""
        counts: Counter[str] = Counter()
        for shard in split_into_shards(document.text for document in as_documents(documents)):
            corpus = untagged(shard, self._space.language)
            for form, count in zip(corpus.forms, corpus.form_counts.tolist(), strict=True):
                counts[form.word] += count
        self._record("background", {"counts": {word: n for word, n in counts.items() if word[0].isalnum()}})

    # Settings and seeds

    @property
    def settings(self) -> Settings:
        return self._space.state().settings

    def configure(self, **changes: object) -> None:
        """Change settings from the next step on."""
        before = self.settings
        after = before.changed(**changes).model_dump()
        if changed := {name: value for name, value in after.items() if value != getattr(before, name)}:
            self._record("settings", changed)

    def add_seeds(self, seeds: Iterable[tuple[str, str]]) -> list[str]:
        """Add (label, term) pairs; a new label is made as needed. Returns warnings."""
        seeded = seeds_event(seeds, self._space.language, self.labels)
        if not seeded["terms"]:
            raise InputError("There are no seeds to add. Type at least one term.")
        self._record("seeds", seeded)
        return list(seeded["warnings"])

    def import_rules(self, file: Source) -> None:
        """Add what a rules file says, its settings too. Its priors and spreading replace any learned weights."""
        import_rules(self._space, read_rules(open_file(file)))

    def add_word_list(self, name: str, terms: Iterable[str]) -> None:
        """Make `@name` a layer, for patterns and for alignment. A list of the same name is replaced."""
        if not re.fullmatch(r"\w{1,40}", name) or name in (*BUILT_IN, *TOKEN_LAYERS, "edges", "labels"):
            raise InputError(
                f"{name!r} cannot name a word list. Use letters, digits and _, and no built-in layer's name."
            )
        if not (keys := sorted({term_key(term, self._space.language) for term in terms} - {""})):
            raise InputError("The word list is empty. Give one term a line.")
        self._record("word_list", {"name": name, "keys": keys})

    def seed_hits(self) -> list[SeedHits]:
        with self._space.lock:
            terms = self._space.state().rules.terms
            seeds = [KeyedSeed(term.label, term.key, term.text) for term in terms.values() if term.source == "seed"]
            return seed_hits(self._space.corpus(), seeds)

    # Rounds

    def learn(
        self,
        rounds: int | None = None,
        *,
        terms_per_round: int | None = None,
        measure: str | None = None,
        progress: Progress = silent,
    ) -> int:
        """Run rounds unattended, respecting every decision. Returns how many of them learned something."""
        overrides = {"terms_per_round": terms_per_round, "measure": measure}
        settings = self.settings.changed(**{name: value for name, value in overrides.items() if value is not None})
        self.index(progress)
        return run_unattended(self._space, rounds, settings, progress)

    def induce(self, *, accept: bool = True, progress: Progress = silent) -> Step:
        """Learn patterns and priors from the annotated documents, by alignment. The patterns become a step.

        Those that reach `min_precision` are accepted, unless `accept` is off.
        """
        run_induction(self._space, accept, progress)
        return self.steps[-1]

    def generalise(self, progress: Progress = silent) -> None:
        """Learn weights from the lexicon, so that extraction finds terms that are not in it. `learn` ends with this."""
        if not self.terms():
            raise InputError("There are no terms to generalise from. Add some seeds first.")
        self.index(progress)
        run_generalisation(self._space, new_action(), progress)

    def queue(self, limit: int | None = None) -> list[Item]:
        """The undecided items of the present step, best first in each label. Takes the next step if there are none."""
        with self._space.transaction() as store:
            if items := pending(self._space, store):
                return items[:limit]
        self.index()
        with self._space.transaction(write=True) as store:
            return undecided(self._space, store)[:limit]

    def advance(self, *, after: int | None = None, action: str | None = None) -> None:
        """Take the next step; what was left undecided may be proposed again.

        With `after`, a step's number, it does so only if that is still the last step (0: if there is none).
        """
        space = self._space
        self.index()
        with space.transaction(write=True) as store:
            last = space.log.state.steps[-1].number if space.log.state.steps else 0
            if after in (None, last) and action not in space.log.actions:
                action = (action or new_action()) if last else space.log.last_action
                # A round with no patterns to show goes straight on to its terms.
                if not next_step(space, store, action) and space.log.state.steps[-1].kind == "pattern":
                    next_step(space, store, action)

    @property
    def steps(self) -> list[Step]:
        return list(self._space.state().steps)

    def obstacles(self) -> list[str]:
        """For each label that got neither patterns nor terms in the last round: why, and what to try."""
        last = {step.kind: step.notes for step in self.steps[-2:]}
        return [f"{label}: {why}" for label, why in last.get("pattern", {}).items() if label in last.get("term", {})]

    def candidates(self, step: Step, first: int = 0, limit: int = -1) -> list[Item]:
        """A step's items, with their evidence as it was then."""
        with self._space.transaction() as store:
            return step_items(self._space.log.state, store, step.number, first, limit)

    # Decisions

    def decide(self, decisions: Iterable[Decision], *, action: str | None = None) -> list[tuple[Item, str]]:
        """Record all the decisions or none. They are on disk on return.

        `action` is a unique name for this call: a repeat is ignored, and `undo` takes it. Returns the items that had
        been decided before, with their earlier verdicts.
        """
        space = self._space
        with space.transaction(write=True) as store:
            if action in space.log.actions:
                return []
            made, unshown, overruled = [], [], []
            for decision in decisions:
                try:
                    step, item = find_item(space.log.state, store, decision.id)
                    overruled += [(item, verdict)] if (verdict := space.log.state.verdict(item)) else []
                    unshown += [item] if step is None and item.evidence.get("examples") else []
                    made += entries(decision, item, step, space.log.state.rules.labels, space.language)
                    if item.kind == "pattern" and decision.text:
                        # A pattern with an unknown layer would stop every later extraction.
                        space.matcher().match(parse_pattern(decision.text))
                except InputError as error:
                    raise InputError(f"{decision.place}: {error}" if decision.place else str(error)) from None
            if made:
                number = space.record(
                    store, "decisions", {"source": "person", "decisions": made}, action or new_action()
                )
                store.add_candidates(number, unshown)
            return overruled

    def verdicts(self, items: Iterable[Item]) -> dict[str, str]:
        """By id, for those that are decided: accept, reject, wrong-boundary, or relabel."""
        with self._space.lock:
            state = self._space.state()
            return {item.id: verdict for item in items if (verdict := state.verdict(item))}

    def undo(self, target: str | None = None, *, action: str | None = None) -> bool:
        """Take back an action, by default the last. False if there is nothing to take back."""
        space = self._space
        with space.transaction(write=True) as store:
            target = target or space.log.last_action
            possible = bool(target) and any(event.action == target for event in space.log.events)
            if possible := possible and action not in space.log.actions:
                space.record(store, "undo", {"action": target}, action or new_action())
            return possible

    @property
    def history(self) -> list[Event]:
        """The events that have not been undone, oldest first."""
        with self._space.transaction():
            return list(self._space.log.events)

    # Results

    def terms(self, *, unlabelled: bool = False) -> list[Term]:
        """The lexicon in the order learned. With `unlabelled`, also the terms that belong to no label."""
        with self._space.lock:
            return [term for term in self._space.state().rules.terms.values() if unlabelled or term.label != NO_LABEL]

    def patterns(self) -> list[Rule]:
        with self._space.lock:
            return list(self._space.state().rules.patterns.values())

    def matches(self, item_id: str) -> list[Match]:
        """Every span that accepting the item would label."""
        space = self._space
        with space.lock:
            with space.transaction() as store:
                _, item = find_item(space.log.state, store, item_id)
            spans = item_spans(space, item)
            documents = self.documents
            return [Match(documents[number].id, start, end) for number, start, end in space.corpus().offsets(spans)]

    def term_uses(self) -> Counter[str]:
        """How many spans each term labels, by its key."""
        with self._space.lock:
            return term_uses(self._space)

    def pattern_uses(self, rule: Rule) -> int:
        with self._space.lock:
            return len(item_spans(self._space, rule.item))

    def documents_with(self, wanted: Sequence[str] | Rule) -> list[int]:
        """The positions of the documents that hold a term of these labels, or a match of this pattern."""
        with self._space.lock:
            found = extractor(self._space)
            if isinstance(wanted, Rule):
                spans = found.pattern_spans(wanted.pattern, wanted.label)
            else:
                spans = Spans.concatenate(found.labelling.by_label[label] for label in wanted)
            numbers: list[int] = np.unique(found.corpus.document_of(spans.start)).tolist()
            return numbers

    def extract(
        self,
        documents: Iterable[Document | str] | None = None,
        *,
        rules_only: bool = False,
        scheduler: str | None = None,
    ) -> Iterator[tuple[Document, list[Span]]]:
        """Each document with its spans: of new text, a few shards at a time, or of the project's corpus."""
        if documents is None:
            return find_in_corpus(self._space, None, rules_only, scheduler)
        return find_in_new_text(self._space, ruleset(self._space, rules_only), as_documents(documents), scheduler)

    def simulate(self, decisions: int = 200, progress: Progress = silent) -> list[CuratorPoint]:
        """F1 against the number of decisions, for a curator who answers from the gold spans. No rule changes."""
        points = simulate(type(self), self._space, decisions, progress)
        with self._space.transaction(write=True) as store:
            store.set_fact("simulation", points)
        return points

    @property
    def simulation(self) -> list[CuratorPoint]:
        """The result of the last `simulate`."""
        with self._space.transaction() as store:
            return [CuratorPoint(*point) for point in store.fact("simulation") or []]

    def answers(self) -> list[Answer]:
        """Every decision that is in force, oldest first."""
        with self._space.lock:
            return answers(self._space)

    def round_figures(self) -> list[RoundFigures]:
        return round_figures(self._space)

    def warnings(self) -> list[str]:
        """For each label that is drifting or exhausted, a plain sentence."""
        with self._space.lock:
            return warnings(self._space)
