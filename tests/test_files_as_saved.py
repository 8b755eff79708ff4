"""Files as spreadsheets, word processors and annotation tools really write them."""

import io
import json

import docx
import openpyxl
import pypdf
import pytest
import vl_convert
from docx.enum.text import WD_BREAK
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from test_formats import read, spans, texts, workbook, zipped

from patternlearn import Document, InputError, Project
from patternlearn.corpus.documents import GoldSpan
from patternlearn.language.tokenizer import tokenize

POSTS = [["id", "post_text"], ["a", "I took aspirin for my head."], ["b", "It did not help at all."]]
READ_POSTS = [tuple(row) for row in POSTS[1:]]


def lines_of(*records):
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize(
    "content",
    [
        "id,date,type,post_text\n1,2024-01-01,question,Is it safe\n2,2024-01-02,comment,I think so\n3,,x,It is not\n",
        "type,post_text\nquestion,Is it safe\ncomment,I think so\ncomment,It is not\n",
    ],
)
def test_a_value_that_could_name_a_column_does_not_make_its_row_the_header(content):
    assert texts(read("a.csv", content)) == [("1", "Is it safe"), ("2", "I think so"), ("3", "It is not")]


def test_rows_above_the_header_are_listed_and_the_header_can_be_chosen():
    content = "Exported by,the forum\nid,text\na,One more\n"
    found = read("a.csv", content)
    assert (texts(found), found.skipped) == (
        [("a", "One more")],
        ["a.csv, line 1: 'Exported by the forum' stands above the header"],
    )
    assert texts(read("a.csv", content, header_row=1, text_column="the forum")) == [("1", "text"), ("2", "One more")]
    with pytest.raises(InputError, match=r"Row 9 of a.csv is empty"):
        read("a.csv", content, header_row=9)


def test_a_sheet_of_notes_does_not_displace_the_posts_and_can_be_chosen():
    content = workbook(Notes=[["who", "comment"], ["me", "check these"]], Posts=POSTS)
    found = read("a.xlsx", content)
    assert (texts(found), found.skipped) == (READ_POSTS, ["a.xlsx, sheet Notes: it is not like the sheet Posts"])
    assert texts(read("a.xlsx", content, sheet="Notes")) == [("1", "check these")]
    with pytest.raises(InputError, match=r"no sheet 'Post' with cells. It has: Notes, Posts"):
        read("a.xlsx", content, sheet="Post")


@pytest.mark.parametrize("time", ["2024-01-05 10:30:00", "5 January 2024, 10:30 pm"])
def test_times_are_not_taken_for_the_text(time):
    with pytest.raises(InputError, match="not clear which column"):
        read("a.xlsx", workbook(Log=[["id", "when", "count"], [1, time, 3], [2, time, 4]]))


def test_one_bad_byte_is_named_and_does_not_spoil_the_other_letters():
    with pytest.raises(InputError, match="looks like UTF-8, but line 2 has a byte in another encoding"):
        read("a.txt", "Sjögren\ncaf".encode() + b"\xe9")
    assert texts(read("a.txt", "„Spaß“ für Sjögren".encode("cp1252"))) == [("a.txt", "„Spaß“ für Sjögren")]


def test_stray_quotation_marks_in_a_tsv_merge_no_rows_and_real_ones_still_hold():
    stray = 'id\ttext\na\t"Great drug\nb\tno effect\nc\ta cut of 5"\n'
    assert texts(read("a.tsv", stray)) == [("a", '"Great drug'), ("b", "no effect"), ("c", 'a cut of 5"')]
    assert texts(read("a.tsv", 'id\ttext\na\t"two\nlines"\nb\tone\n')) == [("a", "two\nlines"), ("b", "one")]


def test_formulas_that_were_never_computed_are_reported():
    (line,) = read("a.xlsx", workbook(Posts=[*POSTS, ["c", "=B2&B3"]])).skipped
    assert "formulas with no stored value (1, from B4 on)" in line
    with pytest.raises(InputError, match=r"holds no text. Left out: .* formulas with no stored value"):
        read("a.xlsx", workbook(Posts=[["id", "text"], ["c", "=A2"]]))
    book = openpyxl.load_workbook(io.BytesIO(workbook(Posts=POSTS)))
    book["Posts"]["C2"].number_format = "0.0"
    book.save(styled := io.BytesIO())
    assert read("a.xlsx", styled.getvalue()).skipped == []


