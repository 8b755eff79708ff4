"""Every measure and feature against values worked by hand."""

from dataclasses import fields

import numpy as np
import pytest

from patternlearn.learners.paper.clusters import cluster_weights
from patternlearn.models.features import FEATURES, TermFacts
from patternlearn.models.measures import MEASURES, Counts

NAN = float("nan")


def counts(p, n, u, expected, sqrt_positive=1, sqrt_all=1):
    return Counts(*(np.array([float(value)]) for value in (p, n, u, expected, sqrt_positive, sqrt_all)))


# 4 positives, 1 negative and 3 unlabelled terms whose scores add up to 1.5; ln 4 = 1.386294.
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("GuptaManning", 2.218071),  # 4 / (1 + 1.5) * ln 4
        ("PNOdd", 4),
        ("PUNOdd", 1),
        ("RlogF-PUN", 0.693147),  # 4 / 8 * ln 4
        ("RlogF-PN", 1.109035),  # 4 / 5 * ln 4
        ("Yangarber02", 0.693147),
        ("Lin03", 0.519860),  # 3 / 8 * ln 4
        ("SqrtRatioAll", 0.7),
    ],
)
def test_measure(name, expected):
    assert MEASURES[name].score(counts(4, 1, 3, 1.5, 7, 10)) == pytest.approx([expected], abs=1e-6)


@pytest.mark.parametrize("name", ["Yangarber02", "Lin03"])
def test_an_inaccurate_pattern_is_discarded(name):
    assert MEASURES[name].score(counts(3, 4, 0, 0)) == [0]


@pytest.mark.parametrize("name", MEASURES)
def test_no_negatives_is_finite_and_better_than_one(name):
    (without,), (with_one,) = (MEASURES[name].score(counts(3, n, 0, 0, 3, 3 + n)) for n in (0, 1))
    assert with_one < without < np.inf


def test_the_formula_shows_a_patterns_numbers():
    numbers = {"p": 4, "n": 1, "u": 3, "expected_negatives": 1.5, "sqrt_positive": 7, "sqrt_all": 10}
    assert MEASURES["GuptaManning"].formula(numbers) == r"\frac{4}{\max(0.5,\; 1 + 1.5)} \ln 4"


def facts(**given):
    return TermFacts(**{field.name: np.array(given.get(field.name, [])) for field in fields(TermFacts)})


# The logistic function of ln r is r / (1 + r): ratios 3, 1 and 1/4 give 0.75, 0.5 and 0.2, and min-max then 1, 6/11, 0.
@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("EDP", {"near_positive": [True, False]}, [1, 0]),
        ("EDN", {"near_negative": [True, False]}, [0, 1]),
        ("SemOdd", {"in_positive_terms": [2, 1, 0, 0], "in_negative_terms": [0, 1, 3, 0]}, [1, 6 / 11, 0, 0]),
        ("GN", {"corpus_share": [0.3, 0.1, 0.1, 0.9], "general_share": [0.1, 0.1, 0.4, NAN]}, [1, 6 / 11, 0, 0]),
        ("DistSim", {"cluster_weight": [np.log(3), 0, -np.log(4), NAN]}, [1, 6 / 11, 0, 0]),
        ("PTF", {"pattern_scores": [3, 2, 0.25], "frequency": [1, np.e, 1]}, [1, 6 / 11, 0]),
        ("DN", {"corpus_share": [0.3, 0.1, 0.1], "background_share": [0.1, 0.1, 0.4]}, [1, 6 / 11, 0]),
    ],
)
def test_feature(name, given, expected):
    assert FEATURES[name].score(facts(**given)) == pytest.approx(expected)


def test_a_lone_term_keeps_its_logistic_value():
    assert FEATURES["DistSim"].score(facts(cluster_weight=[np.log(3)])) == pytest.approx([0.75])


def test_cluster_weights_follow_the_share_of_positives():
    good, mixed, bad = cluster_weights(np.array([20.0, 5, 0]), np.array([0.0, 50, 200]))
    assert good > mixed > bad
    assert good > 0 > bad
