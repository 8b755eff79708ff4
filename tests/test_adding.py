"""Adding and removing documents, and caches that cannot go stale."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import CHAIN, found_in, lexicon

from patternlearn import InputError, Project, Settings, read_documents
from patternlearn.cache import Cache
from patternlearn.extraction.spans import extract
from patternlearn.learners.default.estimate import term_model
from patternlearn.readers.files import File


def ids(project):
    return [document.id for document in project.documents]


def table(content):
    return read_documents(File("more.csv", content)).documents


def test_adding_again_adds_only_what_is_new(chain):
    first, grown = b"text\nThanks\nThanks\n", b"text\nThanks\nThanks\nshe took sigma\n"
    assert [chain.add_documents(table(content))[:2] for content in (first, first, grown)] == [(2, 0), (0, 2), (1, 2)]
    assert chain.add_documents(CHAIN).added == 0
    assert ids(chain) == [str(number) for number in range(1, 14)]


def test_ids_stay_distinct(chain):
    given = table(b"id,text\n3,one\nx,two\nx,three\n")
    assert chain.add_documents(given).renamed == {"3 (2)": "3", "x (2)": "x"}
    assert (ids(chain)[-3:], chain.add_documents(given).added) == (["3 (2)", "x", "x (2)"], 0)


def test_two_processes_that_add_the_same_file_add_it_once(chain):
    with ThreadPoolExecutor() as pool:
        added = pool.map(lambda _: Project(chain.folder).add_documents(["one", "two"]).added, range(4))
    assert (sorted(added), len(chain.documents)) == ([0, 0, 0, 2], len(CHAIN) + 2)


def test_nothing_is_added_if_indexing_fails(chain):
    def fail(stage, done, total):
        raise KeyboardInterrupt

    before = chain.revision
    with pytest.raises(KeyboardInterrupt):
        chain.add_documents(["she took sigma"], index=fail)
    assert (chain.revision, len(chain.documents)) == (before, len(CHAIN))
    chain.add_documents(["she took sigma"], index=lambda *_: None)
    assert Project(chain.folder).is_indexed


def test_adding_is_undone_by_itself(chain):
    learned = lexicon(chain)
    chain.add_documents(["she took sigma"])
    assert chain.undo().summary == "adding 1 document"
    assert (lexicon(chain), len(chain.documents)) == (learned, len(CHAIN))
    chain.add_documents(["she took kappa"])
    chain.learn()
    assert (lexicon(chain), chain.positions[-2:]) == (learned | {"kappa": "Drug"}, [9, 11])


def test_a_removed_document_leaves_the_spans_and_the_learner(chain):
    chain.undo()
    chain.remove_documents([6])
    chain.learn()
    assert ("omega" in lexicon(chain), "7" in ids(chain), chain.text(7)) == (False, False, CHAIN[7])
    assert [len(spans) for _, spans in chain.extract()] == [1] * (len(CHAIN) - 1)
    for wrong in ([6], [99], chain.positions):
        with pytest.raises(InputError):
            chain.remove_documents(wrong)


def test_adding_while_another_process_tags_spoils_nothing(forum, tmp_path):
    texts, seeds = [document.text for document in forum.documents[:30]], [("Condition", "headache")]
    project = Project.create(tmp_path / "p", texts, seeds, settings=forum.settings.changed(encoder="none"))

    def add_meanwhile(stage, done, total):
        if stage == "Tagging":
            Project(project.folder).add_documents(["They put me on slippery elm."])
            assert project.revision

    project.index(add_meanwhile)
    assert Project(project.folder).search("put i on [X @phrase]", 1000)[1][-1].document == len(texts)


def test_a_replaced_word_list_with_as_many_hits_is_not_taken_for_the_old(tmp_path):
    def form_view(folder, *lists):
        settings = Settings.preset("default").changed(encoder="none")
        Project.create(folder, CHAIN, [("Drug", "alpha")], settings=settings, pipeline="blank:en")
        for terms in lists:
            (project := Project(folder)).add_word_list("mine", terms)
            project.index()
        return term_model(Project(folder).snapshot()).views.matrices["Form"].tolist()

    replaced = form_view(tmp_path / "replaced", ["itchy"], ["omega"])
    assert replaced == form_view(tmp_path / "fresh", ["omega"]) != form_view(tmp_path / "old", ["itchy"])


def test_a_snapshot_does_not_change(chain):
    snapshot, before = chain.snapshot(), list(chain.extract())
    chain.add_documents(["she took sigma"])
    chain.rename_label("Drug", "Remedy")
    chain.learn()
    assert ("sigma", "Remedy") in found_in(chain)
    assert list(extract(snapshot)) == before


def test_a_result_is_made_once_for_each_input_however_many_threads_ask():
    made, started = [], threading.Barrier(4)

    def double(number):
        made.append(number)
        return 2 * number

    def ask(number):
        started.wait()
        return cache.get(double, number, kept=2)

    cache = Cache()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, [1, 2, 1, 2])) == [2, 4, 2, 4]
    assert sorted(made) == [1, 2]


def test_loading_the_encoder_leaves_no_device_id(tmp_path):
    from huggingface_hub.constants import HF_HUB_CACHE

    embed = (
        "from patternlearn.corpus import encoder as e, encoder_files as f; e.Embeddings(f.DEFAULT_ENCODER).of(['zinc'])"
    )
    # onnxruntime keeps quiet by itself where it finds CI set.
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "ORT_", "CI", "GITHUB_"))}
    subprocess.run(
        [sys.executable, "-c", embed], env=kept | {"HOME": str(tmp_path), "HF_HUB_CACHE": HF_HUB_CACHE}, check=True
    )
    assert [path.name for path in tmp_path.rglob("*") if path.is_file() and "huggingface" not in str(path)] == []
