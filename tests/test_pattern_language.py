"""What a pattern that a person types and accepts goes on to label."""

import pytest
from helpers import PLAIN, TAGGED, found_in, labelled, pattern, rules_of, snapshot_of

from patternlearn import Decision, InputError, Project
from patternlearn.extraction.spans import extract
from patternlearn.patterns import occurrences
from patternlearn.patterns.draft import decided
from patternlearn.patterns.parser import PatternError, parse_pattern

WITH_COMMON_WORDS = PLAIN.changed(common_words=1000)


def found(text, typed):
    rules = rules_of([("Found", typed)], Found=[], Drug=["aspirin", "zoloft"])
    return [words for words, label in labelled(text, rules, WITH_COMMON_WORDS, TAGGED) if label == "Found"]


@pytest.mark.parametrize(
    ("typed", "text", "expected"),
    [
        ("[X @number mg|mcg]", "Take 20 mg or 50mcg, not 3 kg.", ["20 mg", "50mcg"]),
        ("(put me on|started) [X]", "She put me on Paxil. I started Lyrica. I put on weight.", ["Paxil", "Lyrica"]),
        ("!no pain in [X]", "Pain in legs. No pain in arms. Much pain in feet.", ["legs", "feet"]),
        ("take [X @phrase&!<Drug>&!head:days]", "I take aspirin. I take Paxil. It took days.", ["Paxil"]),
        ("<Drug> *{0,2} caused [X]", "Aspirin has also caused gout. Zoloft, I am sure, caused it.", ["gout"]),
        ("[X :adj{1,2} rash]", "I had an itchy red rash, then a rash.", ["itchy red rash"]),
        (
            "such as [X list(@phrase)]",
            "Ills such as gout, hair loss, and a rash set in.",
            ["gout", "hair loss", "rash"],
        ),
        ("list(<Drug>) and [X] help", "Aspirin, Zoloft and tea help.", ["tea"]),
        (r"[X /[A-Z]\d{2}/]", "Codes E11, e11 and E110.", ["E11"]),
        ("[X suffix:(mycin|cillin)]", "Ampicillin, neomycin or tea.", ["Ampicillin", "neomycin"]),
        ("(^|,) [X] helps", "Tea helps, rest helps and sleep helps.", ["Tea", "rest"]),
        ("met [X list(:NNP+)]", "They met Ann Lee and Bob Ray today.", ["Ann Lee", "Bob Ray"]),
        ("(put me on)|(started on) [X]", "She put me on Paxil. I started on Lyrica.", ["Paxil", "Lyrica"]),
        ("[X !no] for", 'Take "Paxil" for it. Well, for me.', ["Paxil"]),
        ("[X] (<Drug>)", "Sertraline (Zoloft) and plain aspirin.", ["Sertraline"]),
    ],
)
def test_the_language_can_say_it(typed, text, expected):
    assert found(text, typed) == found(text, str(parse_pattern(typed))) == expected


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("put me on [X]", "He put me on Paxil."),
        ("put i on [X]", "He puts me on Paxil."),
        ("I've suffered from [X]", "I’ve suffered from Paxil."),
        ("didn't like [X]", "I didn't like Paxil."),
        ("[X]-induced", "A Paxil-induced rash."),
        ("side effects: [X]", "Side effects: Paxil."),
    ],
)
def test_a_pattern_is_typed_as_it_is_spoken(typed, text):
    assert found(text, typed) == ["Paxil"]


def test_a_persons_pattern_labels_numbers_and_common_words_and_a_guessed_one_does_not():
    text = "I take two. I take it. I take Paxil."
    assert found(text, "take [X]") == ["two", "it", "Paxil"]
    assert found("I take a pill. That I take.", "take [X]") == ["pill"]
    guessed = decided(rules_of(Drug=[]), [pattern("Drug", "take [X]")], "accept", "auto")
    assert labelled(text, guessed, WITH_COMMON_WORDS, TAGGED) == [("Paxil", "Drug")]


def test_a_pattern_that_takes_in_a_term_holds_once_it_has():
    rules = rules_of([("Ill", "[X severe <Ill>]"), ("Drug", "[X] for <Ill>")], Ill=["pain"], Drug=[])
    assert labelled("Paxil for severe pain", rules) == [("Paxil", "Drug"), ("severe pain", "Ill")]


