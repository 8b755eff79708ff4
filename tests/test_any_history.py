"""Any sequence of actions leaves a project in which "Who wins" holds, no cache matters, and all counts agree.

The model beside it knows nothing of the log. It keeps what a person last said of each term and each place.
"""

import csv
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from patternlearn import Decision, Document, LinkSeed, Project, Settings
from patternlearn.corpus.documents import GoldSpan

DRUGS, ILLS = ["zorbin", "quellex", "vexol", "myrnil", "holy basil"], ["itch", "cramp", "chest ache", "ache", "rash"]
TERMS = [*DRUGS, *ILLS, "basil", "bad rash", "for"]
PATTERNS = ["took [X]", "[X] helps", "for [X * *]", "<Drug> for [X]"]
NAMES = ["Drug", "Ill", "Remedy", "Other"]
RELATIONS = ["Helps", "Harms"]
SEEDS = [("Drug", "zorbin"), ("Drug", "quellex"), ("Ill", "itch"), ("Ill", "ache")]
SETTINGS = Settings.preset("default").changed(encoder="none", min_support=2, terms_per_round=3)

# It forks for each question, so that every answer comes from a process that has never seen the project.
READER = """
import json, os, sys
from patternlearn import Project
Project.create(sys.argv[1], ["a b"], [("A", "a")], settings="paper", pipeline="blank:en").search("[X @phrase]")
# Loading the word lists in each fork would take most of the test's time.
from patternlearn import Settings
settings = Settings.preset("default").changed(encoder="none")
texts = [f"a{n} zorbin" for n in range(30)]
warm = Project.create(sys.argv[1] + "er", texts, [("A", "zorbin")], settings=settings, pipeline="blank:en")
warm.learn(1)
list(warm.extract())
for line in sys.stdin:
    if os.fork() == 0:
        try:
            project = Project(line.strip())
            found = [each[1:] for each in project.extract_links()]
            print(json.dumps([project.terms_csv(), project.patterns_csv(), found]))
        except Exception as error:
            print(json.dumps(repr(error)))
        sys.stdout.flush()
        os._exit(0)
    os.wait()
"""


