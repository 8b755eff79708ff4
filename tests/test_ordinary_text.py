"""What terms find, and do not find, in text as people write it."""

import hashlib

import pytest
from helpers import PLAIN, TAGGED, UNTAGGED, found_in, labelled, rules_of, snapshot_of
from hypothesis import given
from hypothesis import strategies as st

from patternlearn import Project
from patternlearn.corpus.annotation import annotate, untagged
from patternlearn.corpus.bonds import Bonds
from patternlearn.corpus.layers import Layers
from patternlearn.language.gazetteers import GAZETTEERS, gazetteer
from patternlearn.language.stored_keys import current_key
from patternlearn.language.tokenizer import term_key, token_offsets
from patternlearn.language.words import stop_words, zipf
from patternlearn.models.possible import PossibleSpans

EXACT = PLAIN.changed(fuzzy=False)


def found(seed, text, pipeline=TAGGED):
    return [words for words, _ in labelled(text, rules_of(Thing=[seed]), EXACT, pipeline)]


@pytest.mark.parametrize(
    ("seed", "text", "expected"),
    [
        ("MAP", "I drew a map. Map it again. The MAP fell, as MAPs do.", ["MAP", "MAPs"]),
        ("FISH", "We went fishing for fish, and did a FISH test.", ["FISH"]),
        ("AIDS", "She has hearing aids. He has AIDS.", ["AIDS"]),
        ("LIPITOR", "I take Lipitor, or lipitor.", ["Lipitor", "lipitor"]),
        ("HIV", "tested for hiv", ["hiv"]),
        ("JAPAN", "Japan won, and so I flew to Japan.", ["Japan", "Japan"]),
        ("lead", "This led to an LED. It leads to lead in the leads.", ["lead", "leads"]),
        ("ice", "I was icing it with ice.", ["ice"]),
        ("stroke", "She stroked the cat after two strokes.", ["strokes"]),
        ("prescribe", "She prescribed it.", ["prescribed"]),
        ("feel tired", "I felt tired.", ["felt tired"]),
        ("HER2-", "It is HER2-positive, not HER2- at all.", ["HER2-"]),
        (".NET", "It was a loss. Net income fell.Net gain. We use .NET daily.", [".NET"]),
        ("C", "I write C++ and C# at 30 °C in R&C, and also C.", ["C"]),
        ("D", "Our R&D needs vitamin D.", ["D"]),
        ("fatigue", "She has fatigue++ today.", ["fatigue"]),
        ("C++", "I write C++ and C.", ["C++"]),
        ("A+", "Take a + b or a+b, with blood of type A+ only.", ["A+"]),
        ("node", "A node runs node.js.", ["node"]),
        ("cocaine", "Both cocaine- and cocaine-\ninduced fits", ["cocaine", "cocaine"]),
        ("Crohn's disease", "I have Crohn&#39;s disease.", ["Crohn&#39;s disease"]),
        ("Crohn's disease", "&quot;Crohn&amp;#39;s disease&quot;", ["Crohn&amp;#39;s disease"]),
        ("Sjögren", "Sj&ouml;gren &amp; Sjögren", ["Sj&ouml;gren", "Sjögren"]),
        ("holy basil", "holy&nbsp;basil, holy <b>basil</b>, holy<br>basil", ["holy&nbsp;basil", "holy <b>basil"]),
        (
            "aspirin",
            "See https://x.org/aspirin-facts, www.aspirin.de, aspirin.com or aspirin@x.org: aspirin",
            ["aspirin"],
        ),
        ("aspirin", '<a href="aspirin.html">aspirin</a>', ["aspirin"]),
        ("webmd.com", "I read webmd.com.", ["webmd.com"]),
        ("ibuprofen", "I took ibu-\nprofen and ibu-\r\nprofen.", ["ibu-\nprofen", "ibu-\r\nprofen"]),
        ("ibuprofen", "ibu\xadprofen, ibu\xad\nprofen", ["ibu\xadprofen", "ibu\xad\nprofen"]),
        ("ibuprofen", "ibu\u200bpro\u200bfen, ibuprofen¹", ["ibu\u200bpro\u200bfen", "ibuprofen"]),
        ("bad headache", "two bad head-\naches", ["bad head-\naches"]),
        ("ache", "a head-\nache", []),
        ("cm2", "5 cm² or 5 cm", ["cm²"]),
    ],
)
def test_what_a_term_finds(seed, text, expected):
    assert found(seed, text) == expected


