import shutil

import pytest

from patternlearn import Decision, Document, InputError, Project, Settings, read_documents
from patternlearn.corpus.documents import GoldSpan
from patternlearn.locations import SITE

NAMES = ["zorba", "quill", "vexen", "myrna", "plonk", "drubb"]
RULES = Settings.preset("default").changed(estimate=False, min_support=3, without_layers=["noun_phrase"])


def annotated(text, **columns):
    """`{label word}` marks a span."""
    plain, spans = "", []
    for number, piece in enumerate(text.replace("}", "{").split("{")):
        if number % 2:
            label, piece = piece.split(" ", 1)
            spans.append(GoldSpan(len(plain), len(plain) + len(piece), label))
        plain += piece
    return Document("d", plain, tuple(spans), columns)


def induced(tmp_path, texts, **changes):
    documents = [annotated(text) if isinstance(text, str) else text for text in texts]
    project = Project.create(tmp_path / "p", documents, settings=RULES.changed(**changes), pipeline="blank:en")
    project.induce()
    return project


def found(project, text):
    ((document, spans),) = project.extract([text])
    return [(document.text[span.start : span.end], span.label, span.rule.split(":")[0]) for span in spans]


def test_the_shortest_precise_pair_is_kept_and_runs_on_new_text(tmp_path):
    texts = [f"we flew to {{Town {name}}} again" for name in NAMES] + [f"we went to {name}s again" for name in NAMES]
    project = induced(tmp_path, texts)
    assert [str(rule.pattern) for rule in project.patterns()] == ['strict: "flew" "to" [X shape:x]']
    assert found(project, "I flew to gondor and went to bed") == [("gondor", "Town", "pattern")]


def test_patterns_feed_each_other_until_nothing_changes(tmp_path):
    texts = [f"meet {{Name {name}a}} or {{Name {name}b}} or {{Name {name}c}} now" for name in NAMES]
    texts += [f"so {name}d or {name}e or {name}f now" for name in NAMES]
    project = induced(tmp_path, texts, priors_add=False, without_layers=["noun_phrase", "edges"])
    assert [text for text, *_ in found(project, "meet ann or bob or cyd or dee")] == ["ann", "bob", "cyd", "dee"]
    assert found(project, "tea or milk") == []


def test_priors_add_and_remove_labels_and_can_be_switched_off(tmp_path):
    texts = [f"we flew to {{Town {name}}}" for name in NAMES] + [f"{name}s like bed" for name in NAMES]
    project = induced(tmp_path, texts, without_layers=["edges", "noun_phrase"])
    text = "zorba was shut so we flew to bed"
    assert found(project, text) == [("zorba", "Town", "prior")]
    project.configure(priors_add=False, priors_remove=False)
    assert found(project, text) == [("bed", "Town", "pattern")]


def test_a_name_spreads_through_its_document_where_the_training_text_bears_that_out(tmp_path):
    people = [
        f"ask {{Person Jo {name.title()}}}\n\n{n} {name}s {{Person {name.title()}}} {name}y"
        for n, name in enumerate(NAMES)
    ]
    firms = [
        f"buy {{Firm Big {name.title()}co}}\n\n{n} {name}z {name.title()}co {name}w" for n, name in enumerate(NAMES)
    ]
    project = induced(tmp_path, people + firms, priors_add=False, min_support=6)
    spans = found(project, "ask Jo Kent\n\nbuy Big Apple\n\nKent, Apple")
    assert spans[2:] == [("Kent", "Person", "document")]
    assert found(project, "Kent, Apple") == []


def test_a_word_list_and_a_layer_that_comes_with_the_text_are_aligned(tmp_path):
    def with_layer(text, start, end):
        return annotated(text, layers=[{"start": start, "end": end, "label": "cue"}])

    texts = [with_layer(f"{name} {{Town {name}s}}", 0, 5) for name in NAMES]
    texts += [f"{name}a {name}b" for name in NAMES] + [f"{name}c {{Fruit {name}f}}" for name in NAMES]
    project = induced(tmp_path, texts, priors_add=False)
    project.add_word_list("fruit", [f"{name}f" for name in NAMES] + ["kiwi"])
    project.induce()
    assert found(project, with_layer("near rome", 0, 4)) == [("rome", "Town", "pattern")]
    assert found(project, "near kiwi") == [("kiwi", "Fruit", "pattern")]


def test_documents_that_nobody_annotated_are_not_negatives(tmp_path):
    texts = [f"we flew to {{Town {name}}}" for name in NAMES]
    project = induced(tmp_path, texts + [Document("u", f"we flew to {name}s") for name in NAMES])
    assert found(project, "we flew to gondor")[0][:2] == ("gondor", "Town")


def test_without_annotations_it_says_so(tmp_path):
    with pytest.raises(InputError, match="needs annotated spans"):
        Project.create(tmp_path / "p", ["Some text."], pipeline="blank:en").induce()


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    articles = read_documents(SITE / "sample_data" / "news" / "articles.jsonl").documents
    project = Project.create(tmp_path_factory.mktemp("news"), articles[:54], settings=RULES.changed(estimate=True))
    project.induce()
    return project, articles[54:]


def test_the_estimate_improves_on_the_rules_and_is_stored(news, tmp_path):
    project, held_out = news
    copy = shutil.copytree(project.folder, tmp_path / "copy", ignore=shutil.ignore_patterns("cache"))
    assert list(Project(copy).extract(held_out)) == list(project.extract(held_out))
    assert project.evaluate(held_out)[0].f1 > project.evaluate(held_out, rules_only=True)[0].f1 > 70
    rules = {span.rule.split(":")[0] for _, spans in project.extract(held_out, rules_only=True) for span in spans}
    assert rules == {"pattern", "prior", "document"}


def test_a_rejected_pair_stays_out_of_the_next_induction(news, tmp_path):
    project = Project(shutil.copytree(news[0].folder, tmp_path / "copy"))
    first, *rest = project.patterns()
    project.decide([Decision(first.item.id, "reject")])
    project.configure(estimate=False)
    project.induce()
    assert [rule.pattern for rule in project.patterns()] == [rule.pattern for rule in rest]


def test_alignment_proposes_patterns_into_a_round(forum):
    forum.configure(aligned_patterns=200, patterns_per_round=100, pattern_threshold=0.05, min_pattern_precision=0)
    aligned = [item for item in forum.queue() if item.text.startswith("strict:")]
    assert aligned
    assert all(item.evidence["counts"]["p"] >= 2 and item.evidence["unlabelled"] for item in aligned)
