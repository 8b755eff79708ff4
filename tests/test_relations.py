"""Relations in a project: starting one, curating it, and what becomes of it."""

import json
import random
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import spacy
from scipy.special import expit

from patternlearn import Decision, Document, InputError, LinkSeed, Project, Settings
from patternlearn.corpus.documents import GoldLink
from patternlearn.extraction.link_weights import pool_of
from patternlearn.learners.relations.aligning import aligned_candidates
from patternlearn.locations import SITE
from patternlearn.patterns.items import link_text_of
from patternlearn.patterns.link_seeds import read_link_seeds

DRUGS, ILLS = ["aspirin", "zinc", "codeine", "statin", "insulin"], ["rash", "fever", "nausea", "cough", "gout"]
SEEDS = [*(("Drug", drug) for drug in DRUGS), *(("Ill", ill) for ill in ILLS)]
WORDINGS = {
    "{d} gave me {i}": "Causes",
    "I got {i} from {d}": "Causes",
    "I take {d} for {i}": "Treats",
    "{d} cured my {i}": "Treats",
}
SETTINGS = Settings.preset("default").changed(encoder="none")


def annotated(size, seed):
    draw = random.Random(seed).choice
    for number in range(size):
        wording, drug, ill = draw(list(WORDINGS)), draw(DRUGS), draw(ILLS)
        text = f"In week {number} {wording.format(d=drug, i=ill)}."
        ends = tuple((text.index(word), text.index(word) + len(word)) for word in (drug, ill))
        spans = ((*ends[0], "Drug"), (*ends[1], "Ill"))
        yield Document(f"d{number}", text, spans, links=(GoldLink(WORDINGS[wording], ends),))


GOLD, NEW = list(annotated(120, 0)), list(annotated(30, 1))
PLAIN = [Document(document.id, document.text) for document in GOLD]


def examples(relation, size=3):
    return [LinkSeed(relation, d.id, d.links[0].ends) for d in GOLD if d.links[0].relation == relation][:size]


def answer(project, item):
    matches = project.matches(item)
    right = [GoldLink(item.label, match.ends) in GOLD[int(match.doc[1:])].links for match in matches]
    return Decision(item.id, "accept" if all(right) else "reject")


def curate(project, steps, **options):
    for _ in range(steps):
        project.decide([answer(project, item) for item in project.queue(**options)])


def links_in(project, documents=None, **options):
    found = project.extract_links(documents, **options)
    return [(link.relation, link_text_of(d.text, link.ends)) for d, _, links in found for link in links]


def true_links(relation, documents=NEW):
    return [(relation, link_text_of(d.text, d.links[0].ends)) for d in documents if d.links[0].relation == relation]


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "p", PLAIN, SEEDS, settings=SETTINGS, pipeline="blank:en")


@pytest.fixture
def causes(project):
    project.relate(examples("Causes"))
    curate(project, 3, relation="Causes")
    return project


def test_examples_alone_claim_no_other_link(project):
    project.relate([*examples("Causes"), LinkSeed("Causes", terms=["zinc", "gout"])])
    assert links_in(project) == true_links("Causes", GOLD)[:3]
    assert links_in(project, NEW) == []


def test_answers_reach_new_text_at_once_and_learn_gives_them_back_as_patterns(causes):
    assert {step.kind for step in causes.steps} == {"link", "link-pattern"}
    assert links_in(causes, NEW) == true_links("Causes")
    causes.learn()
    assert links_in(causes, NEW, rules_only=True) == true_links("Causes")


def test_a_pair_of_terms_brings_its_sentences_first(project):
    project.relate([LinkSeed("Causes", terms=["zinc", "gout"])])
    assert project.queue(kinds="link")[0].text == "zinc → gout"