@pytest.mark.parametrize(
    ("seed", "text", "expected"),
    [
        ("头疼", "3天头疼", "头疼"),
        ("CT", "做了CT检查", "CT"),
        ("アスピリン", "アスピリンを飲んだ", "アスピリン"),
        ("コーヒー", "2杯のコーヒーを", "コーヒー"),
        ("ilaç", "İlaç aldım", "İlaç"),
        ("ağrı", "ÇOK AĞRI", "AĞRI"),
        ("Fußpilz", "GEGEN FUSSPILZ", "FUSSPILZ"),
    ],
)
def test_other_scripts_and_cases(seed, text, expected):
    assert found(seed, text, UNTAGGED) == [expected]


def test_an_acronym_that_never_occurs_points_at_the_word_and_both_spellings_find_both(tmp_path):
    project = Project.create(
        tmp_path / "p", ["a map, a pain"], [("A", "MAP"), ("A", "PAIN"), ("A", "pain")], settings=EXACT
    )
    assert [hit.warning for hit in project.seed_hits() if not hit.hits] == [
        "The seed 'MAP' never occurs. The text has 'map'."
    ]
    assert found_in(project) == [("pain", "A")]


def test_names_with_marks_can_be_proposed_whole_and_markup_cannot():
    text = 'We use C++, C#, .NET and node.js&nbsp;&amp; <span class="tool">more</span>, see https://tools.org/list now.'
    corpus = annotate([text], TAGGED)
    phrases, possible = (
        set(corpus.spellings(spans)) for spans in (Layers(corpus)["phrase"], PossibleSpans(corpus).all())
    )
    assert phrases & possible >= {"C++", "C#", ".NET", "node.js"}
    pieces = {"C", "NET", "node", "js", "nbsp", "amp", "span", "class", "tool", "https", "tools", "list"}
    assert (phrases | possible) & pieces == set()
    assert [words for words in phrases | possible if "<" in words or "://" in words] == []


def test_a_pattern_does_not_cut_a_name_or_an_address():
    rules = rules_of([("Tool", "use [X]")], Tool=["make"])
    assert labelled("We use C++. We use https://x.org. We use Rust.", rules) == [("Rust", "Tool")]


def test_a_patterns_word_may_be_several_tokens_of_a_script_without_spaces():
    rules = rules_of([("Drug", "3天吃了 [X]")], Drug=["药"])
    assert labelled("3天吃了Lipitor", rules) == [("Lipitor", "Drug")]


def test_each_language_has_its_own_words():
    assert min(zipf("weiß", "de"), zipf("άνθρωπος", "el"), zipf("AĞRI", "tr")) > 4
    assert stop_words("fr") >= {"l", "d", "qu"}

    def may_end_a_term(language):
        corpus = untagged(["xq-zorbed"], language)
        return Bonds(corpus, Layers(corpus).__getitem__, use_counts=False).strength[2] > 0.5

    assert (may_end_a_term("en"), may_end_a_term("de")) == (False, True)


def test_have_and_do_are_verbs_unless_they_help_one():
    text = "I have a rash. I have never had one. Did it help? I do not know, but I did yoga. She has been ill."
    corpus = annotate([text], TAGGED)
    forms = [corpus.forms[number] for number in corpus.form]
    kinds = [form.pos for form in forms if form.lemma in ("have", "do")]
    assert kinds == ["verb", "aux", "verb", "aux", "aux", "verb", "aux"]


def test_the_built_in_word_lists_never_change():
    digest = hashlib.sha256("\n".join(key for name in GAZETTEERS for key in gazetteer(name)).encode())
    assert digest.hexdigest()[:16] == "7dce0792c6edc34b"


PIECES = ["a", "Zoë", " ", "\n", "-", "&amp;", "&#39;", "&nbsp;", "&x;", "s", "头", "ア", "²", "½", "ß", "İ", "US", "℃"]
TEXTS = st.lists(st.sampled_from([*PIECES, "<b>", "www.", "+", "\u200b", "1", ".", "💊"]), max_size=12).map("".join)


@given(TEXTS)
def test_tokens_have_their_offsets_in_the_text_as_given_and_todays_keys_need_no_migration(text):
    corpus = untagged([text], "en")
    places = [place[1:] for place in corpus.offsets(corpus.tokens)]
    assert places == token_offsets(text)
    assert [text[start:end] for start, end in places] == [corpus.forms[number].spelling for number in corpus.form]
    key = term_key(text, "en")
    assert key == " ".join(corpus.term_keys(corpus.tokens)) == current_key(key) == current_key(key, text)


def test_a_stop_word_in_a_headline_begins_no_term():
    corpus = snapshot_of(["WINNERS OF DUTCH CUP", "The WHO said so."]).text.corpus()
    found = corpus.spellings(PossibleSpans(corpus).all())
    assert {"WHO", "DUTCH CUP", "WINNERS OF DUTCH CUP"} <= set(found)
    assert not {"OF", "OF DUTCH", "WINNERS OF"} & set(found)
