"""A curator who answers from the forum sample's gold, and is scored on the fifth that is held out."""

import shutil

import numpy as np
import pytest
from helpers import found_in
from scipy.special import expit

from patternlearn import Decision, Project
from patternlearn.corpus.documents import GoldSpan
from patternlearn.corpus.marks import AnsweredSentence, Marks, Prediction, ShownSpan
from patternlearn.models.calibration import Calibration
from patternlearn.studies.curator import Curator
from patternlearn.studies.standing import standing


def answer_a_step(project, curator, kinds=None):
    items, snapshot = project.queue(kinds=kinds), project.snapshot()
    project.decide(
        [from_gold(snapshot, item) if item.kind == "sentence" else curator.answer(snapshot, item) for item in items]
    )
    return items


def from_gold(snapshot, item):
    position, start, end = item.place
    spans = [span for span in snapshot.gold_documents[position].spans if start <= span.start and span.end <= end]
    return Decision(item.id, "accept", spans=spans)


@pytest.fixture(scope="module")
def sitting(indexed_forum, tmp_path_factory):
    project = Project(shutil.copytree(indexed_forum, tmp_path_factory.mktemp("sitting") / "forum"))
    project.hold_out()
    project.refit()
    before, curator = project.evaluate()[0].f1, Curator(project.snapshot())
    items = [item for _ in range(7) for item in answer_a_step(project, curator)]
    items += [item for _ in range(2) for item in answer_a_step(project, curator, "sentence")]
    return project, before, items


@pytest.fixture
def curated(sitting, tmp_path):
    return Project(shutil.copytree(sitting[0].folder, tmp_path / "copy"))


def test_one_queue_has_all_kinds_and_its_answers_reach_the_spans_unasked(sitting):
    project, before, items = sitting
    assert {item.kind for item in items[:-20]} == {"pattern", "term", "sentence"}
    assert len({item.id for item in items}) == len(items)
    assert not any(term.source == "auto" for term in project.terms())
    assert project.evaluate()[0].f1 > max(before + 3, project.evaluate(rules_only=True)[0].f1)


def test_no_sentence_comes_from_a_held_out_document(sitting):
    project, _, items = sitting
    assert project.snapshot().marks.held_out.isdisjoint(item.place[0] for item in items if item.kind == "sentence")


def test_a_terms_reasons_add_up_to_its_score(sitting, learned):
    guessed = [item for step in learned.steps for item in learned.candidates(step)]
    terms = [item for item in [*sitting[2], *guessed] if item.kind == "term"]
    totals = [expit(sum(part for _, part in item.evidence["reasons"])) for item in terms]
    assert totals == pytest.approx([item.score for item in terms], abs=0.002)


def test_the_estimate_counts_only_random_sentences_as_they_were_shown(sitting):
    project, _, items = sitting
    checks = [item for item in items if item.evidence.get("is_check")]
    right = sum(span[:3] in from_gold(project.snapshot(), item).spans for item in checks for span in item.spans)
    shown, estimate = sum(len(item.spans) for item in checks), project.estimate()
    assert (estimate.sentences, estimate.precision.spans) == (len(checks), shown)
    assert estimate.precision.value == round(100 * right / shown, 1)


def test_a_decision_changes_other_spans_at_once_and_an_undo_restores_them(curated):
    def confidence():
        return {span.label: span.confidence for _, spans in curated.extract(["I take zorbaprazole."]) for span in spans}

    before = confidence()
    curated.decide(Decision(curated.term("Drug", word), "reject") for word in ("omeprazole", "pantoprazole"))
    assert confidence().get("Drug", 0) < before["Drug"]
    curated.undo()
    assert confidence() == before


def test_the_weights_are_the_same_without_the_cache_and_in_an_exported_pipeline(curated, tmp_path):
    import spacy

    text = "Since the zorbaprazole I get vivid dreams and a loss of appetite."
    expected = list(curated.extract([text]))
    curated.export(tmp_path / "pipeline", "spacy")
    entities = spacy.load(tmp_path / "pipeline")(text)._.patternlearn
    assert [each["confidence"] for each in entities] == [span.confidence for span in expected[0][1]] != []
    for file in curated.folder.glob("cache/*/last-*"):
        file.unlink()
    assert list(Project(curated.folder).extract([text])) == expected


def test_the_first_weights_are_learned_again_only_when_due_and_go_with_their_action(curated):
    curated.refit()
    assert not curated.refit()
    curated.add_seeds([("Person", "doctor")])
    assert curated.refit()
    assert curated.undo().summary == "adding the seed “doctor”"
    assert curated.snapshot().load_learned().labels == curated.labels
    assert curated.redo()
    assert not curated.refit()


def test_context_decides_about_a_term_that_sometimes_has_no_label(tmp_path):
    ills = ["flu", "cold", "cough", "rash", "fever", "migraine"]
    texts = [f"{who} caught a {ill} on {day}." for who in ("He", "She") for ill in ills for day in ("Monday", "Friday")]
    texts += [
        f"The {thing} is cold outside." for thing in ("wind", "air", "water", "rain", "snow", "night", "day", "sea")
    ]
    project = Project.create(tmp_path / "p", texts, [("Ill", ill) for ill in ills], pipeline="blank:en")
    project.refit()
    new = "The street is cold outside. She caught a cold on Sunday."
    assert found_in(project, new).count(("cold", "Ill")) == 2
    for position in range(24, 32):
        project.annotate(position, start := texts[position].index("cold"), start + 4, None)
    project.generalise()
    ((_, spans),) = project.extract([new])
    assert [span.start for span in spans if span.term == "cold"] == [new.rindex("cold")]


