import shutil
import sqlite3
from contextlib import closing

import pytest
from threadpoolctl import threadpool_limits

from patternlearn import Decision, Document, InputError, Project
from patternlearn.corpus import shards
from patternlearn.project.storage.store import FILE_NAME


def results(project):
    return project.terms_csv(), project.patterns_csv(), list(project.extract())


def curate(project, steps):
    """Accept two items in three."""
    for _ in range(steps):
        items = project.queue()
        project.decide(Decision(item.id, "accept" if n % 3 else "reject") for n, item in enumerate(items, 1))


def first_terms(project):
    while (items := project.queue())[0].kind != "term":
        project.decide(Decision(item.id, "accept") for item in items)
    return items


def test_the_same_decisions_give_the_same_output_whatever_was_cached(forum, tmp_path):
    other = shutil.copytree(forum.folder, tmp_path / "other")
    shutil.rmtree(other / "cache")
    curate(forum, 4)
    forum.learn(2)
    for _ in range(4):
        curate(Project(other), 1)
    Project(other).learn(2)
    assert results(forum) == results(Project(other))
    assert {term.source for term in forum.terms()} == {"seed", "person", "auto"}


def test_the_weights_do_not_depend_on_the_number_of_threads(forum, tmp_path):
    weights = []
    for threads in (1, 2):
        project = Project(shutil.copytree(forum.folder, tmp_path / str(threads)))
        with threadpool_limits(threads):
            project.refit()
        weights.append(project.snapshot().load_learned().span_model.model.weights.tolist())
    assert weights[0] == weights[1]


def test_the_queue_accepts_nothing_and_waits(forum):
    before = results(forum)
    assert forum.queue() == forum.queue() != []
    assert results(forum) == before


def test_nothing_rejected_returns(forum):
    rejected = set()
    for _ in range(6):
        items = forum.queue()
        assert rejected.isdisjoint(item.id for item in items)
        rejected.add(items[0].id)
        forum.decide(Decision(item.id, "reject" if item.id in rejected else "accept") for item in items)
    forum.learn(5)
    assert rejected.isdisjoint(known.item.id for known in [*forum.terms(), *forum.patterns()])


def test_undecided_items_come_back(forum):
    forum.configure(min_pattern_precision=0)
    first = forum.queue()
    forum.advance(refit=False)
    forum.advance(refit=False)
    assert forum.queue() == first


def test_undo_restores_the_results_and_the_queue(forum):
    curate(forum, 2)
    queue, before = forum.queue(), results(forum)
    curate(forum, 2)
    forum.learn(2)
    assert results(forum) != before
    assert all(forum.undo() for _ in range(3))
    for project in (forum, Project(forum.folder)):
        assert (project.queue(), results(project)) == (queue, before)


def test_an_earlier_round_keeps_its_evidence(forum):
    forum.advance()
    shown = [(item, item.evidence) for item in forum.candidates(forum.steps[0])]
    curate(forum, 3)
    assert [(item, item.evidence) for item in Project(forum.folder).candidates(forum.steps[0])] == shown


def test_corrections(forum):
    relabelled, corrected, dropped, *_ = first_terms(forum)
    other = next(label for label in forum.labels if label != relabelled.label)
    forum.decide(
        [
            Decision(relabelled.id, "accept", label=other),
            Decision(corrected.id, "accept", text="Neti  pot"),
            Decision(dropped.id, "wrong-boundary"),
        ]
    )
    forum.learn(3)
    labels = {term.text: term.label for term in forum.terms()}
    assert (labels[relabelled.text], labels["Neti pot"]) == (other, corrected.label)
    assert corrected.text not in labels
    assert dropped.text not in labels


def test_matches_are_what_accepting_labels(forum):
    for item in (forum.queue()[0], first_terms(forum)[0]):
        promised = set(forum.matches(item.id))
        forum.decide([Decision(item.id, "accept")])
        found = {(d.id, s.start, s.end) for d, spans in forum.extract() for s in spans if s.label == item.label}
        assert set() < promised <= found


def test_one_bad_decision_saves_none(forum):
    item, before = forum.queue()[0], forum.revision
    for bad in (Decision("t-0", "accept"), Decision(item.id, "maybe"), Decision(item.id, "accept", label="Nope")):
        with pytest.raises(InputError):
            forum.decide([Decision(item.id, "accept"), bad])
    assert forum.revision == before


def test_an_action_that_is_sent_twice_counts_once(forum):
    decision = Decision(forum.queue()[0].id, "accept")
    forum.decide([decision], action="one")
    forum.undo()
    forum.decide([decision], action="one")
    assert forum.answers() == []


def test_new_text_gets_the_spans_that_the_corpus_gets(forum):
    forum.learn(3)
    assert list(forum.extract(forum.documents)) == list(forum.extract())


def test_settings_are_checked_and_recorded(forum):
    forum.configure(terms_per_round=2, measure="lin03")
    forum.learn(1)
    assert {step.settings["measure"] for step in Project(forum.folder).steps} == {"Lin03"}
    with pytest.raises(InputError, match="terms_per_round"):
        forum.configure(terms_per_round=0)


def test_a_seed_under_two_labels_is_reported_and_has_both(forum):
    for seeds in ([("Drug", "lithium"), ("Condition", "Lithium")], [("condition", "lithium"), ("Drug", "lithium")]):
        warning, *_ = forum.add_seeds(seeds)
        assert "Condition and Drug" in warning
        assert [term.label for term in forum.terms() if term.key == "lithium"] == ["Condition", "Drug"]


def test_a_repeated_post_is_labelled_everywhere(tmp_path):
    project = Project.create(tmp_path / "p", ["I took zinc."] * 500, [("Drug", "zinc")], pipeline="blank:en")
    assert [len(spans) for _, spans in project.extract()] == [1] * 500


def test_gold_spans_do_not_reach_the_learner(forum, tmp_path):
    bare = [Document(document.id, document.text) for document in forum.documents]
    seeds = [(term.label, term.text) for term in forum.terms(unlabelled=True)]
    without = Project.create(tmp_path / "bare", bare, seeds, settings=forum.settings)
    assert forum.learn(2) == without.learn(2)
    assert forum.terms() == without.terms()


def test_damaged_caches_are_made_again(forum):
    forum.learn(1)
    before = results(forum), forum.queue()
    for file in forum.folder.glob("cache/**/*.npz"):
        file.write_bytes(file.read_bytes()[:-40])
    reopened = Project(forum.folder)
    assert (results(reopened), reopened.queue()) == before


def test_cancelled_indexing_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 10)
    project = Project.create(tmp_path / "p", [f"I took zinc {n} times" for n in range(5)], pipeline="blank:en")

    def cancel(stage, done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        project.index(cancel)
    assert not project.is_indexed
    reports = []
    Project(project.folder).index(lambda *report: reports.append(report))
    assert reports[0] == ("Tagging", 2, 5)
    assert project.is_indexed


def test_a_newer_format_is_refused_by_name(forum):
    with closing(sqlite3.connect(forum.folder / FILE_NAME)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="format version 99"):
        Project(forum.folder)


def test_a_term_that_looks_like_a_formula_stays_text(forum):
    forum.add_seeds([("Drug", "=cmd|x")])
    assert "Drug,'=cmd|x,0" in forum.terms_csv()
