"""Archives, office files, annotation tools' exports and seed lists."""

import gzip
import io
import json
import tarfile
import zipfile
import zlib
from datetime import datetime

import docx
import openpyxl
import pandas as pd
import pyarrow.parquet
import pytest
import vl_convert
from hypothesis import given
from hypothesis import strategies as st

from patternlearn import InputError, Project, read_documents, read_seeds
from patternlearn.readers.files import File


def read(name, content, **options):
    return read_documents(File(name, content if isinstance(content, bytes) else content.encode()), **options)


def texts(reading):
    return [(document.id, document.text) for document in reading.documents]


def spans(reading):
    return [d.spans and [(d.text[span.start : span.end], span.label) for span in d.spans] for d in reading.documents]


def zipped(files):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


FILES = {"a.txt": "One.", "sub/b.txt": "Two.", "empty.txt": "", "photo.png": "\0\0", ".DS_Store": "x", "README.md": "x"}


@pytest.mark.parametrize("kind", ["folder", "zip", "tar.gz"])
def test_a_folder_and_its_archives_give_the_same(kind, tmp_path):
    for name, content in FILES.items():
        (tmp_path / "in" / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / "in" / name).write_text(content)
    (tmp_path / "zip.zip").write_bytes(zipped(FILES))
    with tarfile.open(tmp_path / "tar.tar.gz", "w:gz") as tar:
        tar.add(tmp_path / "in", ".")
    reading = read_documents(tmp_path / {"folder": "in", "zip": "zip.zip", "tar.gz": "tar.tar.gz"}[kind])
    assert texts(reading) == [("a.txt", "One."), ("sub/b.txt", "Two.")]
    assert len(reading.skipped) == 4


def test_an_archive_writes_nothing(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    assert [text for _, text in texts(read("a.zip", zipped({"../out.txt": "Hello."})))] == ["Hello."]
    assert [path.name for path in tmp_path.rglob("*")] == ["here"]


BOMB = b" " * (60 << 20)


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("a.zip", lambda: zipped({"a.txt": BOMB}), "unpacks to more than 50 MB"),
        ("a.zip", lambda: zipped({f"{n}.gz": gzip.compress(BOMB[: 20 << 20]) for n in range(3)}), "unpacks to more"),
        ("a.txt.gz", lambda: gzip.compress(BOMB), "unpacks to more"),
        ("a.xlsx", lambda: zipped({"xl/workbook.xml": BOMB}), "unpacks to more"),
        ("a.docx", lambda: zipped({"word/document.xml": BOMB}), "unpacks to more"),
        ("a.spacy", lambda: zlib.compress(BOMB), "unpacks to more"),
        (
            "a.parquet",
            lambda: pd.DataFrame({"text": pd.Categorical(["a"]).repeat(9_000_000)}).to_parquet(),
            "unpacks to",
        ),
        ("a.zip", lambda: zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({})})})}), "3 archives deep"),
        ("a.json", lambda: b"[" * 100_000, "nested more than 100"),
        ("a.jsonl", lambda: b'{"text": "a", "b": ' + b"[" * 200 + b"]" * 200 + b"}", "nested more than 100"),
        ("a.zip", lambda: zipped({"a.txt": "One."})[:-9], "cannot be read as an archive"),
        ("a.xlsx", lambda: b"id,text", "cannot be read as XLSX"),
        ("a.xls", lambda: b"\xd0\xcf", "Save it as XLSX"),
        ("a.json", lambda: b'[\n{"text": "a"},\n]', "line 3 is not JSON"),
        ("a.ann", lambda: b"T1\tA 0 1\ta", "needs its text"),
    ],
)
def test_what_is_past_a_limit_or_damaged_is_refused(name, make, message):
    with pytest.raises(InputError, match=message):
        read(name, make())


ROWS = [{"id": "007", "title": "Zinc", "text": "It is NA."}, {"id": "8", "title": "Iron", "text": "No."}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(ROWS, indent=1)),
        ("a.json", json.dumps({"count": 2, "rows": ROWS})),
        ("a.json", "\n".join(map(json.dumps, ROWS))),
        ("a.jsonl", json.dumps(ROWS)),
        ("a.jsonl.gz", gzip.compress("\n".join(map(json.dumps, ROWS)).encode())),
        ("a.parquet", pd.DataFrame(ROWS).to_parquet()),
        (
            "a.XLSX",
            workbook(
                Posts=[["Export"], [], ["ID", "title", "Text"], ["007", "Zinc", "It is NA."], [], [8.0, "Iron", "No."]]
            ),
        ),
    ],
    ids=range(7),
)
def test_tables_keep_ids_and_columns(name, content):
    assert [(d.id, d.text, d.columns) for d in read(name, content).documents] == [
        ("007", "It is NA.", {"title": "Zinc"}),
        ("8", "No.", {"title": "Iron"}),
    ]
    assert texts(read(name, content, text_column=["title", "text"]))[0] == ("007", "Zinc\nIt is NA.")