@pytest.mark.parametrize(
    ("typed", "position", "hint"),
    [
        ("take [X:nuon]", 7, "Did you mean noun?"),
        ("take [X:NOUN]", 7, "in lower case, as :noun"),
        ("take [X :NNX]", 8, "Choose from"),
        ("take|(@frase of|a) [X]", 6, "Did you mean phrase?"),
        ("[X] !<Durg>", 5, "Did you mean Drug?"),
    ],
)
def test_an_unknown_name_is_an_error_at_its_place(tmp_path, typed, position, hint):
    project = Project.create(tmp_path / "p", ["I take aspirin."], [("Drug", "aspirin")], settings=PLAIN)
    with pytest.raises(PatternError, match=hint.replace("?", r"\?")) as caught:
        project.pattern("Drug", typed)
    assert caught.value.position == position
    with pytest.raises(InputError, match=f"at character {position + 1}"):
        project.decide([Decision(project.pattern("Drug", "take [X]"), "accept", text=typed)])
    assert not project.patterns()


def test_a_slow_regular_expression_is_stopped(monkeypatch):
    monkeypatch.setattr(occurrences, "REGEX_SECONDS", 0.05)
    with pytest.raises(InputError, match="took more than"):
        snapshot_of(["a" * 60 + "c"]).whole.matcher.match(parse_pattern("[X /(a|aa)+b?/]"))


def test_gaps_do_not_multiply_the_work(monkeypatch):
    matcher = snapshot_of([" ".join(["word"] * 200)]).whole.matcher
    sizes, step = [], occurrences.TokenSet.step
    monkeypatch.setattr(occurrences.TokenSet, "step", lambda *given: sizes.append(len(given[1])) or step(*given))
    assert len(matcher.match(parse_pattern(f"word {'*? ' * 10}[X] {'*? ' * 10}word"))) == 198
    assert max(sizes) <= 200


def amounts(text, layer, pipeline=TAGGED):
    ((_, spans),) = extract(snapshot_of([text], rules_of([("N", f"[X @{layer}]")], N=[]), PLAIN, pipeline))
    return [(text[span.start : span.end], span.value, span.upper, span.unit) for span in spans]


@pytest.mark.parametrize(
    ("number", "value", "upper"),
    [
        ("1/4", 0.25, None),
        ("2 1/2", 2.5, None),
        ("1-1/2", 1.5, None),
        ("1⁄2", 0.5, None),
        ("¾", 0.75, None),
        ("1½", 1.5, None),
        ("1,250", 1250, None),
        ("1,5", 1.5, None),
        (".5", 0.5, None),
        ("-5", -5, None),
        ("2-3", 2, 3),
        ("1/2 to 1", 0.5, 1),
        ("2-3 million", 2e6, 3e6),
        ("two to three hundred", 200, 300),
        ("fifty to two hundred", 50, 200),
        ("10 000", 10_000, None),
        ("three quarters", 0.75, None),
        ("two", 2, None),
        ("twenty-five", 25, None),
        ("one and a half", 1.5, None),
        ("two hundred and ten", 210, None),
        ("120/80", None, None),
        ("6-3", None, None),
        ("12/03/2020", None, None),
    ],
)
def test_a_number_is_one_span_with_its_value_and_unit(number, value, upper):
    assert amounts(f"Add {number} cups now.", "number") == [(number, value, upper, "cups")]
    assert amounts(f"Add {number} cups now.", "amount") == [(f"{number} cups", value, upper, "cups")]


def test_units_may_cling_or_come_first():
    assert amounts("Take 10mg, 8oz or 2 mg/kg at 37 °C for $5, in an 8-ounce can.", "amount") == [
        ("10mg", 10, None, "mg"),
        ("8oz", 8, None, "oz"),
        ("2 mg/kg", 2, None, "mg/kg"),
        ("37 °C", 37, None, "°C"),
        ("$5", 5, None, "$"),
        ("8-ounce", 8, None, "ounce"),
    ]


def test_what_only_looks_like_one_number_is_not():
    found = amounts("IL-2 fell from 40 to 20\n3 cups. The one I like.", "number")
    assert [(text, unit) for text, *_, unit in found] == [("40", ""), ("20", ""), ("3", "cups")]
    assert [value for _, value, *_ in amounts("In 2019 1/2 of us took 5mg-10mg.", "number")] == [2019, 0.5, 5, 10]
    assert amounts("1,250 kg und 1.250 kg", "number", "blank:de") == [
        ("1,250", 1.25, None, "kg"),
        ("1.250", 1250, None, "kg"),
    ]


def test_a_term_is_not_found_inside_a_number(tmp_path):
    project = Project.create(tmp_path / "p", ["1/4 teaspoon, 1 1/2 cups, 1 egg"], [("Quantity", "1")], settings=PLAIN)
    assert found_in(project) == [("1", "Quantity")]
