from dataclasses import replace

import numpy as np
import pytest
from helpers import TAGGED, rules_of, snapshot_of
from hypothesis import given, settings
from hypothesis import strategies as st

from patternlearn import Decision, Project, Settings, read_documents, tuning
from patternlearn.corpus.abbreviations import find_definitions
from patternlearn.corpus.annotation import annotate, untagged
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.encoder_files import DEFAULT_ENCODER
from patternlearn.corpus.layers import Layers
from patternlearn.errors import InputError
from patternlearn.learners.default.estimate import term_model
from patternlearn.learners.default.spellings import Spellings
from patternlearn.learners.default.stopping import doubted, guess_threshold
from patternlearn.learners.rounds import propose_terms
from patternlearn.locations import SITE
from patternlearn.models.spreading import echoes
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.parser import parse_pattern

DEFAULT = Settings.preset("default")
POSTS = read_documents(SITE / "sample_data" / "forum" / "posts.jsonl").documents


def tagged(*texts):
    return annotate(texts, "en_core_web_sm")


def spellings_in(texts):
    spellings = Spellings(term_model(snapshot_of(texts, settings=DEFAULT, pipeline=TAGGED)).views)
    keys = spellings.slots.keys
    return lambda term: [keys[number] for number in spellings.of(keys.index(term))]


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("We met Anna Berg in New York", ["Anna Berg", "New York"]),
        ("They had cocaine-induced seizures", ["cocaine", "seizures"]),
        ("We gave them L-dopa for a bad skin rash", ["L-dopa", "bad", "skin rash"]),
        ("They put me on metformin today", ["metformin", "today"]),
        ("She spoke to J. Smith on Monday", ["J. Smith", "Monday"]),
    ],
)
def test_phrases(text, phrases):
    corpus = tagged(text)
    assert corpus.spellings(Layers(corpus)["phrase"]) == phrases


def test_the_whole_phrase_is_proposed():
    remedies = ["holy basil", "apple cider vinegar", "slippery elm bark"]
    frames = ["I started taking {} in May.", "Does {} help?", "We ran out of {} again."]
    texts = [*(frame.format(remedy) for frame in frames for remedy in remedies), "My car is in the shop."]
    items = propose_terms(snapshot_of(texts, rules_of(Drug=remedies[:2]), DEFAULT, TAGGED)).items
    assert items[0].text == "slippery elm bark"


@pytest.mark.parametrize(
    ("term", "other", "grouped"),
    [
        ("prednisone", "prednizone", True),
        ("headache", "headaches", True),
        ("prednisone", "prednisolone", False),
        ("hypotension", "hypertension", False),
        ("quinine", "quinone", False),
        ("hepatotoxicity", "hematotoxicity", False),
        ("chicken salad", "chickens alad", False),
    ],
)
def test_which_spellings_are_grouped(term, other, grouped):
    texts = [f"It was the {word} on day {day}." for day, word in enumerate([term] * 4 + [other])]
    assert spellings_in(texts)(term) == [other] * grouped


def test_abbreviations_that_the_text_defines():
    corpus = untagged(["Many had acute renal failure (ARF) or gout (see below), as in tests (BMI)."], "en")
    short, long = find_definitions(corpus)
    assert (corpus.spellings(short), corpus.spellings(long)) == (["ARF"], ["acute renal failure"])


def test_an_abbreviation_echoes_its_long_form_whatever_the_order_of_the_spans():
    corpus = untagged(["Gout, then acute renal failure (ARF), then pain. ARF again."], "en")
    spans, _ = corpus.locate([(0, 43, 47), (0, 11, 30), (0, 0, 4)])
    rows, found = next(rest for part, *rest in echoes(corpus, spans, np.zeros(3, int)) if part == "abbreviation")
    assert (rows.tolist(), corpus.spellings(found)) == ([1, 1], ["ARF", "ARF"])


def test_a_head_is_the_last_word_of_a_phrase():
    corpus = tagged("They had carpal tunnel syndrome and a syndrome tracker.")
    assert corpus.spellings(Matcher(corpus).match(parse_pattern("[X @phrase&head:syndrome]"))) == [
        "carpal tunnel syndrome"
    ]


def test_a_vector_does_not_depend_on_the_other_texts():
    alone, among = (Embeddings(DEFAULT_ENCODER).of(texts)[0] for texts in (["zinc"], ["zinc", "iron", "Oslo"]))
    assert np.array_equal(alone, among)


def test_another_encoder_is_not_fetched_unasked():
    with pytest.raises(InputError, match="patternlearn fetch someone/model"):
        Embeddings("someone/model").of(["zinc"])


