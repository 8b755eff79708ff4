"""What a person decided holds: against guesses, against renaming, and when they change their mind."""

import pytest
from helpers import CHAIN, CHAIN_SEEDS, CHAIN_SETTINGS, found_in, lexicon

from patternlearn import Decision, Project


def term_cards(project):
    while (items := project.queue())[0].kind != "term":
        project.advance()
    return items


def test_nothing_is_learned_from_three_sentences_and_the_seeds_are_found(tmp_path):
    texts = ["I took lipitor.", "I took zocor.", "I took aspirin."]
    project = Project.create(tmp_path / "p", texts, [("Drug", "lipitor"), ("Drug", "zocor")])
    project.learn()
    assert found_in(project) == list(lexicon(project).items()) == [("lipitor", "Drug"), ("zocor", "Drug")]
    assert "occur in only 2 places" in project.obstacles()[0]


def test_no_seed_vanishes_at_full_confidence(learned):
    seeds_alone = learned.fork(learned.folder.parent / "seeds")
    seeds_alone.undo()
    learned.configure(min_confidence=1)
    assert found_in(learned) == found_in(seeds_alone)


def test_every_fix_puts_its_mistake_right(forum):
    forum.hold_out()
    forum.learn()
    mistakes = forum.assess().mistakes
    assert len(mistakes) > 5
    for mistake in mistakes[::3]:
        forum.decide(forum.fixes(mistake)[0].decisions)
        ((_, spans),) = forum.extract([mistake.document])
        places = [span[:3] for span in spans]
        assert mistake.gold in places if mistake.gold else mistake.found[:3] not in places
        forum.undo()


@pytest.mark.parametrize("rejected", ["headache", "headaches"])
@pytest.mark.parametrize("is_on_a_card", [True, False])
def test_spellings_share_a_rejection(tmp_path, rejected, is_on_a_card):
    ills = ["nausea", "dizziness", "insomnia", "fatigue", "a headache", "headaches"]
    frames = ["It gave me {} at night.", "I suffer from {} too.", "Now I have {} again."]
    texts = [frame.format(ill) for frame in frames for ill in ills]
    project = Project.create(tmp_path / "p", texts, [("Ill", ill) for ill in ills[:4]])
    (card,) = (item for item in term_cards(project) if item.text.startswith("headache"))
    item = card if is_on_a_card else project.term("Ill", rejected)
    project.decide([Decision(item, "reject")])
    project.advance()
    offered = [item.text for item in project.suggestions().items]
    project.learn()
    everywhere = [*offered, *lexicon(project), *(text for text, _ in found_in(project))]
    assert not {"headache", "headaches"} & set(everywhere)
    project.decide([Decision(item, "accept")])
    assert {"headache", "headaches"} <= {text for text, _ in found_in(project)}


def test_the_singular_of_a_seed_is_found_and_not_offered(tmp_path):
    texts = [f"Add {food} to the bowl." for food in ("the eggs", "one egg", "the flour", "the sugar")]
    project = Project.create(tmp_path / "p", texts, [("Food", "eggs"), ("Food", "flour")])
    offered = [item.text for item in project.suggestions().items]
    assert ("sugar" in offered, "egg" in offered, ("egg", "Food") in found_in(project)) == (True, False, True)


@pytest.mark.parametrize("is_one_call", [True, False])
@pytest.mark.parametrize("correction", [{"label": "Drug"}, {"text": "neti pot"}, {"text": "prednisone"}])
def test_the_last_answer_on_a_card_replaces_a_correction(forum, correction, is_one_call):
    card = next(item for item in term_cards(forum) if item.label == "Condition")
    before, answers = forum.terms(), [Decision(card.id, "accept", **correction), Decision(card.id, "reject")]
    for decisions in [answers] if is_one_call else [answers[:1], answers[1:]]:
        forum.decide(decisions)
    for project in (forum, Project(forum.folder)):
        assert (project.terms(), project.verdicts([card])) == (before, {card.id: "reject"})


def test_a_correction_is_no_rejection(forum):
    card = term_cards(forum)[0]
    forum.decide([Decision(card.id, "accept", label="Drug" if card.label == "Condition" else "Condition")])
    assert [(answer.verdict, answer.corrected_from) for answer in forum.answers()] == [
        ("accept", f"{card.text} ({card.label})")
    ]
    assert forum.verdicts([card]) == {card.id: "corrected"}
    assert {figures.acceptance for figures in forum.round_figures()} == {None}


def test_retracting_works_after_a_label_that_a_pattern_names_is_renamed(tmp_path):
    texts = ["alpha causes itching", "alpha causes nausea", "beta causes vertigo"]
    seeds = [("Drug", "alpha"), ("Drug", "beta"), ("Ill", "itching"), ("Ill", "nausea")]
    project = Project.create(tmp_path / "p", texts, seeds, settings=CHAIN_SETTINGS, pipeline="blank:en")
    project.learn()
    (accepted,) = project.patterns()
    project.rename_label("Drug", "Remedy")
    assert (str(accepted.pattern), str(project.patterns()[0].pattern)) == (
        "<Drug> causes [X:noun]",
        "<Remedy> causes [X:noun]",
    )
    assert [known.text for known in project.dependants(project.patterns()[0].item)[0]] == ["vertigo"]
    project.retract(accepted.item.id)
    assert "vertigo" not in lexicon(project)


