"""Links in the files that are read and written."""

import csv
import json
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patternlearn import Project, read_seeds
from patternlearn.corpus.documents import Document, GoldLink
from patternlearn.export.brat import write_brat
from patternlearn.export.joining import MOST_RECORDS_A_SPAN, Layout, kinds_in, records_in
from patternlearn.export.link_table import link_table
from patternlearn.export.spans import spans_line
from patternlearn.extraction.found import Extracted, Link, Span
from patternlearn.patterns.relations import Relation, built_in_roles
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


def read_brat(*notes):
    files = []
    for number, lines in enumerate(notes):
        spans = "T1\tDrug 0 7\tAspirin\nT2\tEffect 15 21\tnausea\nT3\tVerb 8 14\tcauses\n"
        files += [File(f"{number}.txt", TEXT.encode()), File(f"{number}.ann", f"{lines}\n{spans}".encode())]
    return read_documents(*files)


@pytest.mark.parametrize(
    ("lines", "links"),
    [
        ("R1\tCauses Arg1:T1 Arg2:T2\t", [CAUSES]),
        ("R1\tCauses Arg2:T2 Arg1:T1", [CAUSES]),
        ("R1 Causes Cause:T1 Effect:T2", [CAUSES]),
        ("A1\tMild T2\nM1\tNegation T2", [("Mild", (EFFECT,)), ("negated", (EFFECT,))]),
        ("A1\tNegated T1 False\nA2\tis_negated T2 true", [("negated", (EFFECT,))]),
        ("A1\tSeverity T2 High\nA2\tStatus T1 Past", [("Severity_High", (EFFECT,)), ("past", (DRUG,))]),
        ("A1\tNegation E1\nE1\tVerb:T3 Theme2:T2", [("negated", ((8, 14),)), ("Theme", ((8, 14), EFFECT))]),
    ],
)
def test_links_from_brat(lines, links):
    reading = read_brat(lines)
    assert (list(reading.documents[0].links), reading.skipped) == (links, [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("R1\tCauses Arg1:T1 Arg2:T9", "ends at T9, which is not one of the spans"),
        ("R1\tCauses Arg1:T1 Arg2:T2 Arg3:T3", "a name and two ends"),
        ("R1\tCauses Arg1:T1", "a name and two ends"),
        ("R1\tArg1:T1 Arg2:T2", "a name and two ends"),
        ("R1\t", "a name and two ends"),
        ("A1\tNegated", "has 0 ends"),
        ("*\tAlias T1 T2", "an equivalence"),
    ],
)
def test_a_bad_line_from_brat_is_left_out(line, cause):
    reading = read_brat(line)
    assert not reading.documents[0].links
    assert reading.skipped[0].startswith("0.ann, line 1: ")
    assert cause in reading.skipped[0]


def test_brat_files_without_links_count_as_searched_only_beside_some_with_links():
    assert [d.links for d in read_brat("", "").documents] == [None, None]
    assert [d.links for d in read_brat("", "R1\tCauses Arg1:T1 Arg2:T2").documents] == [(), (CAUSES,)]


def prodigy_task(relations, **fields):
    spans = [span | {"token_start": token, "token_end": token} for span, token in zip(SPANS, (0, 2), strict=True)]
    task = {"text": TEXT, "_input_hash": 1, "_view_id": "relations", "answer": "accept", "spans": spans, "tokens": []}
    return task | {"relations": relations, **fields}


def test_links_from_prodigy():
    relation = {"head": 0, "child": 2, "head_span": SPANS[0], "child_span": SPANS[1], "label": "Causes"}
    to_a_token = relation | {"child_span": {"start": 8, "end": 14, "label": None}}
    reading = read(
        prodigy_task([relation, to_a_token]),
        prodigy_task([{"head": 0, "child": 2, "label": "Causes"}]),
        {"text": TEXT, "spans": SPANS, "relations": [relation]},
        prodigy_task([]),
        prodigy_task([relation], answer="reject"),
    )
    assert [d.links for d in reading.documents] == [(CAUSES,), (CAUSES,), (CAUSES,), (), None]
    assert not any(d.columns for d in reading.documents)
    assert sorted(note.split(":")[0] for note in reading.skipped) == ["a.jsonl, line 1", "a.jsonl, line 5"]