def test_it_learns_with_only_a_tokenizer_and_no_encoder(tmp_path):
    cities = ["Lugo", "Vigo", "Soria", "Teruel"]
    frames = ["Vive en {} hoy", "El alcalde de {} habla", "Llueve en {}", "Viajan a {} ya", "Es de {}"]
    texts = [frame.format(city) for frame in frames for city in cities]
    chosen = DEFAULT.changed(encoder="none")
    project = Project.create(
        tmp_path / "p", texts, [("LOC", "Lugo"), ("LOC", "Vigo")], settings=chosen, pipeline="blank:es"
    )
    project.learn(1, terms_per_round=2)
    assert {term.text for term in project.terms()} == set(cities)


def found(project, text, **options):
    ((_, spans),) = project.extract([text], **options)
    return {text[span.start : span.end]: span for span in spans}


def test_it_finds_far_more_than_the_seeds_and_the_papers_preset(learned, forum):
    seeds_alone = forum.evaluate(POSTS)[0].f1
    forum.configure(**Settings.preset("paper").model_dump())
    forum.learn(10)
    assert learned.evaluate(POSTS)[0].f1 > max(seeds_alone, forum.evaluate(POSTS)[0].f1) + 15


def test_it_labels_terms_that_it_has_never_seen_and_says_why(learned):
    for drug in ("lansoprazole", "cefuroxime"):
        assert not any(drug in post.text.lower() for post in POSTS)
        span = found(learned, f"I take 20 mg of {drug} every morning.")[drug]
        assert span.label == "Drug"
        assert span.rule.startswith(("estimate: ", "pattern: "))
        assert 0.5 < span.confidence < 1


def test_full_confidence_leaves_only_what_a_person_stands_behind(learned):
    learned.configure(min_confidence=1)
    seeds = {f"term: {term.text}" for term in learned.terms() if term.source == "seed"}
    assert {span.rule for _, spans in learned.extract() for span in spans} == seeds


def test_a_rejection_overrules_the_estimate(learned):
    guess = next(term for term in learned.terms() if term.source == "auto" and " " not in term.key)
    text = f"I was prescribed {guess.text} yesterday."
    assert found(learned, text)[guess.text].label == guess.label
    learned.decide([Decision(guess.item.id, "reject")])
    assert [span for span in found(learned, text).values() if span.label == guess.label] == []


def test_spellings_leave_with_their_term(learned):
    spelling = next(term for term in learned.terms() if term.group)
    (main,) = (term for term in learned.terms() if term.key == spelling.group)
    learned.decide([Decision(main.item.id, "reject")])
    assert {main.key, spelling.key}.isdisjoint(term.key for term in learned.terms())


def test_a_guess_is_withdrawn_when_the_evidence_turns(learned):
    snapshot = learned.snapshot()
    terms = dict(snapshot.rules.terms)
    terms["losartan"] = terms["losartan"]._replace(label="Condition")
    assert terms["losartan"].source == "auto"
    mistaken = snapshot.with_rules(replace(snapshot.rules, terms=terms))
    assert "losartan" in [item.content for item in doubted(mistaken, "Condition")]


@settings(max_examples=15)
@given(
    st.lists(
        st.lists(st.sampled_from(["zinc", "the", "Oslo", "took", ".", "7", "-", "💊"]), max_size=5).map(" ".join),
        max_size=3,
    ),
    st.sampled_from(["zinc", "the", "💊"]),
    st.sampled_from(["default", "paper"]),
)
def test_a_tiny_corpus_learns_or_says_why_not(tmp_path_factory, texts, seed, preset):
    chosen = Settings.preset(preset).changed(encoder="none")
    project = Project.create(
        tmp_path_factory.mktemp("tiny"),
        [*texts, seed],
        [("A", seed), ("B", "absent")],
        settings=chosen,
        pipeline="blank:en",
    )
    project.queue()
    project.suggestions()
    assert project.learn() or project.obstacles()
    assert [len(spans) for _, spans in project.extract(["", seed])] == [0, 1]


def test_patterns_chosen_on_a_sample_show_the_whole_corpus(learned, monkeypatch):
    monkeypatch.setattr("patternlearn.learners.counting.tallies.MAX_PATTERN_SLOTS", 1500)
    learned.configure(min_pattern_precision=0)
    items = learned.queue()
    assert {item.kind for item in items} == {"pattern"}
    for item in items:
        assert item.evidence["counts"] == learned.pattern(item.label, item.text).evidence["counts"]


def test_the_score_that_a_guess_needs_rises_with_the_guesses(learned, monkeypatch):
    monkeypatch.setattr(tuning, "FIRST_TERMS", 10)
    snapshot = learned.snapshot()
    guesses = sum(term.is_guess and not term.group for term in learned.terms() if term.label == "Drug")
    assert guess_threshold(snapshot, "Drug") == 0.45
    monkeypatch.setattr(tuning, "GUESSES_AT_FIRST_THRESHOLD", (guesses + 8 * tuning.SURE_TERM_AS_GUESSES) / 4)
    assert guess_threshold(snapshot, "Drug") == pytest.approx(0.65)
