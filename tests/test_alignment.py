from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from Bio.Align import PairwiseAligner
from hypothesis import given
from hypothesis import strategies as st

from patternlearn.arrays import ints
from patternlearn.corpus.annotation import annotate
from patternlearn.corpus.layers import Layers
from patternlearn.learners.alignment.explanation import Excerpt, explain
from patternlearn.learners.alignment.grids import grid_of
from patternlearn.learners.alignment.kernel import Scores, align_pairs
from patternlearn.settings.alignment import AlignmentSettings


def align(x, y, weights, mismatch, gap):
    """Grids are (columns, elements), and an element is (start, end, symbol)."""
    rows = [(n, end, symbol, end - start) for n, (_, parts) in enumerate((x, y)) for start, end, symbol in parts]
    grids = grid_of(ints([x[0], y[0]]), *np.array(rows, int).reshape(-1, 4).T)
    paths = align_pairs(grids, Scores(np.array(weights, float), float(mismatch), float(gap)), ints([0]), ints([1]))
    size = paths.size[0]
    return paths.score[0], list(zip(paths.i[:size].tolist(), paths.j[:size].tolist(), strict=True))[::-1], paths.shared


def single_layer(text):
    return len(text), [(n, n + 1, ord(letter) - ord("A")) for n, letter in enumerate(text)]


@given(*[st.text("ABCD", min_size=1, max_size=25)] * 2, st.integers(1, 5), st.integers(-4, 0), st.integers(-4, 0))
def test_one_layer_scores_as_biopython(x, y, match, mismatch, gap):
    oracle = PairwiseAligner(mode="local", match_score=match, mismatch_score=mismatch, gap_score=gap)
    assert align(single_layer(x), single_layer(y), [match] * 4, mismatch, gap)[0] == oracle.score(x, y)


@st.composite
def grids(draw):
    size = draw(st.integers(1, 4))
    spans = st.tuples(st.integers(0, size - 1), st.integers(1, 3), st.integers(0, 3))
    return size, sorted(
        {(start, min(start + n, size), symbol) for start, n, symbol in draw(st.lists(spans, max_size=8))}
    )


@given(grids(), grids(), st.lists(st.integers(1, 5), min_size=4, max_size=4), st.integers(-2, 0), st.integers(-2, 0))
def test_grids_score_as_a_search_of_every_path(x, y, weights, mismatch, gap):
    def moves(i, j):
        yield from ((a, b, cost) for a, b, cost in [(i + 1, j + 1, mismatch), (i + 1, j, gap), (i, j + 1, gap)])
        yield from ((a[1], b[1], weights[a[2]]) for a in x[1] for b in y[1] if (a[0], b[0], a[2]) == (i, j, b[2]))

    @cache
    def every_total(i, j):
        return {0} | {
            gain + rest for a, b, gain in moves(i, j) if a <= x[0] and b <= y[0] for rest in every_total(a, b)
        }

    score, path, _ = align(x, y, weights, mismatch, gap)
    assert score == max(max(every_total(i, j)) for i in range(x[0]) for j in range(y[0]))
    steps = pairwise(path)
    assert score == sum(max(gain for *to, gain in moves(*cell) if tuple(to) == beyond) for cell, beyond in steps)


def test_the_papers_figure_2():
    score, path, shared = align(single_layer("HABGCD"), single_layer("ABCDE"), [1] * 8, -1, 0)
    matched = ["HABGCD"[i - 1] for (i, _), code in zip(path[::-1], shared, strict=False) if code]
    assert (score, matched[::-1]) == (4, list("ABCD"))


def pattern_of(first, second, **changes):
    excerpt = Excerpt.typed([first, second], "en_core_web_sm")
    return explain(excerpt, AlignmentSettings().changed(**changes))


WORDS_ONLY = ["lemma", "tag", "shape", "edges", "noun_phrase", "name", "surname", "given_name"]


def test_elements_of_different_lengths_align():
    found = pattern_of("[zinc] from New York helps", "[iron] from Oslo helps", without_layers=WORDS_ONLY)
    assert str(found.pattern) == 'strict: [X] "from" @place "helps"'
    assert [(move.i - move.from_i, move.j - move.from_j) for move in found.path] == [(1, 1), (2, 1), (1, 1), (1, 1)]
    assert found.why(5, 4) == "101 + 1 for @place"


@pytest.mark.parametrize(
    ("second", "gap", "pattern"),
    [
        ("we all took some of [iron]", -0.5, '"we" "all" "took" *? "of" [X]'),
        ("we all took some of [iron]", -10, '"of" [X]'),
        ("we all tried of [iron]", -10, '"we" "all" * "of" [X]'),
    ],
)
def test_gaps_and_mismatches(second, gap, pattern):
    assert (
        str(pattern_of("we all took of [zinc]", second, without_layers=WORDS_ONLY, gap_score=gap).pattern)
        == f"strict: {pattern}"
    )


def test_co_occurring_annotations_make_one_element():
    found = pattern_of("to [Oslo] today", "to [Lima] today", without_layers=["noun_phrase", "surname", "given_name"])
    assert str(found.pattern) == 'strict: ^ "to" [X @place&@name] "today" $'


def test_a_rare_annotation_outweighs_a_frequent_one():
    found = pattern_of("so so so so rare [a1]", "so so so so rare [b1]", without_layers=WORDS_ONLY, rarity=True)
    _, rare, frequent, *_ = (found.matrix[m.i, m.j] - found.matrix[m.from_i, m.from_j] for m in found.path)
    assert (rare, frequent) == pytest.approx([np.log10(1 + 12 / 2), np.log10(1 + 12 / 8)])


@pytest.mark.parametrize(
    ("layer", "expected"),
    [
        ("name", ["Anna J. O'Neil", "Acme Inc", "Norway", "March"]),
        ("number", ["6-3", "3", "1996"]),
        ("date", ["3 March 1996"]),
        ("country", ["Norway"]),
        ("job_title", ["engineer"]),
        ("currency", ["dollars"]),
        ("organisation_word", ["Inc"]),
    ],
)
def test_layers(layer, expected):
    corpus = annotate(
        ["The engineer Anna J. O'Neil of Acme Inc got 6-3 and dollars in Norway on 3 March 1996"], "en_core_web_sm"
    )
    assert corpus.spellings(Layers(corpus)[layer]) == expected