def test_a_file_managers_own_files_and_damaged_ones_are_passed_over():
    files = {"a.txt": "One.", "desktop.ini": "[.ShellClassInfo]", "sub/Thumbs.db": "x", "b.pdf": "%PDF-1.4 cut off"}
    found = read("a.zip", zipped(files))
    assert (texts(found), len(found.skipped)) == ([("a.txt", "One.")], 3)


@pytest.mark.parametrize(
    "record",
    [
        {"text": "💊💊 took aspirin today", "label": [[10, 17, "D"]]},
        {"text": "💊💊 took aspirin today", "label": [[8, 15, "D"]]},
        {"text": "one\r\ntwo\r\n💊 took aspirin today", "label": [[16, 23, "D"]]},
        {"text": "💊💊 took aspirin today", "entities": [{"label": "D", "start_offset": 10, "end_offset": 17}]},
        {"text": "💊💊 took aspirin today", "drugs": [{"start": 10, "end": 17, "labels": ["D"]}], "annotator": 1},
        {"text": "I took aspirin today", "spans": [{"start": 6, "end": 15, "label": "D"}]},
        {"text": "I took aspirin", "label": [[7, 14, "D"]], "Comments": [{"id": 1, "comment": "Is it a drug?"}]},
        {
            "data": {"text": "💊💊 took aspirin today"},
            "annotations": [{"result": [{"value": {"start": 10, "end": 17, "labels": ["D"]}}]}],
        },
    ],
)
def test_spans_land_on_their_words_however_they_were_counted(record):
    found = read("a.jsonl", lines_of(record))
    assert (spans(found), found.skipped) == ([[("aspirin", "D")]], [])


def test_spans_that_cut_a_word_or_can_be_read_two_ways_are_reported():
    found = read("a.jsonl", lines_of({"text": "hypotension", "spans": [{"start": 4, "end": 11, "label": "D"}]}))
    assert spans(found) == [[("tension", "D")]]
    assert "spans that cut a word (1), such as 'tension'" in found.skipped[0]
    found = read("a.jsonl", lines_of({"text": "💊💊💊💊 one two", "label": [[9, 12, "D"]]}))
    assert (spans(found), "ambiguous" in found.skipped[0]) == ([[("one", "D")]], True)


def test_a_space_at_a_gold_spans_edge_does_not_count_against_the_rules(tmp_path):
    project = Project.create(
        tmp_path / "p", ["I took aspirin."], [("D", "aspirin")], settings="paper", pipeline="blank:en"
    )
    assert project.evaluate([Document("a", "Some aspirin helps.", (GoldSpan(4, 13, "D"),))])[0].f1 == 100


def test_doccanos_older_layout_has_numbers_for_labels():
    marked = {"text": "I took aspirin", "annotations": [{"label": 2, "start_offset": 7, "end_offset": 14, "user": 1}]}
    approved = {"text": "Nothing", "annotations": [], "annotation_approver": "admin"}
    assert spans(read("a.jsonl", lines_of(marked, approved))) == [[("aspirin", "Label 2")], ()]


@pytest.mark.parametrize(
    "record",
    [
        {"text": "I took aspirin", "label": [], "Comments": []},
        {"text": "I took aspirin", "entities": [], "relations": []},
        {"text": "I took aspirin", "annotations": [], "annotation_approver": None},
        {"data": {"text": "I took aspirin"}, "annotations": [{"result": [{"value": {"choices": ["Good"]}}]}]},
        {"text": "I took aspirin", "_input_hash": 1, "answer": "accept", "_view_id": "text_input"},
        {"text": "I took aspirin", "_input_hash": 1, "answer": "accept", "label": "GOOD"},
    ],
)
def test_a_task_in_which_nobody_marked_spans_is_no_gold(record):
    assert spans(read("a.jsonl", lines_of(record))) == [None]


def test_the_path_of_an_upload_and_xmi_are_no_text():
    with pytest.raises(InputError, match=r"its text is the file /data/upload/1/a.txt, which the export does not hold"):
        read("a.json", json.dumps([{"data": {"text": "/data/upload/1/a.txt"}, "annotations": []}]))
    with pytest.raises(InputError, match=r"format that is not read. Save it as CoNLL"):
        read("a.xmi", '<?xml version="1.0"?><xmi:XMI><cas:Sofa sofaString="I took aspirin"/></xmi:XMI>')