def test_values_that_cannot_be_stored_are_replaced():
    table = pyarrow.table({"text": ["a b"], "dose": [float("nan")]})
    pyarrow.parquet.write_table(table, out := io.BytesIO())
    assert read("a.parquet", out.getvalue()).documents[0].columns == {"dose": None}
    assert read_seeds(File("s.jsonl", b'{"label": "A", "pattern": "a\\ud83d"}')) == [("A", "a\ufffd")]


def test_every_sheet_is_read_and_cells_are_as_shown():
    book = openpyxl.load_workbook(
        io.BytesIO(
            workbook(
                A=[["id", "text", "day"], [7, "a", datetime(2020, 3, 1)]],
                B=[[None, "text"], [None, "b"]],
                About=[["Read me"], ["An export."]],
            )
        )
    )
    book["A"]["A2"].number_format = "000"
    book.save(out := io.BytesIO())
    reading = read("a.xlsx", out.getvalue())
    assert (texts(reading), reading.documents[0].columns) == ([("007", "a"), ("B:1", "b")], {"day": "2020-03-01"})
    assert (reading.documents[1].columns, reading.skipped) == ({}, ["a.xlsx, sheet About: it is not like the sheet A"])


def test_replies_in_a_thread_are_documents():
    thread = {
        "id": "t",
        "selftext": "Any luck with it?",
        "comments": [{"body": "Yes.", "replies": [{"body": "Same."}]}],
    }
    assert texts(read("a.json", json.dumps([thread]))) == [
        ("t", "Any luck with it?"),
        ("t/1", "Yes."),
        ("t/1/1", "Same."),
    ]


def test_docx_with_a_table_and_tracked_changes():
    document = docx.Document()
    paragraph = document.add_paragraph("I took ")
    for change, text in (("del", "iron"), ("ins", "zinc")):
        paragraph._p.append(mark := docx.oxml.OxmlElement(f"w:{change}"))
        mark.append(paragraph.add_run(text)._r)
    document.add_table(1, 1).cell(0, 0).text = "rash\nfever"
    document.save(out := io.BytesIO())
    assert texts(read("a.docx", out.getvalue(), split="paragraph")) == [("1", "I took zinc"), ("2", "rash\nfever")]


def test_pdf_with_and_without_a_text_layer():
    page = '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="50">{}</svg>'
    text = '<text y="20" font-family="Liberation Sans">I took zinc.</text>'
    assert texts(read("a.pdf", vl_convert.svg_to_pdf(page.format(text)))) == [("a.pdf", "I took zinc.")]
    with pytest.raises(InputError, match="no text layer"):
        read("a.pdf", vl_convert.svg_to_pdf(page.format("")))


def test_brat_lists_what_it_leaves_out():
    notes = "T1\tDrug 0 4\tZinc\nT2\tIll 10 14;20 24\tsore feet\nT3\tIll 0 3\trash\n"
    notes += "R1\tCauses Arg1:T1 Arg2:T2\n#1\tNote T1\tx\n"
    files = {
        "text/a.txt": "Zinc gave sore, red feet",
        "notes/a.ann": notes,
        "b.txt": "None.",
        "b.ann": "",
        "c.txt": "Open.",
    }
    reading = read("a.zip", zipped(files))
    assert spans(reading) == [(), None, [("Zinc", "Drug")]]
    assert [note.split(": ")[1] for note in reading.skipped] == [
        "'sore feet' is discontinuous",
        "the offsets of 'rash' point at 'Zin'",
        "the link Causes(T1, T2) ends at T2, a span that was left out",
    ]


TEXT = "💊 took zinc"
STUDIO = {"start": 8, "end": 12, "text": "zinc", "labels": ["Drug"]}
PRODIGY = {
    "text": TEXT,
    "_input_hash": 1,
    "_view_id": "ner_manual",
    "answer": "accept",
    "spans": [{"start": 7, "end": 11, "label": "Drug"}],
}


@pytest.mark.parametrize(
    "record",
    [
        PRODIGY,
        {"text": TEXT, "label": [[7, 11, "Drug"], [7, 11, "Drug"]]},
        {"text": TEXT, "entities": [{"start_offset": 7, "end_offset": 11, "label": "Drug"}], "relations": []},
        {
            "id": 1,
            "data": {"text": TEXT},
            "annotations": [{"result": [{"value": STUDIO}]}, {"result": [], "was_cancelled": True}],
        },
        {"text": TEXT, "label": [STUDIO]},
        [TEXT, {"entities": [[7, 11, "Drug"]]}],
    ],
)
def test_annotation_tools_exports(record):
    reading = read("a.json", json.dumps([record]))
    assert (spans(reading), reading.skipped) == ([[("zinc", "Drug")]], [])


