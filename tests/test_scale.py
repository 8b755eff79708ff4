"""Shards, workers and early starts give what the plain way gives."""

import json
import re
import shutil
import subprocess
import sys
import tracemalloc
from itertools import count, islice

import numpy as np
import pytest

from patternlearn import Decision, InputError, Project, read_documents
from patternlearn.cache import Cache
from patternlearn.corpus import annotation, shards
from patternlearn.language.pipelines import ENGLISH
from patternlearn.models.softmax import Effort, WithIntercept, fit_softmax
from patternlearn.readers import texts as readers


def forms(corpus):
    return [corpus.forms[number] for number in corpus.form]


@pytest.fixture
def texts(forum):
    return [document.text for document in forum.documents]


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 3000)


def test_our_network_gives_spacys_tags(texts):
    ours, theirs = annotation._Tagger(ENGLISH), annotation._Tagger(ENGLISH)
    assert ours.network
    theirs.network = None
    given = ["", "Hi", *texts[:150], " ".join(texts[150:])]
    assert forms(ours.annotate(given)) == forms(theirs.annotate(given))


def test_the_fitter_finds_the_weights_that_scikit_learn_finds():
    from sklearn.linear_model import LogisticRegression

    generator = np.random.default_rng(0)
    inputs, classes = generator.normal(size=(200, 5)).astype(np.float32), generator.integers(3, size=200)
    weights = fit_softmax(WithIntercept(inputs), np.eye(3)[classes], np.array([0, 1, 1, 1, 1, 1]), Effort(50))
    expected = LogisticRegression(tol=1e-8).fit(inputs, classes)
    assert weights == pytest.approx(np.vstack([expected.intercept_, expected.coef_.T]), abs=3e-3)


@pytest.mark.usefixtures("small_shards")
def test_added_text_joins_the_stored_corpus(texts, tmp_path):
    cache = Cache(tmp_path / "shards")
    shards.index_corpus(texts[:300], "blank:en", cache)
    assert cache.has("joined")
    grown, fresh = (shards.index_corpus(texts, "blank:en", kept) for kept in (cache, Cache()))
    assert (grown.forms, grown.form.tolist(), grown.texts) == (fresh.forms, fresh.form.tolist(), texts)
    other = shards.index_corpus(texts[::-1], "blank:en", cache)
    assert forms(other) == forms(annotation.untagged(texts[::-1], "en"))


@pytest.mark.usefixtures("small_shards")
def test_an_interrupted_init_resumes_from_its_shards(texts, tmp_path):
    def create(given=texts):
        return Project.create(tmp_path / "p", given, pipeline="blank:en", resume=True)

    def interrupt(stage, done, total):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        create().index(interrupt)
    with pytest.raises(InputError, match="already exists"):
        create(texts[1:])
    reports = []
    create().index(lambda stage, done, total: reports.append(done))
    assert reports[0] == 5
    with pytest.raises(InputError, match="already exists"):
        create()


@pytest.mark.usefixtures("small_shards")
def test_decisions_on_the_first_part_carry_over(forum, texts, tmp_path):
    seeds = [(term.label, term.text) for term in forum.terms()]
    project = Project.create(
        tmp_path / "p", texts, seeds, settings=forum.settings.changed(encoder="none"), pipeline="blank:en"
    )
    early = []

    def curate(stage, done, total):
        if stage == "Tagging" and total > 2 and not early:
            first = Project(project.folder).first_part()
            early.extend(first.queue())
            assert max(example[0] for item in early for example in item.evidence["examples"]) < 30
            assert not first.decide([Decision(early[0].id, "accept")])

    project.prepare(curate)
    assert project.is_indexed
    assert project.verdicts(early) == {early[0].id: "accept"}
    project.advance()
    assert max(example[0] for item in project.queue() for example in item.evidence["examples"]) > 100


def test_stored_candidates_show_without_the_corpus(forum):
    shown = forum.queue()
    shutil.rmtree(forum.folder / "cache")
    reopened = Project(forum.folder)
    assert (reopened.queue(), reopened.text(5)) == (shown, forum.text(5))
    assert not (forum.folder / "cache").exists()


def test_a_warm_project_proposes_what_a_cold_one_does(forum, tmp_path):
    cold = forum.fork(tmp_path / "cold")
    forum.warm_up()
    assert forum.queue() == cold.queue()


@pytest.mark.usefixtures("small_shards")
def test_endless_text_streams(forum):
    read = count()
    endless = (f"I took prednisone on day {next(read)}." for _ in count())
    found = [spans[0].term for _, spans in islice(forum.extract(endless, rules_only=True), 1000)]
    assert found == ["prednisone"] * 1000
    assert next(read) < 20_000


def test_large_jsonl_is_read_in_parts(texts, tmp_path, monkeypatch):
    monkeypatch.setattr(readers, "_PART_BYTES", 5000)
    lines = [json.dumps({"body": text}) for text in texts]
    (path := tmp_path / "a.jsonl").write_text("\n\n".join([*lines, "{}"]))
    parts, whole = list(readers.read_in_parts(path)), read_documents(path)
    assert len(parts) > 10
    assert [document for part in parts for document in part.documents] == whole.documents
    assert parts[-1].skipped == whole.skipped != []


def test_a_huge_document_and_a_huge_sentence_take_bounded_memory(forum):
    text = "I took prednisone for a rash today. " * 28_000 + "and then " * 2500 + "prednisone"
    tracemalloc.start()
    ((_, spans),) = forum.extract([text], rules_only=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(text) > 1_000_000, len(spans), spans[-1].end) == (True, 56_001, len(text))
    assert peak < 500e6


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers, on loopback."""

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        running.append(subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=tmp_path))
        return running[-1].stderr

    running = []
    try:
        log = start("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0")
        address = next(found[1] for line in log if (found := re.search(r"Scheduler at: +(\S+)", line)))
        for log in [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]:
            next(line for line in log if "Registered to" in line)
        yield address, running[1:]
    finally:
        for process in running:
            process.kill()
            process.communicate()


@pytest.mark.usefixtures("small_shards")
def test_a_cluster_gives_the_local_output_even_if_a_worker_dies(forum, texts, cluster, tmp_path):
    address, workers = cluster
    forum.learn(2)
    local = list(forum.extract(texts))
    assert list(forum.extract(texts, scheduler=address)) == local

    def kill_a_worker(stage, done, total):
        if done == 3:
            workers[0].kill()

    remote = shards.index_corpus(texts, ENGLISH, Cache(), kill_a_worker, address)
    assert workers[0].poll() is not None
    assert forms(remote) == forms(annotation.annotate(texts, ENGLISH))
    assert list(forum.extract(scheduler=address)) == list(forum.extract())
