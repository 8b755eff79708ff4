"""Links in the files that are read and written."""

import json

import pytest

from patternlearn.corpus.documents import Document, GoldLink
from patternlearn.export.spans import spans_line
from patternlearn.extraction.found import Link, Span
from patternlearn.readers.files import File
from patternlearn.readers.texts import read_documents

TEXT = "Aspirin causes nausea"
DRUG, EFFECT = (0, 7), (15, 21)
SPANS = [{"start": 0, "end": 7, "label": "Drug"}, {"start": 15, "end": 21, "label": "Effect"}]
CAUSES = GoldLink("Causes", (DRUG, EFFECT))


def read(*records):
    return read_documents(File("a.jsonl", "\n".join(map(json.dumps, records)).encode()))


def test_our_links_keep_the_order_of_their_ends():
    links = [{"relation": "Caused by", "ends": [EFFECT, DRUG]}, {"relation": "Mild", "ends": [EFFECT]}]
    (document,) = read({"text": TEXT, "spans": SPANS, "links": links}).documents
    assert document.links == (("Caused by", (EFFECT, DRUG)), ("Mild", (EFFECT,)))
    assert document.columns == {}


@pytest.mark.parametrize(
    ("fields", "links", "columns"),
    [
        ({"spans": SPANS}, None, {}),
        ({"spans": SPANS, "links": []}, (), {}),
        ({"spans": [], "links": []}, (), {}),
        ({"links": []}, None, {"links": []}),
        ({"spans": SPANS, "links": ["a.html"]}, None, {"links": ["a.html"]}),
        ({"spans": SPANS, "links": [{"relation": "next"}]}, None, {"links": [{"relation": "next"}]}),
        ({"spans": SPANS, "links": 3}, None, {"links": 3}),
    ],
)
def test_what_a_field_named_links_means(fields, links, columns):
    reading = read({"text": TEXT, **fields})
    assert (reading.documents[0].links, reading.documents[0].columns, reading.skipped) == (links, columns, [])


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ({"relation": "R", "ends": [DRUG, [8, 14]]}, "ends at [8, 14], which is not one of the spans"),
        ({"relation": "R", "ends": [DRUG, [30, 40]]}, "ends at [30, 40], a span that was left out"),
        ({"relation": "R", "ends": [DRUG, EFFECT, DRUG]}, "has 3 ends"),
        ({"relation": "R", "ends": None}, "has 0 ends"),
        ({"relation": "R", "ends": [DRUG, DRUG]}, "joins a span to itself"),
        ({"relation": "R", "ends": [0, 7]}, "ends at 0, which is not"),
        ({"relation": "R", "ends": "T1"}, 'ends at "T1", which is not'),
        ({"relation": " ", "ends": [DRUG]}, "needs the name"),
        ({"ends": [DRUG]}, "needs the name"),
        (None, "needs the name"),
    ],
)
def test_a_bad_link_is_left_out_with_its_place_and_cause(link, cause):
    spans = [*SPANS, {"start": 30, "end": 40, "label": "Drug"}]
    reading = read({"text": TEXT, "spans": spans, "links": [link, CAUSES._asdict()]})
    assert reading.documents[0].links == (CAUSES,)
    assert reading.skipped[-1].startswith("a.jsonl, line 1: the link")
    assert cause in reading.skipped[-1]


def test_links_without_spans_do_not_make_a_text_annotated():
    reading = read({"text": TEXT, "links": [CAUSES._asdict()]})
    assert (reading.documents[0].spans, reading.documents[0].links) == (None, None)
    assert "no spans" in reading.skipped[0]


@pytest.mark.parametrize("end", [[0, 8], [0, 7]])
def test_an_end_follows_a_span_that_is_trimmed(end):
    spans = [{"start": 0, "end": 8, "label": "Drug"}, SPANS[1]]
    reading = read({"text": TEXT, "spans": spans, "links": [{"relation": "Causes", "ends": [end, EFFECT]}]})
    assert reading.documents[0].links == (CAUSES,)


def test_what_extract_prints_reads_back():
    spans = [Span(*DRUG, "Drug", "term", 1.0), Span(*EFFECT, "Effect", "term", 1.0)]
    line = spans_line(Document(1, TEXT, columns={"links": ["a.html"]}), spans, [Link(*CAUSES, "pattern", 0.9)])
    (document,) = read(json.loads(line)).documents
    assert (document.links, document.columns) == ((CAUSES,), {"file_links": ["a.html"]})