def test_undoing_a_renaming_keeps_what_was_done_under_the_new_name(learned):
    learned.rename_label("Drug", "Remedy")
    renaming = learned.history[-1].action
    learned.decide([Decision(learned.term("Remedy", "neti pot"), "accept")])
    learned.generalise()
    learned.undo(renaming)
    assert learned.labels == ["Drug", "Condition"]
    assert found_in(learned, "I take 20 mg of cefuroxime and use a neti pot.") == [
        ("cefuroxime", "Drug"),
        ("neti pot", "Drug"),
    ]


def test_weights_follow_a_merge(learned):
    text = "I take 20 mg of cefuroxime for my asthma."
    learned.rename_label("Drug", "Condition")
    assert found_in(learned, text) == [("cefuroxime", "Condition"), ("asthma", "Condition")]


def test_learning_generalises_again_once_induced_weights_are_gone(forum):
    forum.induce()
    forum.delete_label("Condition")
    assert forum.snapshot().load_learned().span_model is None
    forum.learn(3)
    assert forum.snapshot().load_learned().span_model.labels == ["Drug"]


def test_a_seed_that_moves_a_guess_says_so_and_beats_the_weights(learned):
    guess = next(term for term in learned.terms() if term.is_guess and term.label == "Drug")
    assert learned.add_seeds([("Condition", guess.text)]) == [
        f"{guess.text!r} was a term of Drug. It is now a seed of Condition."
    ]
    assert {label for text, label in found_in(learned) if text.lower() == guess.key} == {"Condition"}


def test_the_weights_choose_among_a_terms_labels_where_no_pattern_does(learned):
    learned.decide([Decision(learned.term("Drug", "prednisone"), "reject")])
    learned.add_seeds([("Condition", "prednisone"), ("Drug", "prednisone")])
    text = "The doctor put me on prednisone."
    assert found_in(learned, text, rules_only=True) == [("prednisone", "Condition")]
    assert found_in(learned, text) == [("prednisone", "Drug")]


def test_learning_again_changes_nothing(learned):
    before = learned.terms(), learned.patterns(), list(learned.extract())
    assert learned.learn() == 0
    assert (learned.terms(), learned.patterns(), list(learned.extract())) == before


def test_a_decision_made_during_a_run_holds(tmp_path, monkeypatch):
    from patternlearn.learners import rounds

    project = Project.create(tmp_path / "p", CHAIN, CHAIN_SEEDS, settings=CHAIN_SETTINGS, pipeline="blank:en")

    def decide_meanwhile(*arguments, take_round=rounds.unattended_round):
        taken = take_round(*arguments)
        project.decide([Decision(project.term("Drug", "gamma"), "reject")])
        return taken

    monkeypatch.setattr(rounds, "unattended_round", decide_meanwhile)
    project.learn(1)
    assert ("delta" in lexicon(project), "gamma" in lexicon(project)) == (True, False)


def test_undo_and_redo_say_what_they_do(chain):
    learned = lexicon(chain)
    chain.decide([Decision(chain.term("Drug", "omega"), "reject")])
    assert chain.next_undo().summary == chain.undo().summary == "rejecting “omega” as Drug"
    assert chain.undo().summary == "an unattended run (3 guessed patterns and 4 guessed terms)"
    chain.queue()
    assert chain.next_redo() == chain.redo()
    assert lexicon(chain) == lexicon(Project(chain.folder)) == learned
    chain.add_seeds([("Drug", "sigma")])
    assert chain.redo() is None


def test_undo_in_a_new_fork_does_not_pull_in_the_parents_later_work(chain, tmp_path):
    fork = chain.fork(tmp_path / "fork", next(step for step in chain.steps if step.round == 2))
    while fork.undo():
        assert "omega" not in lexicon(fork)
    assert len(lexicon(fork)) == len(CHAIN_SEEDS)


def test_returning_to_a_round_keeps_seeds_and_labels_and_says_what_goes(chain):
    chain.add_seeds([("Food", "kimchi")])
    chain.rename_label("Ill", "Symptom")
    chain.decide([Decision(chain.term("Drug", "sigma"), "accept")])
    start = next(step for step in chain.steps if step.round == 2)
    assert chain.lost_by_rewind(start) == chain.rewind(start) == "1 guessed pattern, 1 guessed term and 1 decision"
    assert (chain.labels, "kimchi" in lexicon(chain), "sigma" in lexicon(chain)) == (
        ["Drug", "Symptom", "Food"],
        True,
        False,
    )


def test_decisions_on_one_place_are_in_the_history_and_hold_for_rules_alone(chain):
    chain.annotate(2, 9, 14, None)
    chain.annotate(2, 0, 3, "Ill")
    assert [answer[4:8] for answer in chain.answers()[-2:]] == [
        ("reject", "place", "", "gamma"),
        ("accept", "place", "Ill", "she"),
    ]
    assert found_in(chain, rules_only=True)[2] == ("she", "Ill")


def test_the_same_decisions_twice_in_a_row_take_one_undo(chain):
    for _ in range(2):
        chain.decide([Decision(chain.term("Drug", "works"), "accept")])
    chain.undo()
    assert "works" not in lexicon(chain)
