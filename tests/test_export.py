import csv
import json
import subprocess
import sys

import openpyxl
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from patternlearn import Decision, Document, InputError, Project, read_documents, read_seeds
from patternlearn.export.component import Tokenizer
from patternlearn.export.rules_file import FIRST_LINE, read_rules, write_rules
from patternlearn.readers.files import File
from patternlearn.ui.hosting.samples import create_sample

TERMS = ["=cmd|x", "<img src=x>", "# one", "[terms: X]", "\\E", "NA", "holy basil", "vitamin d", "cocaine", "a=b"]
TEXTS = [
    "💊 I take vitamin D.\r\nAnd holy\r\nbasil, not cocaine-laced tea.",
    " She prescribed albuterol today.  No =cmd|x, <img src=x>, # one, [terms: X], \\E, a=b or NA ",
]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    documents = [
        Document(name, text, None, {"label": "=1", "site": name})
        for name, text in zip(["../a", "007"], TEXTS, strict=True)
    ]
    seeds = read_seeds(
        File("s.csv", ("label,term,My code\n" + "".join(f"My drug,{term},c'1\n" for term in TERMS)).encode())
    )
    project = Project.create(tmp_path_factory.mktemp("export") / "p", documents, seeds, settings="paper")
    project.decide([Decision(project.pattern("My drug", "prescribe [X:noun]"), "accept")])
    project.decide([Decision(project.term("My drug", "tea"), "reject"), Decision(project.term("", "today"), "accept")])
    return project


def places(results):
    return [[tuple(span[:3]) for span in spans] for _, spans in results]


@pytest.mark.parametrize("to", ["jsonl", "conll", "brat", "docbin"])
def test_spans_come_back_through_our_readers(awkward, tmp_path, to):
    awkward.export(out := tmp_path / f"out.{to.replace('docbin', 'spacy')}", to)
    back = sorted(read_documents(out).documents, key=lambda document: -document.text.count("basil"))

    def squeezed(document, spans):
        return [("".join(document.text[span.start : span.end].split()), span.label.replace("_", " ")) for span in spans]

    assert [squeezed(d, d.spans) for d in back] == [squeezed(*result) for result in awkward.extract()]
    assert sum(len(document.spans) for document in back) == len(TERMS) + 1
    if to != "conll":
        assert [document.text for document in back] == TEXTS
    if to in ("jsonl", "docbin"):
        assert [(d.id, d.columns) for d in back] == [(d.id, d.columns) for d in awkward.documents]
    assert [path.name for path in tmp_path.iterdir()] == [out.name]


