import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

from patternlearn import Settings, cli

DOCS = Path(__file__).parent.parent / "docs"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command in an empty folder, and return its exit code or message, its output and its notes."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["patternlearn", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        return stopped.value.code, *capsys.readouterr()

    return call


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_sentences_are_answered_and_measured(run):
    Path("in.jsonl").write_text(
        "".join(json.dumps({"id": f"d{n}", "text": f"💊 Take zorbin {n}0mg."}) + "\n" for n in range(30))
    )
    Path("seeds.csv").write_text("label,term\nDrug,zorbin\n")
    run("init", "p", "in.jsonl", "--seeds", "seeds.csv", "--preset", "paper", "--pipeline", "blank:en")
    assert "no kind of card" in run("queue", "p", "--kind", "phrase")[0]
    assert "too few random sentences" in run("estimate", "p")[2]
    spans = [{"start": 7, "end": 13, "label": "Drug"}, {"start": 2, "end": 6, "label": "Drug"}]
    for _ in range(2):
        cards = records(run("queue", "p", "--kind", "sentence")[1])
        assert all(card["doc"][0] == "d" and card["spans"][-1].items() >= spans[0].items() for card in cards)
        answer = {"verdict": "accept", "spans": [*spans, {"start": 8, "end": 10, "label": "Drug"}]}
        Path("d.jsonl").write_text("".join(json.dumps({"id": card["id"], **answer}) + "\n" for card in cards))
        assert "overlap a longer one: 12." in run("decide", "p", "d.jsonl")[2]
    # The first four random sentences lacked `Take`, and the next four had it from those.
    (estimate,) = records(run("estimate", "p")[1])
    assert (estimate["sentences"], estimate["precision"]["value"], estimate["recall"]["value"]) == (8, 100, 75)


def test_from_files_to_spans(run):
    lines = [f"💊\r\nShe prescribed {drug} again." for drug in ("aspirin", "codeine", "albuterol")]
    Path("in.jsonl").write_text("".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(lines)))
    Path("seeds.csv").write_text("label,term\nDrug,aspirin\nDrug,codeine\nDrug,albuteral\n")
    code, _, notes = run("init", "p", "in.jsonl", "--seeds", "seeds.csv", "--preset", "paper")
    assert (code, "'albuteral' never occurs. The text has 'albuterol'" in notes) == (0, True)
    assert json.loads(run("settings", "p", "fuzzy=false")[1])["fuzzy"] is False

    (pattern,) = records(run("queue", "p", "--limit", 1)[1])
    assert (pattern["kind"], pattern["label"], pattern["text"]) == ("pattern", "Drug", "she prescribe [X:noun]")
    found = records(run("matches", "p", pattern["id"])[1])
    assert [lines[m["doc"]][m["start"] : m["end"]] for m in found] == ["aspirin", "codeine", "albuterol"]
    Path("d.jsonl").write_text(json.dumps({"id": pattern["id"], "verdict": "accept"}))
    assert run("decide", "p", "d.jsonl")[0] == run("learn", "p")[0] == 0

    last = list(csv.DictReader(io.StringIO(run("terms", "p")[1])))[-1]
    assert (last["term"], last["source"]) == ("albuterol", "auto")
    assert "she prescribe [X:noun]" in run("patterns", "p")[1]
    Path("new.txt").write_text("She prescribed ramipril today.")
    (result,) = records(run("extract", "p", "new.txt")[1])
    assert [(s["start"], s["end"], s["rule"]) for s in result["spans"]] == [(15, 23, "pattern: she prescribe [X:noun]")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["empty.txt"], "empty.txt is empty"),
        (["binary.txt"], "binary.txt is a binary file"),
        (["missing.txt"], "Cannot read missing.txt"),
        (["posts.csv", "--text-column", "body"], "no column 'body'.* --text-column"),
        (["posts.csv", "--seeds", "absent.csv"], "None of the seeds .*The text has 'aspirin' for 'asprin'"),
        (["posts.csv", "--seeds", "posts.csv"], "needs the columns label and term"),
        (["posts.csv", "--preset", "best"], "no preset 'best'"),
        (["posts.csv", "--pipeline", "os"], "no language 'os'|not installed"),
    ],
)
def test_bad_input_gets_a_message_and_makes_nothing(run, arguments, message):
    files = {"empty.txt": b"", "binary.txt": bytes(range(256)), "posts.csv": b"text\nI took aspirin\n"}
    files["absent.csv"] = b"label,term\nDrug,asprin\n"
    for name, content in files.items():
        Path(name).write_bytes(content)
    code, output, _ = run("init", "p", *arguments)
    assert re.search(message, code)
    assert (output, {path.name for path in Path().iterdir()}) == ("", set(files))