def test_a_patterns_card_counts_links_and_says_what_it_adds(project):
    project.relate(examples("Causes"))
    every = [n for n, document in enumerate(GOLD) if "gave me" in document.text]
    project.decide([Decision(project.link("Causes", every[-1], GOLD[every[-1]].links[0].ends), "reject")])
    card = project.link_pattern("Causes", "[X] gave me [Y]")
    given = sum("gave me" in GOLD[int(seed.doc[1:])].text for seed in examples("Causes"))
    undecided = len(every) - given - 1
    assert [card.evidence["counts"][name] for name in "pnu"] == [given, 1, undecided]
    assert card.evidence["adds"] == {"links": undecided}
    project.decide([Decision(card, "accept")])
    assert len(links_in(project)) == 3 + undecided


def test_a_links_reasons_add_up_to_its_score(causes):
    for card in causes.queue(kinds="link"):
        assert expit(sum(part for _, part in card.evidence["reasons"])) == pytest.approx(card.score, abs=0.005)


def test_an_answer_on_a_link_overrules_a_pattern_and_an_undo_restores_it(project):
    project.relate([LinkSeed("Causes", pattern="[X <Drug>] gave me [Y <Ill>]")])
    before = links_in(project)
    position = next(n for n, document in enumerate(GOLD) if "gave me" in document.text)
    project.decide([Decision(project.link("Causes", position, GOLD[position].links[0].ends), "reject")])
    assert links_in(project) == before[1:]
    assert project.undo().summary.startswith("rejecting")
    assert links_in(project) == before
    assert project.undo().summary == "adding examples of Causes"
    assert [relation.name for relation in project.relations if not relation.is_built_in] == []


def test_relations_that_exclude_each_other_share_no_link(project):
    project.relate([LinkSeed("Causes", pattern="[X <Drug>] *{0,3} [Y <Ill>]"), *examples("Treats", 1)])
    treated = true_links("Treats", GOLD)[0]
    position = int(examples("Treats")[0].doc[1:])
    assert {link.relation for link in project.links([position])[0].links} == {"Causes", "Treats"}
    project.exclude("Causes", "Treats")
    assert [link.relation for link in project.links([position])[0].links] == [treated[0]]
    assert project.link_pattern("Causes", "[X] *{0,3} [Y]").evidence["counts"]["n"] == 1


def test_a_link_can_be_accepted_under_another_relation_and_the_last_answer_holds(project):
    project.relate([*examples("Causes", 1), *examples("Treats", 1)])
    card = project.queue(relation="Causes")[0]

    def relations_there():
        return [link.relation for link in project.links([card.link.document])[0].links if link.ends == card.link.ends]

    project.decide([Decision(card.id, "accept", label="treats")])
    assert (relations_there(), project.verdicts([card])) == (["Treats"], {card.id: "corrected"})
    project.decide([Decision(card.id, "accept")])
    assert relations_there() == ["Causes"]


def test_decisions_outlive_the_names_of_labels_and_of_relations(causes):
    card, expected = causes.queue(kinds="link")[0], true_links("Causes")
    causes.rename_relation("Causes", "Brings on")
    renaming = causes.next_undo().id
    causes.rename_label("Ill", "Complaint")
    causes.decide([answer(causes, card)])
    assert links_in(causes, NEW) == [("Brings on", words) for _, words in expected]
    assert causes.answers()[-1].label == "Brings on"
    causes.undo(renaming)
    assert (links_in(Project(causes.folder), NEW), causes.answers()[-1].label) == (expected, "Causes")
    causes.delete_label("Complaint")
    assert links_in(causes, NEW) == []
    assert all(relation.is_built_in for relation in causes.relations)


def test_a_relation_that_takes_a_deleted_ones_name_starts_afresh(causes):
    card = causes.queue(kinds="link")[0]
    causes.delete_relation("Causes")
    causes.relate(examples("Causes", 1))
    assert len(links_in(causes)) == 1
    with pytest.raises(InputError, match="deleted"):
        causes.decide([Decision(card, "accept")])


def test_retracting_the_examples_behind_a_guess_withdraws_it(project):
    project.relate([seed for seed in examples("Causes", 20) if "gave me" in GOLD[int(seed.doc[1:])].text][:5])
    project.learn()
    relation = project.relations[-1]
    (guess,), (*others, last) = relation.patterns.values(), relation.answers.values()
    assert project.provenance(guess.item)[0].supports == others[:3]
    assert links_in(project, ["Zinc gave me gout.", "Zinc cured my gout."]) == [("Causes", "Zinc → gout")]
    for example in others:
        project.retract(example.item)
    assert project.dependants(last.item)[0] == [guess]
    project.retract(last.item)
    assert links_in(project) == []


