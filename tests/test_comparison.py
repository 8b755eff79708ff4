import base64
import math
import re

import numpy as np
import pytest

from patternlearn import Document, InputError, Project, Settings
from patternlearn.corpus.documents import GoldSpan
from patternlearn.studies.comparing import terms_to_judge
from patternlearn.studies.comparison import Comparison, Run
from patternlearn.studies.curves import area, pooled_curves
from patternlearn.studies.report import html_report
from patternlearn.studies.runs import Gain, seed_samples
from patternlearn.studies.truth import GoldJudge, listed_truth
from patternlearn.ui.hosting.samples import create_sample


def judged(*rounds):
    """`a` is right, `A` wrong and `?` unjudged."""
    return [(n, key, None if key == "?" else key.islower()) for n, keys in enumerate(rounds, 1) for key in keys]


def test_auc_pr_worked_by_hand():
    curves = pooled_curves(
        {"first": judged("abcd", "efgX", "hYZW", "ijklmnop"), "second": judged("abqX", "rs??"), "bad": judged("tuXY")}
    )
    # `first` has 4/4, 7/8, then 8/12, where it stops for good. `second` has 3/4, 5/6. The pool is a-g and q, r, s.
    assert [(p.precision, p.recall) for p in curves["first"][:2]] == [(1, 0.4), (7 / 8, 0.7)]
    assert all(math.isnan(point.recall) for point in curves["first"][2:])
    assert area(curves["first"]) == pytest.approx(0.4 * 1 + 0.3 * (1 + 7 / 8) / 2)
    assert area(curves["second"]) == pytest.approx(0.3 * 3 / 4 + 0.2 * (3 / 4 + 5 / 6) / 2)
    assert area(curves["bad"]) == 0
    assert curves["second"][-1][1:4] == (8, 5, 2)


def test_gold_spans_judge_only_what_they_cover():
    text = "zinc, zinc and zinc. Lung cancer. rest, rest, rest"
    spans = (GoldSpan(0, 4, "drug"), GoldSpan(6, 10, "drug"), GoldSpan(21, 32, "Disease"), GoldSpan(34, 38, "drug"))
    judge = GoldJudge.of_documents([Document(1, text, spans), Document(2, "iron")], "en")
    terms = [
        ("Drug", "zinc"),
        ("Disease", "zinc"),
        ("Disease", "lung"),
        ("Drug", "rest"),
        ("Drug", "iron"),
        ("Food", "rest"),
    ]
    assert [judge.truth(terms).get(term) for term in terms] == [True, False, False, False, None, None]


def test_a_gold_list_that_names_wrong_terms_leaves_the_rest_unjudged():
    terms = [("Drug", "zinc"), ("Drug", "tea"), ("Drug", "iron")]
    assert list(listed_truth([("drug", "Zinc")], terms, "en").values()) == [True, False, False]
    assert listed_truth([("Drug", "zinc"), ("", "tea")], terms, "en") == {terms[0]: True, terms[1]: False}


def comparison_of(runs, **options):
    made = [
        Run(
            system,
            sample,
            [Gain("pattern" if "[" in text else "term", "L", text, text, n, 1) for n, text in enumerate(texts, 1)],
        )
        for system, sample, texts in runs
    ]
    return Comparison("1", ["L"], made, "Method.", **options)


def test_tables_mark_what_only_one_system_learned():
    runs = [("A", 1, ["a [X]", "b [X]", "zinc", "tea"]), ("B", 1, ["b [X]", "zinc", "iron"])]
    comparison = comparison_of(runs, truth={("L", "tea"): False})
    assert comparison.top_patterns("L").to_dict("list") == {"A": ["★ a [X]", "b [X]"], "B": ["b [X]", ""]}
    assert comparison.pattern_rounds("L").to_dict("list") == {
        "pattern": ["a [X]", "b [X]"],
        "A": [1, 2],
        "B": [None, 1],
    }
    assert comparison.unique_terms("L").to_numpy().tolist() == [["A", "tea", 4, "wrong"], ["B", "iron", 3, "unjudged"]]