BROWSER_TEXT = "💊💊\r\n\r\n\r\nAspirin causes nausea"
IN_A_BROWSER = {"Drug": (7, 14), "Effect": (22, 28)}


def linked_words(document):
    return [(relation, *(document.text[start:end] for start, end in ends)) for relation, ends in document.links]


def test_links_from_doccano_follow_their_spans():
    entities = [
        {"id": number, "label": label, "start_offset": start, "end_offset": end}
        for number, (label, (start, end)) in enumerate(IN_A_BROWSER.items())
    ]
    relations = [{"id": 1, "from_id": 0, "to_id": 1, "type": "Causes"}, {"from_id": 0, "to_id": 7, "type": "Causes"}]
    reading = read(
        {"text": BROWSER_TEXT, "entities": entities, "relations": relations},
        {"text": BROWSER_TEXT, "entities": entities, "relations": []},
        {"text": BROWSER_TEXT, "entities": [], "relations": []},
    )
    assert linked_words(reading.documents[0]) == [("Causes", "Aspirin", "nausea")]
    assert [(d.links, d.columns) for d in reading.documents[1:]] == [((), {}), (None, {})]
    assert reading.skipped == [
        "a.jsonl, line 1: the link Causes([7, 14], id 7) ends at id 7, which is not one of the spans"
    ]


def label_studio_task(*arrows):
    regions = [
        {"id": label, "type": "labels", "value": {"start": start, "end": end, "labels": [label]}}
        for label, (start, end) in IN_A_BROWSER.items()
    ]
    relations = [{"type": "relation", "from_id": "Drug", "to_id": "Effect", **arrow} for arrow in arrows]
    return {"data": {"text": BROWSER_TEXT}, "annotations": [{"result": relations + regions}]}


@pytest.mark.parametrize(
    ("arrow", "links"),
    [
        ({"direction": "right", "labels": ["A", "B"]}, [("A", "Aspirin", "nausea"), ("B", "Aspirin", "nausea")]),
        ({"direction": "left", "labels": ["A"]}, [("A", "nausea", "Aspirin")]),
        ({"direction": "bi", "labels": ["A"]}, [("A", "Aspirin", "nausea"), ("A", "nausea", "Aspirin")]),
        ({"direction": "right", "labels": []}, [("Related", "Aspirin", "nausea")]),
        ({}, [("Related", "Aspirin", "nausea")]),
    ],
)
def test_links_from_label_studio_follow_their_spans(arrow, links):
    reading = read(label_studio_task(arrow), label_studio_task(), {"data": {"text": TEXT}, "annotations": []})
    assert linked_words(reading.documents[0]) == links
    assert [d.links for d in reading.documents[1:]] == [(), None]
    assert (reading.documents[0].columns, reading.skipped) == ({}, [])


def test_a_label_studio_project_without_arrows_says_nothing_of_links():
    assert read(label_studio_task()).documents[0].links is None


KEYS = st.sampled_from(["relation", "ends", "from_id", "to_id", "type", "labels", "label", "head", "head_span", "id"])
ANY_JSON = st.recursive(
    st.sampled_from([None, True, 0, 7, 1.5, "", "relation", "Drug", list(DRUG), list(EFFECT)]),
    lambda parts: st.lists(parts, max_size=3) | st.dictionaries(KEYS, parts),
    max_leaves=6,
)


@given(st.dictionaries(KEYS, ANY_JSON, max_size=4))
def test_any_link_is_left_out_or_joins_gold_spans(link):
    entities = [{"id": 0, "label": "Drug", "start_offset": 0, "end_offset": 7}]
    reading = read(
        {"text": TEXT, "spans": SPANS, "links": [{"relation": "R", "ends": [DRUG]} | link]},
        {"text": TEXT, "entities": entities, "relations": [{"from_id": 0} | link]},
        prodigy_task([{"head": 0, "child": 2, "label": "R"} | link]),
        label_studio_task(link),
    )
    for document in reading.documents:
        assert {end for link in document.links or () for end in link.ends} <= {span[:2] for span in document.spans}


