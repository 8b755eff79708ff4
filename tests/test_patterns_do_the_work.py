"""Under the default preset: what is proposed, what a decision on a pattern changes, and what the weights give back."""

import re

import pytest
from helpers import PLAIN, found_in

from patternlearn import Decision, Project, Settings
from patternlearn.api.learning import propose_terms
from patternlearn.patterns.parser import parse_pattern

NO_ENCODER = Settings.preset("default").changed(encoder="none")


def accept(project, label, text):
    project.decide([Decision(item := project.pattern(label, text), "accept")])
    return item


def spans_of(project, **options):
    return {(document.id, *span[:3]) for document, spans in project.extract(**options) for span in spans}


def term_cards(project):
    return {item.text: item for item in propose_terms(project.snapshot().with_settings(terms_per_round=400)).items}


def test_the_sample_opens_on_five_patterns_a_label_that_are_mostly_right(forum):
    gold = {(document.id, *span) for document in forum.documents for span in document.spans}
    cards = forum.queue()
    assert [(item.kind, item.label) for item in cards] == [("pattern", "Drug")] * 5 + [("pattern", "Condition")] * 5
    for item in cards:
        matches = forum.matches(item)
        assert sum((*match, item.label) in gold for match in matches) >= 0.7 * len(matches), item.text
    assert {"put me on ___", "relief from ___"} <= {item.evidence["wording"] for item in cards}
    assert all(ranking.candidates >= 30 for ranking in forum.rankings().values())


def test_a_card_says_exactly_what_accepting_adds(forum):
    for item in forum.queue():
        before, item = spans_of(forum), forum.pattern(item.label, item.text)
        forum.decide([Decision(item, "accept")])
        texts = {document.id: document.text for document in forum.documents}
        new = [texts[name][start:end].lower() for name, start, end, _ in spans_of(forum) - before]
        assert item.evidence["adds"] == {"spans": len(new), "terms": len(set(new))}, item.text
        forum.undo()


def test_a_family_of_near_duplicates_is_offered_once_and_a_rejected_one_stays_away(forum):
    first = {item: set(forum.matches(item)) for item in forum.queue()}
    forum.decide(Decision(item.id, "reject") for item in first)
    later = {item: set(forum.matches(item)) for item in forum.queue(kinds="pattern")}
    assert later
    for item, matches in (first | later).items():
        rivals = (others for other, others in first.items() if other != item and other.label == item.label)
        assert all(len(matches & others) < 0.8 * len(matches) for others in rivals), item.text


def test_an_accepted_pattern_is_evidence_for_its_terms_and_a_rejected_one_is_not(forum):
    before = term_cards(forum)
    item = accept(forum, "Drug", "switched me to [X @phrase]")
    after = term_cards(forum)["Trelegy"]
    assert after.score > (before["Trelegy"].score if "Trelegy" in before else 0)
    assert [text for text, _ in after.evidence["patterns"]] == [item.text]
    assert after.evidence["features"][after.evidence["feature_names"].index("Patterns")] == 1
    forum.decide([Decision(item, "reject")])
    assert {text: card.score for text, card in term_cards(forum).items()} == {t: c.score for t, c in before.items()}


def test_the_terms_of_accepted_patterns_come_up_next(forum):
    forum.decide(Decision(item.id, "accept") for item in forum.queue())
    assert sum(bool(item.evidence["patterns"]) for item in forum.queue()) >= 3


def test_retracting_a_pattern_withdraws_the_guesses_that_it_found(forum):
    forum.configure(min_pattern_precision=1, estimate=False)
    item = accept(forum, "Drug", "prescribed [X @phrase]")
    forum.learn(3)
    cards = [card for step in forum.steps for card in forum.candidates(step)]
    found = {card.key for card in cards if card.evidence["patterns"]}
    assert found
    assert {forum.provenance(card)[0].supports[0].item.text for card in cards if card.key in found} == {item.text}
    forum.retract(item)
    assert {term.key for term in forum.terms() if term.is_guess and not term.group} == {c.key for c in cards} - found


def test_the_measure_changes_what_is_learned_and_compare_runs_the_projects_own_settings(forum):
    comparison = forum.compare(measures=["Calibrated", "PNOdd"], rounds=4)
    assert "the default learner" in comparison.method
    one, other = ({(gain.text, gain.score) for gain in run.gains if gain.kind == "term"} for run in comparison.runs)
    assert one != other
    assert "the paper's loop" in forum.compare(measures=["PNOdd"], rounds=1, preset="paper").method