def test_annotations_teach_only_once_the_user_says_so(forum):
    forum.hold_out()
    forum.refit()
    before, terms = forum.evaluate()[0].f1, forum.terms()
    assert forum.teach() == len(forum.snapshot().training_spans)
    assert (forum.refit(), forum.untaught_documents()) == (True, [])
    assert forum.evaluate()[0].f1 > before + 10
    assert forum.undo().summary.startswith("learning from")
    assert (forum.terms(), forum.evaluate()[0].f1) == (terms, before)


def test_answered_sentences_are_enough_to_induce_from(tmp_path):
    drugs = ["zorbin", "quellex", "vexol", "myrnil", "tovix", "kavor", "muran"]
    texts = [f"We swallowed {drug} today. Then {drug} sat there." for drug in drugs]
    project = Project.create(tmp_path / "p", texts, [("Drug", "zorbin")], settings="paper", pipeline="blank:en")
    while cards := project.queue(kinds="sentence"):
        spans = {card: [(13, card.place[2] - 7, "Drug")] if card.place[1] == 0 else None for card in cards}
        project.decide(Decision(card.id, "accept" if own else "reject", spans=own) for card, own in spans.items())
    project.induce()
    assert found_in(project, "We swallowed felix today.") == [("felix", "Drug")]


def test_calibration_moves_confidence_to_how_often_the_person_agreed():
    random = np.random.default_rng(0)
    chance = random.uniform(0.3, 0.99, 400)
    outcomes = [Prediction(each, False, random.random() < each / 2) for each in chance]
    fitted = Calibration().fitted(outcomes)
    assert fitted.confidence(chance).mean() == pytest.approx(chance.mean() / 2, abs=0.07)
    assert fitted.chance(fitted.confidence(chance)) == pytest.approx(chance)


def marks_of(outcomes):
    """Random sentences, each with its shown spans right or wrong."""
    places, sentences = {}, {}
    for document, rights in enumerate(outcomes):
        shown = [GoldSpan(n, n + 1, "A") for n in range(len(rights))]
        places |= {(document, *span[:2]): "A" for span, right in zip(shown, rights, strict=True) if right}
        shown = tuple(ShownSpan(*span, 0.5, 0.5, False) for span in shown)
        sentences[document, 0, 99] = AnsweredSentence(frozenset("A"), shown, is_check=True)
    return Marks(places, sentences)


def test_the_interval_is_wilsons_and_wider_if_a_sentences_spans_go_together():
    apart = standing(marks_of([[True]] * 32 + [[False]] * 8), ["A"], []).precision
    together = standing(marks_of([[True] * 4] * 8 + [[False] * 4] * 2), ["A"], []).precision
    assert (apart, together) == ((80, 65.2, 89.5, 40), (80, 49, 94.3, 40))


def test_work_has_stopped_paying_only_if_the_figures_are_level_and_little_is_in_doubt():
    level, rising = marks_of([[True, False]] * 20), marks_of([[False] * 3] * 10 + [[True] * 3] * 10)
    cases = [(level, [2, 0.01, 0.01]), (level, [0.01, 2]), (level, []), (rising, [0.01, 0.01])]
    assert [standing(marks, ["A"], promises).has_stopped_paying for marks, promises in cases] == [True, *[False] * 3]


def test_a_wrong_boundary_brings_the_phrase_around_the_word(tmp_path):
    ills = ["nausea", "rash", "cough", "fever", "cramps", "insomnia"]
    frames = ["I had {} on day {}.", "It gave me {} for {} weeks.", "The {} lasted {} hours."]
    texts = [frame.format(ill, n) for ill in [*ills, "loss of libido"] for frame in frames for n in (2, 3, 4)]
    project = Project.create(tmp_path / "p", texts, [("Ill", ill) for ill in ills])
    project.decide([Decision(project.term("Ill", word), "wrong-boundary") for word in ("loss", "libido")])
    assert project.queue(kinds="term")[0].text == "loss of libido"


def test_no_pattern_is_offered_for_what_annotated_text_shows_to_be_wrong(forum):
    forum.teach()
    gold = {(document.id, *span) for document in forum.documents for span in document.spans}
    for item in forum.queue(kinds="pattern"):
        right = [(*match, item.label) in gold for match in forum.matches(item)]
        assert np.mean(right) >= forum.settings.min_pattern_precision, item.text


def test_a_label_that_fills_the_text_is_learned_alone(tmp_path):
    names = """
    salt sugar butter flour milk cream cheese eggs onion garlic pepper carrots celery tomatoes potatoes rice pasta
    beans lentils peas corn spinach kale lettuce cabbage broccoli mushrooms zucchini cucumber radish ginger basil
    thyme oregano parsley cilantro rosemary sage dill mint cinnamon nutmeg cumin paprika turmeric cloves vanilla
    honey syrup vinegar mustard ketchup mayonnaise yogurt bacon ham chicken beef pork lamb turkey salmon tuna shrimp
    crab apples pears peaches plums cherries grapes lemons limes oranges bananas mango pineapple coconut almonds
    walnuts pecans peanuts oats barley quinoa tofu olives capers raisins cocoa chocolate coffee tea wine beer
    """
    foods = names.split()
    frames = ["Add the {} and stir.", "Buy {} at the market.", "Mix in some {} now."]
    texts = [frame.format(food) for food in foods for frame in frames]
    project = Project.create(tmp_path / "p", texts, [("Food", food) for food in foods[2::10]])
    project.learn()
    found = {text for text, _ in found_in(project)}
    assert {"salt", "cheese"} <= found
    assert len(found & set(foods)) > 0.8 * len(foods)
