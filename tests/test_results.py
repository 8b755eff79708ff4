import pytest
from nervaluate import Evaluator

from patternlearn import Decision, Document, Project
from patternlearn.corpus.documents import GoldSpan
from patternlearn.studies.findings import cross_table
from patternlearn.studies.sampling import estimate_precision, sample_spans

SEEDS = [("Drug", "aspirin"), ("Drug", "zinc"), *(("Ill", term) for term in ("rash", "fever", "pain"))]


@pytest.fixture
def make(tmp_path):
    return lambda documents: Project.create(tmp_path / "p", documents, SEEDS, settings="paper")


def test_scores_agree_with_nervaluate(forum):
    forum.learn(3)
    results = list(forum.extract())
    gold, found = (
        [[{"label": s.label, "start": s.start, "end": s.end - 1} for s in spans] for spans in side]
        for side in ([document.spans for document, _ in results], [spans for _, spans in results])
    )
    expected = Evaluator(gold, found, tags=forum.labels, loader="dict").evaluate()
    for score in (score for score in forum.evaluate(forum.documents) if score.level == "exact"):
        strict = expected["entities"].get(score.label, expected["overall"])["strict"]
        assert score[2:5] == pytest.approx((100 * strict.precision, 100 * strict.recall, 100 * strict.f1), abs=0.06)
        assert 0 < score.f1 < 100


def test_text_that_was_learned_from_is_marked(forum):
    forum.hold_out()
    forum.learn(1)
    held_out = forum.assess()
    assert (held_out.documents, held_out.learned_from) == (72, 0)
    assert held_out.seeds_only[0].recall < held_out.scores[0].recall
    assert forum.assess(forum.documents[1:5]).learned_from == 4
    forum.mark_complete(1, "held-out")
    assert forum.assess().learned_from == 1


def test_each_kind_of_mistake_has_a_fix_that_works(make):
    text = "Iron, zinc, chest pain and fever."
    gold = [Document(1, text, (GoldSpan(0, 4, "Drug"), GoldSpan(12, 22, "Ill"), GoldSpan(27, 32, "drug")))]
    project = make(["aspirin"])
    mistakes = project.assess(gold).mistakes
    assert [(m.kind, m.found and m.found.rule) for m in mistakes] == [
        ("spurious", "term: zinc"),
        ("wrong boundary", "term: pain"),
        ("wrong label", "term: fever"),
        ("missed", None),
    ]
    for mistake in mistakes:
        project.decide(project.fixes(mistake)[0].decisions)
    assert project.assess(gold).mistakes == []


def test_a_pattern_is_named_as_the_cause(make):
    project = make(["I took aspirin. I took zinc. I took umbrage."])
    project.decide([Decision(project.pattern("Drug", "take [X:noun]"), "accept")])
    (mistake,) = project.assess([Document(1, "I took umbrage.", ())]).mistakes
    assert project.fixes(mistake)[1].title == "Reject the pattern take [X:noun]"


def test_negation(make):
    expected = {
        "No rash.": ["rash"],
        "I didn't get any fever, but pain.": ["fever"],
        "Denies severe rash, fever or pain.": ["rash", "fever", "pain"],
        "No rash, fever is high.": ["rash"],
        "It didn't help my pain.": [],
        "Not only rash.": [],
        "I said no. Rash followed.": [],
        "I am pain-free and free of rash with aspirin.": ["pain", "rash"],
        "She does not take aspirin": ["aspirin"],
    }
    found = {d.text: [d.text[s.start : s.end] for s in spans if s.negated] for d, spans in make(expected).extract()}
    assert found == expected


def test_counts_keep_negated_mentions_apart(make):
    texts = [
        "Aspirin gave me a rash. More rashes.",
        "Aspirin, and no rash.",
        "Zinc. Then a rash.",
        "No rash, then rash.",
    ]
    findings = make([Document(n, text, None, {"site": "ab"[n % 2]}) for n, text in enumerate(texts)]).findings()
    assert findings.counts().to_numpy().tolist()[0] == ["Ill", "rash", 3, 2, 6]
    by_post = cross_table(findings.with_label("Drug", "Ill")).to_numpy().tolist()
    assert by_post == [["aspirin", "rash", 1, 1], ["zinc", "rash", 1, 0]]
    assert cross_table(findings.with_label("Drug", "Ill", "sentence")).to_numpy().tolist() == by_post[:1]
    assert cross_table(findings.with_column("Ill", "site")).to_numpy().tolist() == [
        ["rash", "a", 2, 0],
        ["rash", "b", 1, 1],
    ]


def test_wilsons_interval():
    assert estimate_precision([True] * 8 + [False] * 2) == (10, 80, 49.0, 94.3)


def test_the_sample_keeps_its_spans_when_others_go(forum):
    spans = forum.findings().spans
    sample = sample_spans(spans, 20)
    drugs = sample[sample["label"] == "Drug"]
    assert sample_spans(spans[spans["label"] == "Drug"], len(drugs)).equals(drugs)
    assert not sample.index.is_monotonic_increasing


def test_the_simulated_curator_works_on_a_copy(forum):
    forum.configure(max_rounds=1)
    history = forum.history
    points = forum.simulate(24)
    assert [point.decisions for point in points] == [0, 6, 12, 18, 24]
    assert points[0].f1_decisions < points[-1].f1_decisions
    assert (forum.history, Project(forum.folder).last_simulation()) == (history, points)


def test_spans_can_be_kept_in_a_set(make):
    ((_, spans),) = make(["Zinc, then rash."]).extract()
    assert len({*spans, *spans}) == 2
