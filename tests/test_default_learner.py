import shutil

import numpy as np
import pytest
from helpers import rules_of
from hypothesis import given, settings
from hypothesis import strategies as st

from patternlearn import Decision, Project, Settings, read_documents
from patternlearn.bootstrap.learner import Learner
from patternlearn.bootstrap.target_rules import target_rules
from patternlearn.corpus.abbreviations import find_definitions
from patternlearn.corpus.annotation import annotate, untagged
from patternlearn.corpus.encoder import DEFAULT_ENCODER, Embeddings
from patternlearn.corpus.layers import Layers
from patternlearn.errors import InputError
from patternlearn.estimation.spreading import echoes
from patternlearn.patterns.labelling import Labeller
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.parser import parse_pattern
from patternlearn.project.shelf import SITE

DEFAULT = Settings.preset("default")
POSTS = read_documents(SITE / "sample_data" / "forum" / "posts.jsonl").documents


def tagged(*texts):
    return annotate(texts, "en_core_web_sm")


def learner_of(corpus):
    return Learner(Matcher(corpus), Labeller(corpus, fuzzy=False), DEFAULT)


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
    corpus = tagged(*(frame.format(remedy) for frame in frames for remedy in remedies), "My car is in the shop.")
    items = learner_of(corpus).propose_terms(rules_of(Drug=remedies[:2]), DEFAULT, attended=True).items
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
    ],
)
def test_which_spellings_are_grouped(term, other, grouped):
    corpus = tagged(*(f"It was the {word} on day {day}." for day, word in enumerate([term] * 4 + [other])))
    discovery = learner_of(corpus).discovery
    keys = discovery.slots.keys
    assert [keys[number] for number in discovery.spellings.of(keys.index(term))] == [other] * grouped


def test_abbreviations_that_the_text_defines():
    corpus = untagged(["Many had acute renal failure (ARF) or gout (see below), as in tests (BMI)."], "en")
    short, long = find_definitions(corpus)
    assert (corpus.spellings(short), corpus.spellings(long)) == (["ARF"], ["acute renal failure"])


def test_an_abbreviation_echoes_its_long_form_whatever_the_order_of_the_spans():
    corpus = untagged(["Gout, then acute renal failure (ARF), then pain. ARF again."], "en")
    spans, _ = corpus.locate([(0, 43, 47), (0, 11, 30), (0, 0, 4)])
    rows, found = next(rest for part, *rest in echoes(corpus, spans, np.zeros(3, int)) if part == "abbreviation")
    assert (rows.tolist(), corpus.spellings(found)) == ([1, 1], ["ARF", "ARF"])


def test_affix_and_head_rules():
    keys = ["neomycin", "vancomycin", "gentamycin", "down syndrome", "tourette syndrome"]
    made = {str(pattern) for pattern in target_rules(keys, [])}
    assert {"[X @phrase&suffix:mycin]", "[X @phrase&head:syndrome]"} <= made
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
    texts = [frame.format(city) for frame in ("Vive en {} hoy", "El alcalde de {} habla") for city in cities]
    chosen = DEFAULT.changed(encoder="none")
    project = Project.create(
        tmp_path / "p", texts, [("LOC", "Lugo"), ("LOC", "Vigo")], settings=chosen, pipeline="blank:es"
    )
    project.learn(1, terms_per_round=2)
    assert {term.text for term in project.terms()} == set(cities)


@pytest.fixture(scope="module")
def learned(indexed_forum, tmp_path_factory):
    project = Project(shutil.copytree(indexed_forum, tmp_path_factory.mktemp("learned") / "forum"))
    project.learn()
    return project


@pytest.fixture
def copy(learned, tmp_path):
    return Project(shutil.copytree(learned.folder, tmp_path / "copy"))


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
        assert span.confidence < 0.9


def test_full_confidence_leaves_only_what_a_person_stands_behind(copy):
    copy.configure(min_confidence=1)
    seeds = {f"term: {term.text}" for term in copy.terms() if term.source == "seed"}
    assert {span.rule for _, spans in copy.extract() for span in spans} == seeds


def test_a_rejection_overrules_the_estimate(copy):
    guess = next(term for term in copy.terms() if term.source == "auto" and " " not in term.key)
    text = f"I was prescribed {guess.text} yesterday."
    assert found(copy, text)[guess.text].label == guess.label
    copy.decide([Decision(guess.item.id, "reject")])
    assert [span for span in found(copy, text).values() if span.label == guess.label] == []


def test_spellings_leave_with_their_term(copy):
    spelling = next(term for term in copy.terms() if term.group)
    (main,) = (term for term in copy.terms() if term.key == spelling.group)
    copy.decide([Decision(main.item.id, "reject")])
    assert {main.key, spelling.key}.isdisjoint(term.key for term in copy.terms())


def test_a_guess_is_withdrawn_when_the_evidence_turns(learned):
    corpus = tagged(*(post.text for post in POSTS))
    rules = rules_of(Drug=[], Condition=[])
    for term in learned.terms():
        rules.accept_term(term._replace(label="Condition") if term.key == "losartan" else term)
    assert rules.terms["losartan"].source == "auto"
    assert "losartan" in [item.content for item in learner_of(corpus).propose_terms(rules, DEFAULT).withdrawn]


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


def test_patterns_chosen_on_a_sample_show_the_whole_corpus(copy, monkeypatch):
    monkeypatch.setattr("patternlearn.bootstrap.learner.MAX_PATTERN_SLOTS", 1500)
    copy.configure(min_pattern_precision=0)
    items = copy.queue()
    assert {item.kind for item in items} == {"pattern"}
    for item in items:
        assert item.evidence["counts"] == copy.pattern(item.label, item.text).evidence["counts"]