@pytest.mark.parametrize(("sizes", "expected"), [([2, 2, 2], "by more than noise"), ([1, 5, 2], "within noise of B")])
def test_a_lead_within_noise_is_no_win(sizes, expected):
    runs = [(name, n, list("abcde"[:k])) for n, size in enumerate(sizes, 1) for name, k in (("A", 4), ("B", size))]
    verdict = comparison_of(runs, truth={("L", key): True for key in "abcde"}).verdict()
    assert re.match(f"AUC-PR is highest for A, [a-z ]*{expected}", verdict)


def test_the_report_is_self_contained_and_keeps_text_as_text():
    page = html_report(comparison_of([("<b>A", 1, ["<img src=x> [X]", "<script>"])], truth={("L", "<script>"): True}))
    assert not re.search(r"<script|<img src=x|<b>|https?:", page)
    assert "&lt;img src=x&gt; [X]" in page
    charts = [base64.b64decode(data).decode() for data in re.findall('base64,([^"]+)', page)]
    assert [">&lt;b&gt;A<" in chart for chart in charts] == [True] * 4


@pytest.fixture
def animals(tmp_path):
    return create_sample("animals", tmp_path / "animals")


def test_a_run_learns_what_learn_would_and_changes_nothing(forum):
    forum.configure(**Settings.preset("paper").model_dump())
    history = forum.history
    (run,) = forum.compare(measures=["RlogF-PN"], rounds=3).runs
    assert forum.history == history
    forum.learn(3, measure="RlogF-PN")
    learned = [(term.label, term.text, term.round) for term in forum.terms() if term.round]
    assert learned == [(gain.label, gain.text, gain.round) for gain in run.gains if gain.kind == "term"] != []


def test_own_measures_and_features_stand_beside_the_others(animals):
    own = {"Contrary": lambda r: 5 * r.expected_negatives}
    ranks = animals.rankings(own)["Animal"].ranks
    assert ranks["Contrary"].idxmin() != ranks["GuptaManning"].idxmin()
    features = {"Rare": lambda e: 1 / e.frequency}
    animals.compare(measures=["GuptaManning"], own_measures=own, own_features=features, ablate=True, rounds=1)
    reopened = Project(animals.folder)
    systems = reopened.comparison(reopened.comparisons[0]).systems
    assert {"GuptaManning", "Contrary", "only Rare", "minus EDP"} <= set(systems)
    with pytest.raises(InputError, match="finite number"):
        animals.compare(measures=[], own_measures={"Broken": lambda r: r.p * np.nan})


def test_blind_judging_gives_figures_and_leaves_the_lexicon(animals):
    comparison = animals.compare(measures=["GuptaManning", "PNOdd"], rounds=1)
    assert comparison.summary()[["auc_pr", "precision"]].isna().all(axis=None)
    assert ("Animal", "rabbit") in terms_to_judge(comparison)
    animals.judge_term("Animal", "rabbit", True)
    summary = animals.comparison(comparison.name).summary()
    assert summary["precision"].tolist() == [100, 100]
    assert (summary["unjudged"] == summary["terms"] - 1).all()
    assert [term.text for term in animals.terms()] == ["dog", "cat"]
    animals.judge_term("Animal", "rabbit", None)
    assert not animals.comparison(comparison.name).truth


def test_seed_samples_follow_the_random_seed(forum):
    seeds = forum.snapshot().rules
    first, again, other = ([set(sample.terms) for sample in seed_samples(seeds, 3, n)] for n in (1, 1, 2))
    assert first == again != other
    assert first[0] != first[1]
    assert sum(seeds.terms[key].label == "Drug" for key in first[0]) == 6


def test_a_gold_that_judges_nothing_is_refused_and_nothing_is_saved(animals):
    with pytest.raises(InputError, match="Check that its labels are Animal"):
        animals.compare(measures=["PNOdd"], rounds=1, gold=[("Beast", "yak")])
    assert animals.comparisons == []