def test_a_project_is_not_overwritten(run):
    Path("a.txt").write_text("Some text.")
    assert run("init", "p", "a.txt", "--pipeline", "blank:en")[0] == 0
    assert "already exists" in run("init", "p", "a.txt", "--pipeline", "blank:en")[0]


def test_learning_nothing_says_why(run):
    Path("a.txt").write_text("I took aspirin. It was codeine that helped.")
    Path("seeds.csv").write_text("label,term\nDrug,aspirin\nDrug,codeine\n")
    run("init", "p", "a.txt", "--seeds", "seeds.csv", "--preset", "paper")
    assert "Drug: No context holds 2 of its terms" in run("learn", "p")[2]


def test_help_loads_no_heavy_library():
    check = "import sys, patternlearn.cli; print({'numpy', 'spacy', 'streamlit'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"


def test_every_command_option_and_setting_is_documented():
    commands = typer.main.get_command(cli.app).commands
    options = {name for command in commands.values() for p in command.params for name in p.opts if name[0] == "-"}
    manual = (DOCS / "command-line.md").read_text()
    assert [name for name in [*(f"`{name} " for name in commands), *options] if name not in manual] == []
    assert [name for name in Settings.model_fields if f"`{name}`" not in (DOCS / "settings.md").read_text()] == []


def test_the_python_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    first, second = re.findall(r"```python(.*?)```", (DOCS / "python.md").read_text(), re.DOTALL)
    names = {}
    exec(first, names)
    assert capsys.readouterr().out.endswith("[('ramipril', 'Drug')]\n")
    exec(second, names)
    assert capsys.readouterr().out.startswith("[")


def test_adding_removing_undoing_and_redoing_say_what_they_did(run):
    Path("a.txt").write_text("I took alpha.")
    Path("b.txt").write_text("I took beta.")
    run("init", "p", "a.txt", "--preset", "paper", "--pipeline", "blank:en")

    def ids():
        return [record["id"] for record in records(run("extract", "p")[1])]

    assert run("add", "p", "b.txt")[0] == run("add", "p", "b.txt")[0] == 0
    first, second = ids()
    assert "Documents removed: 1." in run("remove", "p", first)[2]
    assert "This would undo removing 1 document" in run("undo", "p", "--dry-run")[2]
    assert ids() == [second]
    assert "Undid removing 1 document" in run("undo", "p")[2]
    assert ids() == [first, second]
    assert "Redid removing 1 document" in run("redo", "p")[2]
    assert ids() == [second]
    assert "nothing to redo" in run("redo", "p")[2]
    assert "No document has the id" in run("remove", "p", "c.txt")[0]


def test_induce_and_evaluate(run):
    def conll(names):
        return "".join(f"to O\n{name} B-Town\n\nan O\n{name}s O\n\n" for name in names)

    Path("train.conll").write_text(conll(["zorba", "quill", "vexen", "myrna", "plonk", "drubb"]))
    Path("test.conll").write_text(conll(["gondor"]) + "in O\nnew B-Town\nrohan I-Town\n")
    run("init", "p", "train.conll", "--pipeline", "blank:en", "--preset", "paper")
    assert "Patterns accepted: 1." in run("induce", "p")[2]
    rows = run("evaluate", "p", "test.conll")[1].splitlines()
    assert (rows[1], rows[3]) == ("exact,(all),100.0,50.0,66.7,2,1,0.0,0", "token,(all),100.0,33.3,50.0,3,1,0.0,0")


def test_compare_export_and_import(run):
    run("sample", "p", "animals")
    Path("gold.csv").write_text("label,term\nAnimal,rabbit\n")
    options = ["--gold", "gold.csv", "--measure", "guptamanning", "--rounds", 1, "--set", "terms_per_round=1"]
    (row,) = csv.DictReader(io.StringIO(run("compare", "p", *options, "--report", "r.html")[1]))
    assert (row["measure"], row["auc_pr"], row["terms"]) == ("GuptaManning", "100.0", "1.0")
    assert "r.html already exists" in run("compare", "p", "--report", "r.html")[0]

    Path("pets.txt").write_text("rabbit")
    assert run("seed", "p", "Animal=pets.txt")[0] == run("export", "p", "one", "--to", "project")[0] == 0
    assert run("import", "copy", "one")[0] == 0
    assert "already exists" in run("import", "copy", "one")[0]
    assert run("terms", "copy")[1].endswith("Animal,rabbit,0,1.0,seed\r\n")
    assert "no format 'pdf'" in run("export", "p", "out", "--to", "pdf")[0]