def test_the_weights_come_back_as_patterns_that_find_more_in_new_text(forum):
    forum.configure(min_pattern_precision=1)
    forum.hold_out()
    forum.learn()
    offered = [known for known in forum.patterns() if known.is_from_weights]
    assert offered
    assert forum.steps[-1].kind == "weights"
    assert all(len(item.evidence["alike"]) == 2 for item in forum.candidates(forum.steps[-1]))
    with_them = forum.evaluate(rules_only=True)[0].recall
    forum.decide(Decision(known.item, "reject") for known in offered)
    assert forum.evaluate(rules_only=True)[0].recall < with_them
    forum.generalise()
    assert not {known.pattern for known in forum.patterns()} & {known.pattern for known in offered}


def test_exporting_rules_says_how_many_spans_differ(learned, forum, tmp_path):
    full, by_rules = spans_of(learned), spans_of(learned, rules_only=True)
    note = learned.export(tmp_path / "rules.txt", "rules")
    expected = [360, len(full ^ by_rules), len(full - by_rules), len(full), len(by_rules - full)]
    assert [int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*\d|\d", note)] == expected
    assert "0 spans differ" in forum.export(tmp_path / "seeds.txt", "rules")


DOSES = [
    *(
        f"I take {dose} every morning with {number} glasses of water."
        for number, dose in enumerate(["20 mg", "10mg"], 2)
    ),
    "She went from 20 mg to 2 1/2 mg, and then to 1,250 mg.",
    "Is 75mg too much? I weigh 70 kg. How many mg is that?",
]


@pytest.mark.parametrize("second", ["10 mg", "400 mg"])
def test_seeds_with_a_unit_teach_the_form_and_not_the_words(tmp_path, second):
    project = Project.create(tmp_path / "p", DOSES, [("Dose", "20 mg"), ("Dose", second)], settings=NO_ENCODER)
    assert project.queue()[0].text == "[X @number mg]"
    project.learn()
    assert [term.text for term in project.terms()] == ["20 mg", second]
    ((_, spans),) = project.extract(["Take ¾ mg, 35mg or 3 kg. No mg at all."])
    assert [(span.value, span.unit) for span in spans] == [(0.75, "mg"), (35, "mg")]


@pytest.mark.parametrize(
    ("seeds", "expected"),
    [(["2", "3"], ["1/4", "1996", "two"]), (["1989", "2004"], ["1996"]), (["7 Eleven", "3 Amigos"], [])],
)
def test_numbers_teach_numbers_and_years_teach_years(tmp_path, seeds, expected):
    texts = [
        "We had 2 cups and 3 eggs in 1989.",
        "By 2004 it was 1 1/2 cups, at 7 Eleven or 3 Amigos, and in 2010 too.",
    ]
    project = Project.create(tmp_path / "p", texts, [("N", seed) for seed in seeds], settings=NO_ENCODER)
    project.learn()
    assert [text for text, _ in found_in(project, "Add 1/4 teaspoon, as in 1996, or two.")] == expected


def test_patterns_that_turn_out_wrong_or_add_nothing_are_offered_for_retirement(tmp_path):
    texts = [f"she took {word} today" for word in ("alpha", "beta", "time", "care", "notes", "gamma")]
    project = Project.create(tmp_path / "p", texts, [("Drug", "alpha")], settings=PLAIN, pipeline="blank:en")
    broad = accept(project, "Drug", "took [X]")
    assert project.retirements() == []
    narrow, idle = accept(project, "Drug", "took [X suffix:a] today"), accept(project, "Drug", "swallowed [X]")
    assert dict(project.retirements()).keys() == {narrow, idle}
    project.keep(idle)
    project.rename_label("Drug", "Remedy")
    project.decide(Decision(project.term("Remedy", word), "reject") for word in ("time", "care", "notes"))
    ((item, reason),) = project.retirements()
    assert (parse_pattern(item.text), reason) == (
        parse_pattern(broad.text),
        "Of the 4 decided terms that it matches, 3 are not Remedy.",
    )
    project.decide([Decision(item.id, "reject")])
    assert project.retirements() == []


def test_a_term_that_stands_only_inside_numbers_is_not_proposed_again(tmp_path):
    texts = ["Buy 3 dozen eggs.", "Buy 2 cups flour.", "Buy 4 cans beans."]
    project = Project.create(tmp_path / "p", texts, [("Unit", "cups"), ("Unit", "dozen")], settings=NO_ENCODER)
    project.configure(term_threshold=0)
    assert "cans" in term_cards(project)
    assert "dozen" not in term_cards(project)