def test_a_rejected_task_is_no_gold():
    reading = read("a.jsonl", json.dumps(PRODIGY | {"answer": "reject"}))
    assert (spans(reading), len(reading.skipped)) == ([None], 1)


def test_conllu_and_universal_ner_keep_the_text():
    about = "# newdoc id = d\n# text = Vino del Perú.\n"
    rows = [
        ("1", "Vino", "_"),
        ("2-3", "del", "_"),
        ("2", "de", "_"),
        ("3", "el", "_"),
        ("4", "Perú", "SpaceAfter=No|NER=B-LOC"),
        ("5", ".", "_"),
    ]
    conllu = about + "".join("\t".join([number, word, *"_______", misc]) + "\n" for number, word, misc in rows)
    iob2 = about + "1\tVino\tO\t-\t-\n2\tdel\tO\t-\t-\n3\tPerú\tB-LOC\t-\tx\n4\t.\tO\t-\t-\n"
    for reading in (read("a.conllu", conllu), read("a.txt", conllu), read("a.iob2", iob2)):
        assert (texts(reading), spans(reading)) == ([("d", "Vino del Perú.")], [[("Perú", "LOC")]])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Drug.txt", b"zinc\r\n\r\nholy  basil\r\n"),
        ("Drug.csv", b"term\nzinc\nholy basil"),
        ("s.txt", b"Label\tTerm\nDrug\tzinc\nDrug\tholy basil"),
        ("s.xlsx", workbook(Seeds=[["My seeds"], ["Term", "Label"], ["zinc", "Drug"], ["holy basil", "Drug"]])),
        (
            "s.jsonl",
            b'{"label":"Drug","pattern":"zinc"}\n{"label":"Drug","pattern":[{"lower":"holy"},{"LOWER":"basil"}]}',
        ),
    ],
    ids=range(5),
)
def test_seed_files(name, content):
    assert read_seeds(File(name, content)) == [("Drug", "zinc"), ("Drug", "holy basil")]


@pytest.mark.parametrize(("name", "content"), [("s.csv", b"kind,term\nDrug,zinc"), ("s.txt", b"Drug,zinc\nDrug,iron")])
def test_seeds_with_unclear_labels_are_refused(name, content):
    with pytest.raises(InputError, match="needs the columns label and term"):
        read_seeds(File(name, content))


def test_a_token_pattern_that_is_no_term_is_listed():
    seeds = read_seeds(File("s.jsonl", b'{"label":"A","pattern":[{"IS_DIGIT":true}]}\n{"label":"A","pattern":"b"}'))
    assert (seeds, len(seeds.skipped)) == ([("A", "b")], 1)


def test_a_seeds_code_comes_back_for_its_spellings(tmp_path):
    table = b"Code,Common name,Synonyms\n007,Prednisone,Deltasone|&\nD2,Aspirin,\nD3,Codeine,\nD4,Ibuprofen,"
    drugs = ["prednisone"] * 6 + ["aspirin", "codeine", "ibuprofen", "Deltasone", "prednisome", "prednizone"]
    posts = [f"The doctor put me on {drug} for {n} days. It helped." for n, drug in enumerate(drugs)]
    project = Project.create(tmp_path / "p", posts, read_seeds(File("s.csv", table), label="Drug"))
    project.learn(2)
    codes = {d.text[s.start : s.end]: s.columns for d, found in project.extract(rules_only=True) for s in found}
    assert codes["Deltasone"] == codes["prednizone"] == {"Code": "007", "Common name": "Prednisone"}
    assert not codes.get("prednisome")
    assert "Drug,Deltasone,0,1.0,seed,007,Prednisone" in project.terms_csv()


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.floats() | st.sampled_from(["", "a b", "accept", "[[0,1]]"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(
                [
                    "text",
                    "id",
                    "spans",
                    "label",
                    "labels",
                    "start",
                    "end",
                    "data",
                    "annotations",
                    "result",
                    "value",
                    "comments",
                    "layers",
                    "answer",
                    "_input_hash",
                    "pattern",
                ]
            ),
            inner,
        )
    ),
)


@given(st.lists(VALUES, max_size=3))
def test_any_json_gives_documents_or_our_error(items):
    file = File("a.json", json.dumps(items).encode())
    try:
        documents = read_documents(file, text_column="text").documents
        assert all(0 <= span.start < span.end <= len(d.text) for d in documents for span in d.spans or ())
    except InputError:
        pass
    try:
        assert all(isinstance(label, str) and term for label, term in read_seeds(file))
    except InputError:
        return


@given(st.lists(st.sampled_from(["T1\t", "A ", "0 ", "4", ";", "\t", "\n", "Zinc", "9" * 30])).map("".join))
def test_any_brat_file_gives_spans_inside_the_text(notes):
    (document,) = read("a.zip", zipped({"a.txt": "Zinc now", "a.ann": notes})).documents
    assert all(document.text[span.start : span.end].strip() for span in document.spans)
