"""What tests/projects and tests/exports hold was stored by earlier commits. Never make one again: add another.

Version 1 also reported held-out gold, and guesses below `min_confidence`. The expected spans leave those out.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import spacy
from helpers import found_in

from patternlearn import Decision, Project
from patternlearn.language.roles import BUILT_IN_ROLES
from patternlearn.language.stored_keys import current_key
from patternlearn.language.tokenizer import term_key
from patternlearn.project.storage.store import FORMAT_VERSION

HERE = Path(__file__).parent
STORED = sorted(path.parent for path in HERE.glob("projects/*/project.sqlite"))
EXPORTED = sorted(HERE.glob("exports/*"))


def opened(folder, tmp_path):
    return Project(shutil.copytree(folder, tmp_path / "project")), json.loads((folder / "expected.json").read_text())


def without_later_parts(path):
    """A rules file's lines, less its version, and the built-in roles and the setting that came with version 4."""
    sections = [
        part for part in path.read_text().split("\n\n")[1:] if part.split("]")[0].split(": ")[-1] not in BUILT_IN_ROLES
    ]
    return [line for part in sections for line in part.splitlines() if not line.startswith("min_link_confidence")]


def stored_version(project):
    with closing(sqlite3.connect(project.folder / "project.sqlite")) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def assert_is_whole(project, expected):
    assert project.terms_csv().splitlines() == expected["terms"]
    assert project.patterns_csv().splitlines() == expected["patterns"]
    assert [[item.text for item in project.candidates(step)] for step in project.steps] == expected["steps"]
    assert [[d.text[s.start : s.end] for s in spans] for d, spans in project.extract()] == expected["spans"]
    assert [project.comparison(name).summary().to_csv() for name in project.comparisons] == expected.get("compared", [])


@pytest.mark.parametrize("folder", STORED, ids=lambda folder: folder.name)
def test_a_stored_project_opens_whole_and_stays_so_once_it_is_written_to(folder, tmp_path):
    project, expected = opened(folder, tmp_path)
    assert_is_whole(project, expected)
    assert (project.folder / "project.sqlite").read_bytes() == (folder / "project.sqlite").read_bytes()
    project.add_documents(["One more."])
    project.undo()
    assert stored_version(project) == FORMAT_VERSION
    assert_is_whole(Project(project.folder), expected)


def test_version_1_keeps_its_labels_documents_and_gold_and_can_go_on(tmp_path):
    project, expected = opened(HERE / "projects" / "version-1-curated", tmp_path)
    assert (project.labels, [document.id for document in project.documents]) == (expected["labels"], expected["ids"])
    assert [score.gold for score in project.evaluate()] == expected["gold"]
    assert [list(span[:3]) for span in project.spans([55])[0]] == expected["confirmed"]
    assert project.settings.term_threshold == 0.1
    (widened,) = (answer for answer in project.answers() if answer.text == "neti pot")
    (card,) = (item for item in project.candidates(project.steps[1]) if widened.corrected_from.startswith(item.text))
    project.decide([Decision(card.id, "reject")])
    assert "neti pot" not in [term.text for term in project.terms()]
    assert project.learn(1) == 1


@pytest.mark.parametrize("folder", EXPORTED, ids=lambda folder: folder.name)
def test_an_exported_rules_file_opens_whole(folder, tmp_path):
    expected = json.loads((folder / "expected.json").read_text())
    project = Project.create(tmp_path / "p", list(expected["rules"]))
    project.import_rules(folder / "rules.txt")
    assert sorted([term.label, term.text, term.source] for term in project.terms()) == expected["terms"]
    assert {d.text: [[d.text[s.start : s.end], s.label] for s in spans] for d, spans in project.extract()} == expected[
        "rules"
    ]
    project.export(tmp_path / "again.txt", "rules")
    again, stored = (without_later_parts(path) for path in (tmp_path / "again.txt", folder / "rules.txt"))
    assert [line.removesuffix(" reading=0.3").replace("\\", "") for line in again] == [
        line.replace("\\", "") for line in stored
    ]
    # Written in today's format, it still means the same.
    second = Project.create(tmp_path / "q", list(expected["rules"]))
    second.import_rules(tmp_path / "again.txt")
    assert found_in(second) == found_in(project)


@pytest.mark.parametrize("folder", EXPORTED, ids=lambda folder: folder.name)
def test_an_exported_pipeline_loads_with_its_weights(folder):
    expected = json.loads((folder / "expected.json").read_text())["pipeline"]
    docs = spacy.load(folder / "pipeline").pipe(expected)
    assert {doc.text: [[entity.text, entity.label_] for entity in doc.ents] for doc in docs} == expected


def test_a_stored_pattern_keeps_its_reading_until_it_is_accepted_again(tmp_path):
    project, _ = opened(HERE / "projects" / "version-2", tmp_path)
    assert [term.label for term in project.terms() if term.key in ("depression", "tea")] == ["Drug", "Drug"]
    text = "She left Kavor. I take two. Add 2 1/2 cups."
    assert [words for words, _ in found_in(project, text, rules_only=True)] == ["1/2"]
    typed = ["left [X @name]", "i take [X]", "strict: [X @number] cup"]
    project.decide([Decision(project.pattern("Condition", each), "accept") for each in typed])
    assert [words for words, _ in found_in(project, text, rules_only=True)] == ["Kavor", "two", "2 1/2"]


def test_terms_whose_keys_have_changed_keep_their_verdicts_and_their_cards(tmp_path):
    project, _ = opened(HERE / "projects" / "version-1-tokens", tmp_path)
    cards = {item.text: item for item in project.candidates(project.steps[-1])}
    verdicts = project.verdicts(list(cards.values()))
    assert (verdicts[cards["Schweiß"].id], verdicts[cards["Spaß"].id]) == ("accept", "reject")
    project.decide([Decision(cards["Gefäßkrampf"].id, "accept"), Decision(cards["Schweiß"].id, "reject")])
    assert found_in(project, "GEFÄSSKRAMPF, Schweiß und FUSSPILZ") == [("GEFÄSSKRAMPF", "Ill"), ("FUSSPILZ", "Ill")]
    assert current_key("ibuprofen1", "ibuprofen¹") == term_key("ibuprofen¹", "en")