def test_held_out_documents_give_no_cards_and_teach_nothing(tmp_path):
    project = Project.create(tmp_path / "p", GOLD, settings=SETTINGS, pipeline="blank:en")
    project.hold_out()
    project.induce()
    held_out = project.snapshot().marks.held_out
    assert all(held_out.isdisjoint(relation.taught) for relation in project.relations)
    card = project.link_pattern("Causes", "[X] gave me [Y]")
    assert card.evidence["counts"]["p"] == sum("gave me" in d.text for n, d in enumerate(GOLD) if n not in held_out)
    assert held_out.isdisjoint(example.document for example in project.link_sentences(card, 200))


def test_induce_learns_from_gold_links_and_no_round_reads_them_unasked(tmp_path):
    project = Project.create(tmp_path / "p", GOLD, settings=SETTINGS, pipeline="blank:en")
    project.relate(examples("Causes"))
    assert {item.kind for item in project.queue()} == {"link"}
    assert project.link_pattern("Causes", "[X] *{0,9} [Y]").evidence["counts"]["n"] == 0
    project.induce()
    for options in ({}, {"rules_only": True}):
        found = links_in(project, NEW, given_spans=True, **options)
        assert sorted(found) == sorted(true_links("Causes") + true_links("Treats"))
    project.undo()
    assert links_in(project, NEW, given_spans=True) == []


def test_aligning_two_links_gives_what_stands_between_their_ends(tmp_path):
    texts = ["Then zinc really gave me gout.", "So aspirin gave me rash."]
    project = Project.create(tmp_path / "p", texts, SEEDS, settings=SETTINGS, pipeline="blank:en")
    project.relate([LinkSeed("Causes", 1, [(5, 9), (25, 29)]), LinkSeed("Causes", 2, [(3, 10), (19, 23)])])
    snapshot = project.snapshot()
    found = aligned_candidates(snapshot, pool_of(snapshot, snapshot.rules.relation("Causes")))
    assert '[X <Drug>] *? "gave" "me" [Y <Ill>]' in [str(candidate.pattern) for candidate in found]


def test_a_built_in_role_is_curated_like_any_other(tmp_path):
    texts = ["No rash.", "Nil fever.", "I have gout."]
    project = Project.create(tmp_path / "p", texts, SEEDS, settings=SETTINGS, pipeline="blank:en")

    def negated():
        return [d.text[span.start : span.end] for d, spans in project.extract() for span in spans if span.negated]

    assert negated() == ["rash"]
    assert {item.text for item in project.queue(relation="negated")} == {"rash", "fever", "gout"}
    project.decide([Decision(project.link_pattern("negated", "nil [X]"), "accept")])
    project.decide([Decision(project.link("negated", 0, [(3, 7)]), "reject")])
    assert negated() == ["fever"]


def test_the_exports_find_the_same_links(causes, tmp_path):
    causes.relate([LinkSeed("Treats", pattern="[X <Drug>] cured my [Y <Ill>]")])
    causes.exclude("Causes", "Treats")
    causes.retract(next(known.item for known in causes.relations[0].patterns.values() if "zero" in str(known.pattern)))
    causes.learn()
    texts = [document.text for document in NEW] + ["Zero rash.", "Denies rash."]
    causes.export(tmp_path / "pipeline", "spacy")
    expected = [[link._asdict() for link in found.links] for found in causes.extract_links(texts)]
    assert [doc._.patternlearn_links for doc in spacy.load(tmp_path / "pipeline").pipe(texts)] == expected
    assert ["negated" in [link["relation"] for link in links] for links in expected[-2:]] == [False, True]
    causes.export(tmp_path / "rules.txt", "rules")
    other = Project.create(tmp_path / "other", texts, pipeline="blank:en", settings=SETTINGS)
    other.import_rules(tmp_path / "rules.txt")
    assert links_in(other, texts) == links_in(causes, texts, rules_only=True)
    other.export(tmp_path / "again.txt", "rules")
    assert (tmp_path / "again.txt").read_text() == (tmp_path / "rules.txt").read_text()