def test_spans_as_a_table(awkward, tmp_path):
    awkward.export(tmp_path / "s.csv", "csv")
    rows = {row["text"]: row for row in csv.DictReader((tmp_path / "s.csv").open(encoding="utf-8-sig", newline=""))}
    assert rows["vitamin D"]["sentence"].startswith("💊 I take vitamin D.")
    wanted = ["id", "rule", "negated", "My code", "file_label", "site"]
    assert [rows["'=cmd|x"][name] for name in wanted] == ["007", "term: =cmd|x", "True", "c'1", "'=1", "007"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_lexicon_seeds_another_project(awkward, tmp_path, suffix):
    awkward.export(out := tmp_path / f"l.{suffix}", f"lexicon-{suffix}")
    seeds = read_seeds(out)
    assert seeds == [*(("My drug", term) for term in TERMS), ("", "today")]
    assert seeds[0].columns == {"My code": "c'1"}
    if suffix == "xlsx":
        assert {cell.data_type for cell in openpyxl.load_workbook(out).active["B"]} == {"s"}


def test_the_lexicon_has_counts_spellings_and_origins(learned, tmp_path):
    learned.export(tmp_path / "l.csv", "lexicon-csv")
    rows = {row["term"]: row for row in csv.DictReader((tmp_path / "l.csv").open(encoding="utf-8-sig"))}
    spelling = next(row for row in rows.values() if row["spelling_of"])
    main = rows[spelling["spelling_of"]]
    assert spelling["term"] in main["spellings"]
    assert int(main["spans"]) > 0
    assert main["learned_from"]


def test_entity_ruler_patterns_work_in_plain_spacy(awkward, tmp_path):
    assert "leaves out patterns" in awkward.export(tmp_path / "p.jsonl", "entity-ruler")
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler", config={"phrase_matcher_attr": "LOWER"}).from_disk(tmp_path / "p.jsonl")
    assert [(e.text, e.label_) for e in nlp("Try Holy Basil today").ents] == [("Holy Basil", "My drug")]
    assert [term for _, term in read_seeds(tmp_path / "p.jsonl")] == TERMS


@pytest.mark.parametrize("name", ["awkward", "learned", "induced"])
def test_the_rules_file_is_all_that_rules_only_uses(name, request, tmp_path):
    if name == "induced":
        project = create_sample("news", tmp_path / "news")
        project.configure(estimate=False)
        project.induce()
    else:
        project = request.getfixturevalue(name)
    project.export(tmp_path / "rules.txt", "rules")
    other = Project.create(tmp_path / "other", ["Other text."])
    other.import_rules(tmp_path / "rules.txt")
    texts = [document.text for document in project.documents]
    assert list(other.extract(texts)) == list(project.extract(texts, rules_only=True))
    other.export(tmp_path / "again.txt", "rules")
    assert (tmp_path / "again.txt").read_text() == (tmp_path / "rules.txt").read_text()
    assert other.undo()
    assert other.labels == []


def test_a_rules_file_as_a_person_types_it():
    text = f"{FIRST_LINE}\r\n[terms: Drug]\r\n  Holy  basil \r\nzinc   score=0.5 source=auto\r\n"
    text += "[patterns: Drug]\r\ntake [X]"
    rules = read_rules(File("r.txt", text.encode("utf-16"))).rules
    assert [(term.key, term.score) for term in rules.terms.values()] == [("holy basil", 1), ("zinc", 0.5)]
    with pytest.raises(InputError, match=r"r.txt, line 7: In the pattern 'take \['"):
        read_rules(File("r.txt", f"{text}\ntake [".encode()))


PIECES = [
    "[terms: A]",
    "[patterns: A]",
    "[priors]",
    "[labels of priors]",
    "[settings]",
    "[spread: A]",
    "\n",
    "\n",
    "\t",
    "a",
    "[X]",
    "'",
    "=",
]


@given(st.lists(st.sampled_from([*PIECES, "score=", "counts=1,2", "fuzzy", "repeat", "<B>", "\\", "nan"])).map("".join))
def test_any_rules_file_gives_rules_or_our_error(text):
    try:
        written = write_rules(read_rules(File("r.txt", f"{FIRST_LINE}\n{text}".encode())))
    except InputError:
        return
    assert write_rules(read_rules(File("r.txt", written.encode()))) == written


def test_the_pipeline_loads_alone_and_equals_extract(learned, tmp_path):
    learned.export(tmp_path / "pipeline", "spacy")
    texts = [*TEXTS, "", *(document.text for document in learned.documents[:60])]
    script = """
import json, sys, spacy
nlp, texts = spacy.load(sys.argv[1]), json.load(sys.stdin)
docs = [*map(nlp, texts[:10]), *nlp.pipe(texts[10:])]
assert "streamlit" not in sys.modules and [doc.text for doc in docs] == texts
print(json.dumps([[(e.start_char, e.end_char, e.label_) for e in doc.ents] for doc in docs]))
"""
    command = [sys.executable, "-c", script, tmp_path / "pipeline"]
    found = subprocess.run(command, input=json.dumps(texts), text=True, stdout=subprocess.PIPE, check=True).stdout
    assert [list(map(tuple, spans)) for spans in json.loads(found)] == places(learned.extract(texts))
    assert places(learned.extract(texts)) != places(learned.extract(texts, rules_only=True))
    stored = b"".join(path.read_bytes() for path in (tmp_path / "pipeline").rglob("*") if path.is_file())
    assert not any(text[:40].encode() in stored for text in texts[3:])


def test_the_component_joins_another_pipeline(awkward, tmp_path):
    awkward.export(tmp_path / "pipeline", "spacy")
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "WHO", "pattern": "She"}])
    nlp.add_pipe("patternlearn", source=spacy.load(tmp_path / "pipeline"))
    with pytest.warns(UserWarning, match="end inside this tokenizer's tokens"):
        doc = nlp("She prescribed albuterol today. I take vitamin D.")
    assert [entity.text for entity in doc.ents] == ["She", "albuterol"]
    assert [doc.text[span["start"] : span["end"]] for span in doc._.patternlearn_unaligned] == ["vitamin D"]
    assert [span["rule"] for span in doc._.patternlearn] == ["pattern: prescribe [X:noun]", "term: vitamin d"]


@given(st.text(" \n\t\u200b\xa0a.D-💊'"))
def test_the_tokenizer_keeps_the_text(text):
    assert Tokenizer(spacy.vocab.Vocab())(text).text == text


def test_a_project_travels_as_one_file(learned, tmp_path):
    learned.export(tmp_path / "one.patternlearn", "project")
    copy = Project.from_file(tmp_path / "one.patternlearn", tmp_path / "copy")
    assert (copy.history, copy.documents) == (learned.history, learned.documents)
    assert list(copy.extract(TEXTS)) == list(learned.extract(TEXTS))


def test_nothing_is_overwritten_unless_told(awkward, tmp_path):
    (out := tmp_path / "rules.txt").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        awkward.export(out, "rules")
    assert out.read_text() == "mine"
    awkward.export(out, "rules", force=True)
    awkward.export(tmp_path, "brat", force=True)
    assert out.read_text().startswith(FIRST_LINE)
    with pytest.raises(InputError, match="the project itself"):
        awkward.export(awkward.folder / "project.sqlite", "rules", force=True)


def test_a_cancelled_export_leaves_nothing(awkward, tmp_path):
    def cancel(stage, done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        awkward.export(tmp_path / "out", "brat", progress=cancel)
    assert list(tmp_path.iterdir()) == []
