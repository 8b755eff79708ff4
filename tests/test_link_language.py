"""A relation's patterns: how they are written, and what they match."""

import pytest
from helpers import TAGGED, rules_of, snapshot_of
from hypothesis import given
from hypothesis import strategies as st

from patternlearn import InputError
from patternlearn.extraction.link_text import link_text
from patternlearn.patterns.items import link_text_of
from patternlearn.patterns.parser import parse_link_pattern, parse_pattern

RULES = rules_of(Drug=["aspirin", "zinc"], Ill=["rash", "fever", "back pain"], Place=["Dallas", "Texas", "USA"])


def links(text, written, pipeline=TAGGED):
    found = link_text(snapshot_of([text], RULES, pipeline=pipeline))
    places = found.linkable.places(found.matcher.match(parse_link_pattern(written)))
    return [link_text_of(text, place.ends) for place in places]


@pytest.mark.parametrize(
    ("written", "text", "expected"),
    [
        ("[X <Drug>] cause [Y <Ill>]", "Aspirin caused a rash.", ["Aspirin → rash"]),
        ("strict: [X <Drug>] cause [Y <Ill>]", "Aspirin caused a rash.", []),
        ("[Y <Ill>] from [X <Drug>]", "A rash from zinc.", ["zinc → rash"]),
        ("[X] cause [Y]", "Zinc is fine. Sun causes fever, fever causes back pain.", ["fever → back pain"]),
        ("[X <Drug>] *{0,20} [Y <Ill>]", "I take zinc. I have a rash.", []),
        ("[X <Drug>] !<Drug>{0,9} [Y <Ill>]", "I took zinc until aspirin gave me a rash.", ["aspirin → rash"]),
        ("take [X <Drug>] for [Y <Ill>] daily", "I take zinc for fever daily, not aspirin for rash.", ["zinc → fever"]),
        ('[X "zinc"] cause [Y]', "Zinc and aspirin cause fever.", ["Zinc → fever"]),
        ("no [X]", "No rash, severe fever or back pain.", ["rash", "fever", "back pain"]),
        ("no [X]", "No rash, fever is high.", ["rash"]),
        ("no [X]", "No rash or aspirin.", ["rash"]),
        ("[X] be gone", "The rash and the fever are gone.", ["rash", "fever"]),
        ("<*> for [X]", "Zinc for fever, rest for a rash.", ["fever"]),
        ("[X <Place>] , [Y <Place>]", "In Dallas, Texas, USA.", ["Dallas → Texas", "Texas → USA"]),
    ],
)
def test_what_a_pattern_links(written, text, expected):
    assert links(text, written) == expected


@pytest.mark.parametrize("written", ["[X <Drug>] cause [Y <Ill>]", "[X list(<Drug>)] cause [Y list(<Ill>)]"])
def test_a_list_at_either_end_gives_a_link_for_each_of_its_spans(written):
    found = links("Aspirin and zinc cause rash, fever and back pain.", written)
    assert found == [f"{drug} → {ill}" for drug in ("Aspirin", "zinc") for ill in ("rash", "fever", "back pain")]


@pytest.mark.parametrize(
    "written",
    ["[Y <Ill>] *{0,3} due to [X <Drug>]", r"strict: ^ [X] \: [Y:noun] $", "no|not !(but|so){0,4} [X <*>]", "[X] [Y]"],
)
def test_a_pattern_prints_as_it_was_written(written):
    assert str(parse_link_pattern(written)) == written


@pytest.mark.parametrize(
    ("parse", "written", "words"),
    [
        (parse_link_pattern, "no [Y]", "expected \\[X\\] too"),
        (parse_link_pattern, "[X] and [X]", "one \\[X\\] and one \\[Y\\]"),
        (parse_link_pattern, "[X] $ [Y]", "comes first"),
        (parse_pattern, "[X] and [Y]", "has one target"),
    ],
)
def test_targets_that_do_not_fit_are_an_error(parse, written, words):
    with pytest.raises(InputError, match=words):
        parse(written)


@given(
    st.lists(st.sampled_from(["zinc", "rash", "the", "so", "gave"]), min_size=2, max_size=9),
    st.integers(0, 2),
    st.integers(2, 4),
)
def test_a_gap_counts_words_but_not_articles(words, least, most):
    def fits(between):
        while len(between) >= least:
            if sum(word != "the" for word in between[:-1]) + len(between[-1:]) <= most:
                return True
            if between.pop() != "the":
                return False
        return False

    pairs = [(x, y) for x, one in enumerate(words) for y, other in enumerate(words) if (one, other) == ("zinc", "rash")]
    expected = sum(x < y and fits(words[x + 1 : y]) for x, y in pairs)
    assert len(links(" ".join(words), f"[X <Drug>] *{{{least},{most}}} [Y <Ill>]", "blank:en")) == expected