def test_the_same_answers_give_the_same_links_whatever_was_cached(causes, tmp_path):
    copy = shutil.copytree(causes.folder, tmp_path / "copy", ignore=shutil.ignore_patterns("cache"))
    assert list(Project(copy).extract_links()) == list(causes.extract_links())


@pytest.mark.parametrize(
    ("seed", "words"),
    [
        (LinkSeed("Causes", "d0", [(0, 2), (3, 7)]), "“In” at 0 to 2 is no span"),
        (LinkSeed("Causes", "d0", [(0, 999)]), "inside its document"),
        (LinkSeed("Causes", "nowhere", [(0, 2)]), "No document has the id"),
        (LinkSeed("Causes", terms=["zinc", "weeks"]), "'weeks' has no label"),
        (LinkSeed("Causes", terms=["zinc"]), "has two ends"),
        (LinkSeed("Negated", terms=["zinc", "gout"]), "is a role"),
        (LinkSeed("Causes", pattern="[X <Drugs>] for [Y]"), "Did you mean Drug"),
        (LinkSeed(" ", terms=["zinc"]), "1 to 100 characters"),
    ],
)
def test_a_bad_example_is_refused_with_the_others(project, seed, words):
    revision = project.revision
    with pytest.raises(InputError, match=words):
        project.relate([*examples("Causes"), seed])
    assert project.revision == revision


def test_an_example_across_sentences_is_left_out_with_a_note(tmp_path):
    project = Project.create(
        tmp_path / "p", ["I took zinc. Then gout.", "Zinc gave me gout."], SEEDS, settings=SETTINGS
    )
    across, within = LinkSeed("Causes", 1, [(7, 11), (18, 22)]), LinkSeed("Causes", 2, [(0, 4), (13, 17)])
    with pytest.raises(InputError, match="within a sentence"):
        project.relate([across])
    assert project.relate([across, within]) == ["Left out. A link stays within a sentence, and “zinc → gout” does not."]


def test_a_relation_is_curated_on_the_command_line(tmp_path):
    def run(command, *arguments):
        call = [sys.executable, "-m", "patternlearn", command, tmp_path / "p", *arguments]
        return list(map(json.loads, subprocess.run(call, capture_output=True, check=True).stdout.splitlines()))

    def written(records):
        (tmp_path / "file.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        return tmp_path / "file.jsonl"

    project = Project.create(
        tmp_path / "p", [replace(d, links=None) for d in GOLD], settings=SETTINGS, pipeline="blank:en"
    )
    run("relate", written({"relation": "Causes", "doc": seed.doc, "ends": seed.ends} for seed in examples("Causes")))
    cards = run("queue")
    assert cards[0]["kind"] == "link"
    assert cards[0]["ends"] == list(map(list, GOLD[int(cards[0]["doc"][1:])].links[0].ends))
    project.decide([answer(project, project.item(card["id"])) for card in cards])
    curate(project, 1, kinds="link")
    card = run("queue", "--kind", "pattern")[0]
    assert (card["kind"], card["label"]) == ("pattern", "Causes")
    assert set(run("matches", card["id"])[0]) == {"doc", "ends"}
    given = {"text": "Kavor gave me spots.", "spans": [[0, 5, "Drug"], [14, 19, "Ill"]]}
    (link,) = run("extract", written([given]), "--given-spans")[0]["links"]
    assert (link["relation"], link["ends"]) == ("Causes", [[0, 5], [14, 19]])


def test_the_samples_relation_has_a_round_of_cards_from_the_start(forum):
    forum.relate(read_link_seeds(SITE / "sample_data" / "forum" / "relations.jsonl"))
    cards = forum.queue(relation="Causes")
    assert (len(cards), cards[0].text) == (20, "methotrexate → nausea")
    for card in cards:
        assert set(card.link.ends) <= {span[:2] for span in forum.spans([card.link.document])[0]}
