"""Real processes are killed, disks fill, caches rot, and projects come from strangers."""

import random
import resource
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from patternlearn import Decision, InputError, Project
from patternlearn.project.jobs import Job

WORKER = """
import itertools, sys
from patternlearn import Decision, Project
project = Project(sys.argv[1])
if sys.argv[2] == "deciding":
    for number in itertools.count():
        project.decide([Decision(project.term("Drug", f"{sys.argv[3]} {number}"), "accept")])
        print(number, flush=True)
project.learn(50, progress=lambda stage, *_: stage == sys.argv[2] and print(flush=True))
"""


def killed(folder, stage, seconds, name=""):
    """Kill a worker some time after it reaches a stage, and return the lines that it had printed."""
    command = [sys.executable, "-c", WORKER, folder, stage, name]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as worker:
        first = worker.stdout.readline()
        time.sleep(seconds)
        worker.kill()
        assert first
        assert worker.wait() < 0
        return [first, *worker.stdout]


def test_a_kill_while_deciding_loses_no_saved_decision(forum):
    luck = random.Random(0)
    for name in ("a", "b", "c"):
        saved = killed(forum.folder, "deciding", luck.uniform(0, 0.2), name)
        assert {f"{name} {int(n)}" for n in saved} <= {term.text for term in Project(forum.folder).terms()}


def test_a_kill_while_indexing_or_learning_leaves_a_project_that_goes_on(forum, tmp_path):
    forum.decide([Decision(forum.term("Drug", "ginger"), "accept")])
    whole = forum.fork(tmp_path / "whole")
    for file in forum.folder.glob("cache/**/*.npz"):
        if not file.name.startswith("embeddings"):
            file.unlink()
    for stage, seconds in (("Tagging", 0.5), ("Describing terms", 0.1), ("Learning", 0.7)):
        killed(forum.folder, stage, seconds)
    reopened = Project(forum.folder)
    reopened.learn(1)
    whole.learn(reopened.steps[-1].round)
    assert reopened.terms_csv() == whole.terms_csv()


@pytest.mark.parametrize(
    "damage",
    [lambda content: content[: len(content) // 2], lambda content: content[:200] + b"xx" + content[202:], None],
)
def test_a_damaged_cache_changes_nothing(forum, tmp_path, damage):
    whole = forum.fork(tmp_path / "whole")
    (forum.folder / "cache" / "job.json").write_text("[1, 2")
    for file in forum.folder.glob("cache/**/*.*"):
        file.write_bytes(damage(file.read_bytes())) if damage else file.unlink()
    assert Project(forum.folder).queue() == whole.queue() != []
    assert Job(forum.folder).status().state == "idle"


def test_a_full_disk_refuses_the_write_and_keeps_the_rest(forum):
    forum.decide([Decision(forum.term("Drug", "ginger"), "accept")])
    history, size = forum.history, (forum.folder / "project.sqlite").stat().st_size
    for file in forum.folder.glob("cache/*/views-*"):
        file.unlink()
    result = subprocess.run(
        [sys.executable, "-m", "patternlearn", "learn", forum.folder],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, "Check the disk's space" in result.stderr, "Traceback" in result.stderr) == (
        1,
        True,
        False,
    )
    assert Project(forum.folder).history == history
    assert not list(forum.folder.glob("cache/**/*.partial"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("PRAGMA user_version = 99", "theirs has format version 99"),
        ("CREATE TRIGGER t AFTER INSERT ON log BEGIN DELETE FROM documents; END", "holds code"),
        ("UPDATE log SET data = '{}' WHERE kind = 'seeds'", "cannot be read as a project"),
    ],
)
def test_someone_elses_project_is_checked(forum, tmp_path, change, message):
    shutil.copy(forum.folder / "project.sqlite", theirs := tmp_path / "theirs")
    with closing(sqlite3.connect(theirs)) as connection:
        connection.executescript(change)
    with pytest.raises(InputError, match=message):
        Project.from_file(theirs, tmp_path / "mine")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["forum", "theirs"]


def test_nothing_in_a_project_names_a_path(forum, tmp_path):
    with closing(sqlite3.connect(forum.folder / "project.sqlite")) as connection:
        connection.executescript(
            "UPDATE facts SET value = json_set(value, '$[1]', '/../../x') WHERE name = 'beginning'"
        )
    project = Project(forum.folder)
    project.index()
    assert project.snapshot().text.source.digest == "/../../x"
    assert project.snapshot().text.cache.folder.parent == forum.folder / "cache"
    assert [path.name for path in tmp_path.iterdir()] == ["forum"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("""UPDATE facts SET value = '"en_trap"' WHERE name = 'pipeline'""", "'en_trap' is not installed"),
        (
            "UPDATE log SET data = json_set(data, '$.changes.encoder', 'some/model') WHERE number = 1",
            "patternlearn fetch some/model",
        ),
    ],
)
def test_a_project_neither_imports_nor_fetches_what_it_names(forum, tmp_path, monkeypatch, change, message):
    (tmp_path / "en_trap.py").write_text("raise SystemExit('It ran.')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **__: pytest.fail("It fetched."))
    with closing(sqlite3.connect(forum.folder / "project.sqlite")) as connection:
        connection.executescript(change)
    with pytest.raises(InputError, match=message):
        Project(forum.folder).queue()