def extracted(text, *links, **columns):
    """From `aspirin/Drug causes nausea/Effect` and links such as `Causes aspirin nausea`."""
    words = [word.partition("/") for word in text.split()]
    plain, spans, start = " ".join(word for word, _, _ in words), {}, 0
    for word, _, label in words:
        if label:
            term = word.lower() if label == "Drug" else ""
            spans[word] = Span(start, start + len(word), label, "term", 1.0, term=term, sentence=(0, len(plain)))
        start += len(word) + 1
    found = [
        Link(relation.replace("_", " "), tuple(spans[word][:2] for word in ends), "pattern", 1 - number / 10)
        for number, (relation, *ends) in enumerate(map(str.split, links))
    ]
    return Extracted(Document("d", plain, columns=columns), list(spans.values()), found)


def test_links_come_back_from_brat(tmp_path):
    roles = built_in_roles("en")
    own = [Relation("1", "Leads to", (("Drug", "Effect"),)), Relation("2", "Mild | rare", (("Effect",),))]
    built_in = [f"{role.replace(' ', '_')} nausea" for role in roles]
    found = extracted("nausea/Effect from aspirin/Drug", "Leads_to aspirin nausea", "Mild_|_rare nausea", *built_in)
    write_brat(tmp_path / "out", [found], ["Drug", "Effect"], [*roles.values(), *own])
    reading = read_documents(tmp_path / "out")
    assert linked_words(reading.documents[0]) == [
        ("Leads_to", "aspirin", "nausea"),
        ("Mild_rare", "nausea"),
        *((role, "nausea") for role in roles),
    ]
    assert (tmp_path / "out" / "annotation.conf").read_text().splitlines() == [
        *("[entities]", "Drug", "Effect", "[relations]", "Leads_to\tArg1:<ENTITY>, Arg2:<ENTITY>", "[events]"),
        "[attributes]",
        *(f"{role}\tArg:<ENTITY>" for role in ("Negated", "Past", "Hypothetical", "Other_person", "Mild_rare")),
    ]


def records(*results):
    """The table's columns of spans, with their header first."""
    header, rows = link_table(results)
    kept = [n for n in range(1, header.index("relations")) if not header[n].endswith(" term")]
    return [tuple(row[n] for n in kept) for row in [header, *rows]]


def test_a_row_has_all_that_is_known_of_a_record():
    found = extracted(
        "Aspirin/Drug 5mg/Dose gave no rash/Effect", "Of 5mg Aspirin", "Causes Aspirin rash", "negated rash", drug="x"
    )
    header, (row,) = link_table([found])
    assert list(zip(header, row, strict=True)) == [
        *(("id", "d"), ("Drug", "Aspirin"), ("Drug term", "aspirin"), ("Dose", "5mg"), ("Effect", "rash")),
        *(("relations", "Causes | Of"), ("confidence", 0.9)),
        *(("negated", True), ("past", False), ("hypothetical", False), ("other person", False)),
        *(("sentence", "Aspirin 5mg gave no rash"), ("file_drug", "x")),
    ]


def test_an_ingredient_is_one_row_whatever_it_lacks():
    text = "2/Quantity cups/Unit flour/Food , 3/Quantity eggs/Food , a pinch/Unit salt/Food"
    found = extracted(text, "Amount 2 flour", "Measure cups flour", "Amount 3 eggs", "Measure pinch salt")
    assert records(found) == [
        ("Quantity", "Unit", "Food"),
        ("2", "cups", "flour"),
        ("3", "", "eggs"),
        ("", "pinch", "salt"),
    ]