def post(number, is_annotated=True):
    drug, ill = DRUGS[number % 5], ILLS[(number + number // 5) % 5]
    text = [f"she took {drug} for {ill} today", f"{drug} helps a bad {ill}", f"my {ill} went after {drug}"][number % 3]
    gold = [
        GoldSpan(text.index(term), text.index(term) + len(term), label)
        for term, label in ((drug, "Drug"), (ill, "Ill"))
    ]
    return Document(f"p{number}", f"{text} {number}", tuple(sorted(gold)) if is_annotated else None)


def occurrences(term, text):
    return [(start, start + len(term)) for start in range(len(text)) if f" {text} ".startswith(f" {term} ", start)]


def overlap(one, other):
    return one[0] < other[1] and other[0] < one[1]


@dataclass
class Said:
    labels: list = field(default_factory=lambda: ["Drug", "Ill"])
    terms: dict = field(default_factory=lambda: {text: {label} for label, text in SEEDS})
    rejected: set = field(default_factory=set)
    places: dict = field(default_factory=dict)
    sentences: dict = field(default_factory=dict)
    """By position, the labels that there were. Each document is one sentence."""
    links: dict = field(default_factory=dict)
    """By relation, position and ends: whether it is right, and the labels of its ends."""
    documents: list = field(default_factory=lambda: [f"p{number}" for number in range(24)])

    def accept(self, text, label):
        self.terms.setdefault(text, set()).add(label)
        self.rejected.discard((label, text))

    def reject(self, text, label):
        self.terms[text] = self.terms.get(text, set()) - {label}
        self.terms = {text: labels for text, labels in self.terms.items() if labels}
        self.rejected.add((label, text))

    def rename(self, old, new):
        def renamed(label):
            return new if label == old else label

        self.labels = [label for label in dict.fromkeys(map(renamed, self.labels)) if label]
        self.terms = {text: left for text, labels in self.terms.items() if (left := {*map(renamed, labels)} - {None})}
        self.rejected = {
            (renamed(label), text) for label, text in self.rejected if renamed(label) not in self.terms.get(text, ())
        }
        self.links = {
            link: (is_right, [*map(renamed, labels)])
            for link, (is_right, labels) in self.links.items()
            if all(map(renamed, labels))
        }
        self.sentences = {position: {*map(renamed, labels)} - {None} for position, labels in self.sentences.items()}
        self.places = {
            place: label and renamed(label) for place, label in self.places.items() if not label or renamed(label)
        }


picks = st.integers(0, 99)


class AnyHistory(RuleBasedStateMachine):
    reader = None

    def __init__(self):
        super().__init__()
        self.scratch, self.forks = Path(tempfile.mkdtemp()), 0
        posts = [post(number, is_annotated=number < 20) for number in range(24)]
        self.project = Project.create(self.scratch / "p", posts, SEEDS, settings=SETTINGS, pipeline="blank:en")
        self.said, self.past, self.future = Said(), [], []

    def teardown(self):
        shutil.rmtree(self.scratch)

    def act(self, call, *arguments):
        """Make a call, and remember what to expect after undoing it."""
        before, revision = (deepcopy(self.said), self.results()), self.project.revision
        result = call(*arguments)
        if self.project.revision != revision:
            self.past.append(before)
            self.future = []
        return result

    def results(self):
        project = self.project
        found = [each[1:] for each in project.extract_links()]
        return json.loads(json.dumps([project.terms_csv(), project.patterns_csv(), found]))

    def label(self, pick):
        return self.said.labels[pick % len(self.said.labels)]

    @rule(text=st.sampled_from(TERMS), pick=picks, verdict=st.sampled_from(["accept", "reject"]))
    def decide(self, text, pick, verdict):
        label = self.label(pick)
        self.act(self.project.decide, [Decision(self.project.term(label, text), verdict)])
        (self.said.accept if verdict == "accept" else self.said.reject)(text, label)

    @rule(text=st.sampled_from(PATTERNS), pick=picks, verdict=st.sampled_from(["accept", "reject"]))
    def decide_a_pattern(self, text, pick, verdict):
        item = self.project.pattern(self.label(pick), text.replace("Drug", self.label(0)))
        self.act(self.project.decide, [Decision(item, verdict)])

    @rule(pick=picks, text=st.sampled_from([None, *TERMS]))
    def correct_a_card_and_think_again(self, pick, text):
        cards = [item for item in self.project.queue() if item.kind == "term" and item.text != text]
        if not cards:
            self.act(self.project.advance) if self.project.steps else None
            return
        card, label = cards[pick % len(cards)], self.label(pick // 10)
        self.act(self.project.decide, [Decision(card.id, "accept", label, text)])
        before = deepcopy(self.said)
        self.said.accept(text or card.text, label)
        self.who_wins_holds()
        self.act(self.project.decide, [Decision(card.id, "reject")])
        self.said = before
        self.said.reject(card.text, card.label)
        assert (self.project.verdicts([card]), text in self.persons_terms()) == (
            {card.id: "reject"},
            text in before.terms,
        )

    @rule(text=st.sampled_from(TERMS), label=st.sampled_from(NAMES))
    def seed(self, text, label):
        self.act(self.project.add_seeds, [(label, text)])
        self.said.labels += [] if label in self.said.labels else [label]
        self.said.accept(text, label)

    @rule(pick=picks, name=st.sampled_from(NAMES))
    def rename_or_merge(self, pick, name):
        self.act(self.project.rename_label, self.label(pick), name)
        self.said.rename(self.label(pick), name)

    @precondition(lambda self: len(self.said.labels) > 1)
    @rule(pick=picks)
    def delete(self, pick):
        self.act(self.project.delete_label, self.label(pick))
        self.said.rename(self.label(pick), None)

    @rule(number=st.integers(22, 28))
    def add(self, number):
        self.act(self.project.add_documents, [post(number, is_annotated=False)])
        self.said.documents += [] if f"p{number}" in self.said.documents else [f"p{number}"]

    @rule(pick=picks)
    def remove(self, pick):
        pick %= len(self.said.documents)
        self.act(self.project.remove_documents, [self.project.positions[pick]])
        del self.said.documents[pick]

    @precondition(lambda self: self.said.terms)
    @rule(rounds=st.sampled_from([1, None]))
    def learn(self, rounds):
        self.act(self.project.learn, rounds)

    @precondition(lambda self: sum(map(len, self.project.snapshot().training_spans.values())) > 1)
    @rule()
    def induce(self):
        self.act(self.project.induce)
        gold = self.project.snapshot().training_spans.values()
        self.said.labels += sorted({span.label for spans in gold for span in spans} - set(self.said.labels))

    @rule(pick=picks, word=picks, label=st.none() | picks)
    def annotate(self, pick, word, label):
        position = self.project.positions[pick % len(self.said.documents)]
        words, label = self.project.text(position).split(), None if label is None else self.label(label)
        place = occurrences(words[word % len(words)], self.project.text(position))[0]
        self.act(self.project.annotate, position, *place, label)
        self.said.places[position, *place] = label

    @rule()
    def hold_out(self):
        """The weights forget what they learned in those documents, and the rules stay."""
        before = self.project.patterns(), self.terms_without_sentences()
        self.act(self.project.hold_out)
        assert (self.project.patterns(), self.terms_without_sentences()) == before

    @rule(pick=picks, word=picks, label=st.none() | picks)
    def answer_a_sentence(self, pick, word, label):
        if not (cards := self.project.queue(kinds="sentence")):
            return
        card, label = cards[pick % len(cards)], None if label is None else self.label(label)
        position, words = card.place[0], card.text.split()
        spans = [(*occurrences(words[word % len(words)], card.text)[0], label)] if label else []
        self.act(self.project.decide, [Decision(card.id, "accept", spans=spans)])
        self.said.places = {place: name for place, name in self.said.places.items() if place[0] != position}
        self.said.places |= {(position, start, end): label for start, end, label in spans}
        self.said.sentences[position] = set(self.said.labels)

    def relations(self):
        return [relation.name for relation in self.project.relations if not relation.is_built_in]

    @rule(pick=picks, name=st.sampled_from(RELATIONS), is_right=st.booleans())
    def answer_a_link(self, pick, name, is_right):
        found = zip(self.project.positions, self.project.extract(), strict=True)
        if not (pairs := [(position, spans[:2]) for position, (_, spans) in found if len(spans) > 1]):
            return
        position, spans = pairs[pick % len(pairs)]
        ends, is_new = tuple(span[:2] for span in spans), name not in self.relations()
        link = None if is_new else self.project.link(name, position, ends)
        if link:
            self.act(self.project.decide, [Decision(link, "accept" if is_right else "reject")])
        else:
            self.act(self.project.relate, [LinkSeed(name, position=position, ends=ends)])
        self.said.links[name, position, ends] = is_right or is_new, [span.label for span in spans]

    @rule(name=st.sampled_from(RELATIONS), text=st.sampled_from(["[X] for [Y]", "[Y] *{0,3} [X]"]))
    def write_a_link_pattern(self, name, text):
        self.act(self.project.relate, [LinkSeed(name, pattern=text)])

    @precondition(lambda self: self.relations())
    @rule(name=st.sampled_from([None, *RELATIONS]))
    def rename_delete_or_exclude_a_relation(self, name):
        old, *_ = self.relations()
        if name in self.relations():
            one, other = map(self.project.snapshot().rules.relation, (old, name))
            if one is not other and one.can_meet(other):
                self.act(self.project.exclude, old, name)
            return
        self.act(self.project.rename_relation, old, name) if name else self.act(self.project.delete_relation, old)
        renamed = {(name if link[0] == old else link[0], *link[1:]): said for link, said in self.said.links.items()}
        self.said.links = {link: said for link, said in renamed.items() if link[0]}

    def terms_without_sentences(self):
        return [
            term for term in self.project.terms() if term.source in ("seed", "auto") and term.text not in self.marked()
        ]

    def marked(self):
        return {self.project.text(position)[start:end] for position, start, end in self.said.places}

    def contested(self):
        """The words on which a person has said something in a single place."""
        texts = [self.project.text(position) for position in self.said.sentences]
        return self.marked() | {term for term in self.said.terms for text in texts if occurrences(term, text)}

    @precondition(lambda self: self.past)
    @rule()
    def undo(self):
        self.future.append((self.said, self.results()))
        assert self.project.undo()
        self.said, expected = self.past.pop()
        assert self.results() == expected

    @precondition(lambda self: self.future)
    @rule()
    def redo(self):
        self.past.append((self.said, self.results()))
        assert self.project.redo()
        self.said, expected = self.future.pop()
        assert self.results() == expected

    @rule()
    def fork(self):
        before, self.forks = self.results(), self.forks + 1
        self.project = self.project.fork(self.scratch / f"fork {self.forks}")
        assert self.results() == before

    @rule()
    def reopen(self):
        self.project = Project(self.project.folder)

    def persons_terms(self):
        terms = [term for term in self.project.terms() if not term.is_guess]
        found = {term.text: {other.label for other in terms if other.key == term.key} for term in terms}
        # A label that a term was given in one place is a further label of it.
        further = {
            (self.project.text(place[0])[place[1] : place[2]], label) for place, label in self.said.places.items()
        }
        said = self.said.terms
        return {
            text: {label for label in labels if label in said.get(text, ()) or (text, label) not in further}
            for text, labels in found.items()
        }

    @invariant()
    def what_was_said_is_kept(self):
        project, said = self.project, self.said
        assert (project.labels, self.persons_terms()) == (said.labels, said.terms)
        assert [document.id for document in project.documents] == said.documents
        assert not said.rejected & {(term.label, term.text) for term in project.terms()}

    @invariant()
    def who_wins_holds(self):
        snapshot, contested = self.project.snapshot(), self.contested()
        by_pattern = [
            (known.label, match)
            for known in snapshot.rules.patterns.values()
            if not known.is_guess
            for match in self.project.matches(known.item)
        ]
        for position, (document, spans) in zip(self.project.positions, self.project.extract(), strict=True):
            found = {span[:2]: span for span in spans}
            places = {place[1:]: label for place, label in self.said.places.items() if place[0] == position}
            for place, label in places.items():
                assert (found[place].label if place in found else None) == label
            answered = self.said.sentences.get(position, set())
            assert all(span[:2] in places for span in spans if span.label in answered)
            if answered:
                continue
            terms = {
                place: labels for text, labels in self.said.terms.items() for place in occurrences(text, document.text)
            }
            for place, labels in terms.items():
                rivals = [*places, *terms.keys() - {place}]
                if document.text[slice(*place)] not in contested and not any(overlap(place, other) for other in rivals):
                    (holder,) = (span for span in spans if span.start <= place[0] and place[1] <= span.end)
                    assert holder[:2] != place or holder.label in labels
            for span in (span for span in spans if span[:2] not in places):
                assert (span.label, document.text[span.start : span.end]) not in self.said.rejected
                assert (
                    span.confidence >= snapshot.settings.min_confidence
                    or span[:2] in terms
                    or span.rule.startswith(("pattern", "person"))
                )
            matched = [(match[1:], label) for label, match in by_pattern if match.doc == document.id]
            for place, label in matched:
                rivals = [*places, *terms, *(other for other, name in matched if (other, name) != (place, label))]
                if not any(overlap(place, other) for other in rivals):
                    assert found[place].label == label

    @invariant()
    def an_answer_on_a_link_holds_while_its_ends_are_spans(self):
        found = dict(zip(self.project.positions, self.project.extract_links(), strict=True))
        for (name, position, ends), (is_right, _) in self.said.links.items():
            if position in found and set(ends) <= {span[:2] for span in found[position].spans}:
                assert ((name, ends) in [link[:2] for link in found[position].links]) == is_right

    @invariant()
    def a_fresh_process_with_no_cache_agrees(self):
        bare = self.scratch / "bare"
        shutil.rmtree(bare, ignore_errors=True)
        shutil.copytree(self.project.folder, bare, ignore=shutil.ignore_patterns("cache"))
        print(bare, file=self.reader.stdin, flush=True)
        assert json.loads(self.reader.stdout.readline()) == self.results()

    @invariant()
    def the_counts_equal_the_exports(self):
        self.project.export(path := self.scratch / "spans.csv", "csv", force=True)
        rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
        counted = {(row.label, row.term): row.spans for row in self.project.findings().counts().itertuples()}
        assert counted == Counter((row["label"], (row["term"] or row["text"]).lower()) for row in rows)
        ids = dict(zip(self.project.positions, self.said.documents, strict=True))
        assert {ids[position] for position in self.project.documents_with(self.said.labels)} == {
            row["id"] for row in rows
        }


@pytest.mark.skipif(sys.platform == "win32", reason="The reader forks.")
def test_any_history(tmp_path):
    command = [sys.executable, "-c", READER, tmp_path / "warm"]
    # Shrinking a failure would take the rest of the suite's time.
    limits = settings(max_examples=5, stateful_step_count=20, phases=[Phase.generate])
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as AnyHistory.reader:
        run_state_machine_as_test(AnyHistory, settings=limits)
