import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patternlearn import InputError, read_documents, read_seeds
from patternlearn.readers.files import File

CLEAN = 'id,text\n007,"Café, Crohn’s and\r\na ""quote"""\nNA,None of it\n'
EXPECTED = [("007", 'Café, Crohn’s and\r\na "quote"'), ("NA", "None of it")]


def read(name, text, encoding="utf-8", **options):
    return read_documents(File(name, text.encode(encoding)), **options)


def texts(reading):
    return [(document.id, document.text) for document in reading.documents]


def spans(reading):
    return [(d.text[span.start : span.end], span.label) for d in reading.documents for span in d.spans]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    assert texts(read("a.csv", CLEAN, encoding)) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("id,", "id;").replace("7,", "7;").replace("NA,", "NA;"),
        CLEAN.replace("id,", "id\t").replace("7,", "7\t").replace("NA,", "NA\t"),
        "sep=,\n" + CLEAN,
        "Forum export, March\n\n" + CLEAN,
        "Forum export,\n,\n" + CLEAN + ",\n\n",
        CLEAN.replace("id,text", " ID , Text "),
        CLEAN.replace("id,text", "id,story"),
        "Forum export\n" + CLEAN.replace("id,text", "id,story"),
    ],
)
def test_a_table_as_people_save_it(text):
    assert texts(read("a.csv", text)) == EXPECTED


def test_a_single_column_may_hold_commas():
    assert texts(read("a.csv", "text\nyes, it is\nno\n")) == [("1", "yes, it is"), ("2", "no")]


def test_tab_separated_text_may_begin_with_a_quotation_mark():
    assert texts(read("a.tsv", 'id\ttext\n1\t"Yes" she said\n2\tno\n')) == [("1", '"Yes" she said'), ("2", "no")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "a.txt is empty"),
        ("a.txt", b" \n", "a.txt is empty"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a.txt is a binary file"),
        ("a.csv", b"id,text\n", "a.csv holds no text"),
        ("a.csv", b"pros,cons\nit is good,it is bad\n", "which column.*pros, cons.*--text-column"),
        ("a.csv", b'id,text\n1,ok\n2,"open\n3,swallowed\n', "line 3: a quotation mark"),
        ("a.csv", b"id,text\n1,ok\n2,yes, no\n3,ok\n", "line 3 has 3 cells"),
        ("a.jsonl", b'{"text": "ok"}\n{"text": \n', "line 2 is not JSON"),
        ("a.conll", b"Paris B-LOC\nLondon\n", "line 2 does not end in a tag"),
    ],
)
def test_bad_input_names_its_cause(name, content, message):
    with pytest.raises(InputError, match=message):
        read_documents(File(name, content))


def test_a_missing_column_is_named():
    with pytest.raises(InputError, match=r"no column 'body'.*id, text"):
        read("a.csv", CLEAN, text_column="body")


def test_jsonl_keeps_ids_and_lists_what_it_leaves_out():
    good, bad = {"start": 2.0, "end": "6", "label": "A"}, {"start": 2, "end": 60, "label": "A"}
    records = [{"id": 5, "text": "💊 zinc\u2028", "spans": [good, bad], "board": "x"}, {"id": 6}]
    reading = read("a.jsonl", "\n".join(json.dumps(record, ensure_ascii=False) for record in records))
    assert (texts(reading), spans(reading)) == ([(5, "💊 zinc\u2028")], [("zinc", "A")])
    assert reading.documents[0].columns == {"board": "x"}
    assert [note.split(":")[0] for note in reading.skipped] == ["a.jsonl, line 1", "a.jsonl, line 2"]


@pytest.mark.parametrize(
    "tags", ["I-LOC B-LOC O I-LOC I-LOC", "B-LOC B-LOC O B-LOC I-LOC", "U-LOC U-LOC O B-LOC L-LOC"]
)
def test_conll_tag_schemes(tags):
    lines = map(" ".join, zip(["Paris", "London", "and", "New", "York"], tags.split(), strict=True))
    assert spans(read("eng.train", "\r\n".join(lines))) == [("Paris", "LOC"), ("London", "LOC"), ("New York", "LOC")]


def test_conll_documents():
    text = "-DOCSTART- -X- O\n\na O\n\t\nb O\n\n-DOCSTART- -X- O\n\n# O\n"
    assert texts(read("a.conll", text)) == [("1", "a\nb"), ("2", "#")]


def test_pubtator():
    text = "9|t|Zinc.\n9|a|Rash too.\n9\t0\t4\tZinc\tChemical\tD1\n9\t6\t10\tRash\tDisease\tD2\n"
    text += "9\t1\t3\tno\tDisease\t-\n9\tCID\tD1\tD2\n"
    reading = read("a.txt", text)
    assert (texts(reading), spans(reading)) == ([("9", "Zinc. Rash too.")], [("Zinc", "Chemical"), ("Rash", "Disease")])
    assert reading.skipped == ["a.txt, line 5: the offsets of 'no' point at 'in'"]


@pytest.mark.parametrize(
    ("split", "expected"), [("file", ["a\r\nb\r\n\r\nc"]), ("paragraph", ["a\r\nb", "c"]), ("line", ["a", "b", "c"])]
)
def test_plain_text(split, expected):
    assert [text for _, text in texts(read("a.txt", "a\r\nb\r\n\r\nc", split=split))] == expected


def test_seeds_stay_as_typed():
    seeds = read_seeds(File("s.csv", b"My seeds\nTerm;Label\nNA;Drug\n007;\n'=x;Drug\n"))
    assert seeds == [("Drug", "NA"), ("", "007"), ("Drug", "=x")]


@given(
    st.sampled_from(["a.csv", "a.tsv", "a.jsonl", "a.conll", "a.txt", "a.json", "a.conllu", "a.zip", "a.pdf"]),
    st.lists(
        st.sampled_from(
            [
                *',;\t\n\r" {}[]:1é',
                "text",
                '"text"',
                "B-A",
                " O",
                "1|t|",
                "sep=",
                "\t_" * 9,
                "# text = ",
                '"spans":',
                "-",
                "\\ud83d",
            ]
        )
    ).map("".join),
)
def test_any_file_gives_documents_or_our_error(name, text):
    with suppress(InputError):
        assert all(seed.term for seed in read_seeds(File(name, text.encode())))
    try:
        reading = read(name, text)
    except InputError:
        return
    assert any(document.text.strip() for document in reading.documents)