def test_each_drug_keeps_its_own_dose_for_each_effect():
    causes = [f"Causes {drug} {effect}" for drug in ("aspirin", "ibuprofen") for effect in ("nausea", "rash")]
    text = "aspirin/Drug 5mg/Dose and ibuprofen/Drug cause nausea/Effect and rash/Effect"
    assert records(extracted(text, "Of 5mg aspirin", *causes))[1:] == [
        ("aspirin", "5mg", "nausea"),
        ("aspirin", "5mg", "rash"),
        ("ibuprofen", "", "nausea"),
        ("ibuprofen", "", "rash"),
    ]


def test_two_relations_to_one_label_have_a_column_each():
    text = "aspirin/Drug eased pain/Ill but gave mild/Grade rash/Ill"
    assert records(extracted(text, "Treats aspirin pain", "Causes aspirin rash", "Rates mild rash")) == [
        ("Drug", "Ill (Treats)", "Grade (Causes)", "Ill (Causes)"),
        ("aspirin", "pain", "mild", "rash"),
    ]


def test_two_ends_of_one_label_stay_apart():
    found = extracted("aspirin/Drug boosts warfarin/Drug 5mg/Dose", "Boosts aspirin warfarin", "Of 5mg warfarin")
    assert records(found) == [
        ("Drug", "Dose", "Drug (second end of Boosts)"),
        ("aspirin", "", "warfarin"),
        ("warfarin", "5mg", ""),
    ]


def test_a_users_role_gives_a_row_and_a_built_in_one_does_not():
    alone = extracted("no rash/Effect or fever/Effect", "Side_effect rash", "negated rash", "negated fever")
    joined = extracted("aspirin/Drug gave nausea/Effect", "Causes aspirin nausea", "Side_effect nausea")
    header, rows = link_table([alone, joined])
    cells = [[row[header.index(name)] for name in ("Drug", "Effect", "relations", "negated")] for row in rows]
    assert cells == [["", "rash", "Side effect", True], ["aspirin", "nausea", "Causes | Side effect", False]]


def test_labels_do_not_take_the_names_of_other_columns():
    header, _ = link_table([extracted("a/ID b/Sentence", "In a b", id=1)])
    assert [header[1], header[2], header[-1]] == ["span_ID", "span_Sentence", "file_id"]


def test_long_lists_are_not_multiplied():
    items = [(f"{label}{number}", label) for label in "ABCDEF" for number in range(10)]
    text = " ".join(["hub/Drug", *map("/".join, items)])
    assert len(link_table([extracted(text, *(f"Has hub {word}" for word, _ in items))]).rows) == len(items)


@given(
    st.lists(st.sampled_from("ABCD"), min_size=6, max_size=6),
    st.sets(st.tuples(st.sampled_from("RS"), st.sampled_from([*permutations("uvwxyz", 2), *"uvw"])), max_size=25),
)
def test_records_hold_every_link_and_only_spans_that_their_links_join(labels, links):
    text = " ".join(map("/".join, zip("uvwxyz", labels, strict=True)))
    found = extracted(text, *(" ".join([relation, *ends]) for relation, ends in sorted(links, key=str)))
    joined = records_in(found, Layout(kinds_in(found)))
    assert {link for record in joined for link in record.links} == set(found.links)
    assert len(joined) <= MOST_RECORDS_A_SPAN * len(found.spans)
    for record in joined:
        assert {span[:2] for span in record.spans.values()} == {end for link in record.links for end in link.ends}
        assert len(record.spans) == 1 + sum(len(link.ends) == 2 for link in record.links)


def test_a_project_exports_its_links(tmp_path):
    seeds = read_seeds(File("s.csv", b"label,term\nEffect,rash\n"))
    project = Project.create(tmp_path / "p", ["I have no rash."], seeds, settings="paper", pipeline="blank:en")
    for to in ("jsonl", "brat"):
        project.export(out := tmp_path / f"out.{to}", to)
        assert linked_words(read_documents(out).documents[0]) == [("negated", "rash")]
    project.export(out := tmp_path / "links.csv", "links-csv")
    (header,) = csv.reader(out.read_text("utf-8-sig").splitlines())
    assert header == ["id", "relations", "confidence", "negated", "past", "hypothetical", "other person", "sentence"]