@pytest.mark.parametrize(
    ("content", "text", "found"),
    [
        ("New York\tB-LOC\nis\tO\nbig\tO\n", "New York is big", [("New York", "LOC")]),
        ("a\tO\nbad\tB-Side effect\nrash\tI-Side effect\n", "a bad rash", [("bad rash", "Side effect")]),
        ("a O\nbad B-Side effect\nrash I-Side effect\n", "a bad rash", [("bad rash", "Side effect")]),
        ("in IN\tO\nRome NNP\tB-LOC\nnow RB\tO\n", "in Rome now", [("Rome", "LOC")]),
        ("in O 0.9\nRome B-LOC 0.8\n", "in Rome", [("Rome", "LOC")]),
        ("in IN B-PP O\nRome NNP B-NP B-LOC\n", "in Rome", [("Rome", "LOC")]),
        (
            "#\tsource\t[2009-10-17]\n1\tBei\tO\tO\n2\tBayern\tB-ORG\tB-LOC\n3\tMünchen\tI-ORG\tO\n",
            "Bei Bayern München",
            [("Bayern München", "ORG")],
        ),
    ],
)
def test_conll_columns(content, text, found):
    reading = read("a.txt", content)
    assert (texts(reading), spans(reading)) == ([("1", text)], [found])


def test_a_token_of_several_words_takes_the_tag_of_whichever_is_in_an_entity():
    rows = [("1-2", "al", "_"), ("1", "a", "NER=O"), ("2", "el", "NER=B-LOC"), ("3", "Cairo", "NER=I-LOC")]
    content = "".join("\t".join([number, word, *"_" * 7, more]) + "\n" for number, word, more in rows)
    assert spans(read("a.conllu", content)) == [[("al Cairo", "LOC")]]


def test_docx_with_an_insertion_in_a_link_a_symbol_a_page_break_and_a_footnote():
    document = docx.Document()
    paragraph = document.add_paragraph("TNF-")
    paragraph.add_run()._r.append(parse_xml(f'<w:sym {nsdecls("w")} w:font="Symbol" w:char="F061"/>'))
    link = '<w:ins><w:r><w:t xml:space="preserve"> rose</w:t></w:r></w:ins><w:del><w:r><w:t>fell</w:t></w:r></w:del>'
    paragraph._p.append(parse_xml(f"<w:hyperlink {nsdecls('w')}>{link}</w:hyperlink>"))
    paragraph.add_run().add_break(WD_BREAK.PAGE)
    paragraph.add_run("again")
    notes = (
        f"<w:footnotes {nsdecls('w')}><w:footnote><w:p><w:r><w:t>In mice.</w:t></w:r></w:p></w:footnote></w:footnotes>"
    )
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", notes.encode(), document.part.package)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(out := io.BytesIO())
    assert texts(read("a.docx", out.getvalue())) == [("a.docx", "TNF-α rose\nagain\n\nIn mice.")]


def pdf_of(*lines):
    rows = "".join(
        f'<text x="10" y="{20 + 20 * number}" font-family="Liberation Sans">{line}</text>'
        for number, line in enumerate(lines)
    )
    return vl_convert.svg_to_pdf(f'<svg xmlns="http://www.w3.org/2000/svg" width="400" height="200">{rows}</svg>')


def test_a_pdf_that_opens_without_a_password_is_read():
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf_of("I took aspirin")))
    writer.encrypt("", "owner", algorithm="AES-256")
    writer.write(out := io.BytesIO())
    assert texts(read("a.pdf", out.getvalue())) == [("a.pdf", "I took aspirin")]


def test_a_wrapped_line_of_a_pdf_does_not_end_its_sentence_but_a_heading_does():
    content = pdf_of("Results", "All the patients were then given", "Lipitor for a week, and felt well.")
    ((_, text),) = texts(read("a.pdf", content))
    tokens = tokenize([text], "en")
    assert [tokens.spellings[word] for word in tokens.spelling[tokens.opens_sentence]] == ["Results", "All"]
