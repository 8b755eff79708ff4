"""Proxies, full disks, kills and read-only installations, each with a local stand-in."""

import os
import resource
import signal
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest

from patternlearn.corpus import encoder
from patternlearn.errors import InputError
from patternlearn.project.jobs import Job

IMPATIENT = """
from patternlearn import cli
from patternlearn.language import downloads, pipelines
downloads.SILENT_SECONDS, pipelines.find_spec = 1, lambda name: None
if {skips_tagger}:
    pipelines._download = lambda folder: None
cli.main()
"""


def command(*arguments, code="from patternlearn import cli; cli.main()", **options):
    return subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)], stderr=subprocess.PIPE, text=True, **options
    )


def assert_is_one_message(result, words):
    assert (result.returncode, "Traceback" in result.stderr, "Exception ignored" in result.stderr) == (1, False, False)
    assert words in result.stderr.splitlines()[-1]


@pytest.fixture
def stand_in():
    """Starts a server on loopback that gives one answer to everything, and returns its address."""
    sockets = []

    def start(answer):
        sockets.append(server := socket.create_server(("127.0.0.1", 0)))

        def serve():
            with suppress(OSError):
                while True:
                    sockets.append(visitor := server.accept()[0])
                    visitor.recv(4096)
                    visitor.sendall(answer)

        threading.Thread(target=serve, daemon=True).start()
        return f"127.0.0.1:{server.getsockname()[1]}"

    yield start
    for each in sockets:
        each.close()


def status(code):
    return f"HTTP/1.1 {code} No\r\nContent-Length: 0\r\n\r\n".encode()


def fetch(tmp_path, model, **variables):
    plain = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    plain |= {"HF_HUB_CACHE": str(tmp_path), "PATTERNLEARN_MODELS": str(tmp_path)}
    return command("fetch", code=IMPATIENT.format(skips_tagger=model == "encoder"), env=plain | variables)


SOCKS_WANTS_A_LOGIN = b"\x05\xff"


@pytest.mark.parametrize("model", ["tagger", "encoder"])
@pytest.mark.parametrize(
    ("scheme", "answer", "words"),
    [
        ("http", status(407), "The proxy refused. If it needs a login"),
        ("socks5", SOCKS_WANTS_A_LOGIN, "The proxy refused"),
        ("http", b"", "did not answer in time"),
    ],
    ids=["407", "socks", "silent"],
)
def test_a_download_through_a_proxy_that_fails_says_why(tmp_path, stand_in, model, scheme, answer, words):
    result = fetch(tmp_path, model, HTTPS_PROXY=f"{scheme}://{stand_in(answer)}")
    assert_is_one_message(result, words)
    assert model in result.stderr.splitlines()[-1]


def test_a_model_that_lacks_a_file_is_not_blamed_on_the_connection(tmp_path, stand_in):
    assert_is_one_message(fetch(tmp_path, "encoder", HF_ENDPOINT=f"http://{stand_in(status(404))}"), "lacks a file")


def test_without_the_encoder_the_advice_to_use_none_helps(learned, monkeypatch):
    def missing(*_, **__):
        raise InputError("no encoder")

    monkeypatch.setattr(encoder, "locate_encoder", missing)
    new = ["The doctor put me on zorbamycin."]
    with pytest.raises(InputError, match="no encoder"):
        list(learned.extract(new))
    learned.configure(encoder="none")
    assert list(learned.extract(new)) == list(learned.extract(new, rules_only=True))
    learned.learn(1)
    assert learned.snapshot().load_learned().span_model.encoder == "none"


def with_room_for(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("room", [100, 40_000])
def test_a_full_disk_in_init_makes_nothing(tmp_path, room):
    (tmp_path / "a.txt").write_text("I took aspirin. " * 10_000)
    result = command("init", "p", "a.txt", "--preset", "paper", cwd=tmp_path, preexec_fn=with_room_for(room))
    assert_is_one_message(result, "Cannot use p/project.sqlite")
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


@pytest.mark.parametrize("arguments", [["extract"], ["terms"], ["export", "a.xlsx", "--to", "lexicon-xlsx"]])
def test_a_full_disk_under_an_output_says_so(chain, tmp_path, arguments):
    chain.add_seeds([("Drug", f"drug {number}") for number in range(300)])
    with (tmp_path / "out").open("w") as out:
        name, *rest = arguments
        result = command(name, chain.folder, *rest, cwd=tmp_path, stdout=out, preexec_fn=with_room_for(500))
    assert_is_one_message(result, "Free some space")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "p"]


SLOW_EXPORT = """
import time
from patternlearn import cli
from patternlearn.project.queries import exporting
exporting.write_rules = lambda _: (print(flush=True), time.sleep(60))
cli.main()
"""


def test_a_killed_commands_draft_goes_and_a_running_ones_stays(chain, tmp_path):
    def started(name):
        arguments = [sys.executable, "-c", SLOW_EXPORT, "export", chain.folder, tmp_path / name, "--to", "rules"]
        process = subprocess.Popen(arguments, stdout=subprocess.PIPE)
        process.stdout.readline()
        return process

    with started("a") as killed, started("b") as running:
        killed.kill()
        killed.wait()
        assert len(list(tmp_path.glob(".draft-*"))) == 2
        chain.export(tmp_path / "c", "rules")
        assert len(list(tmp_path.glob(".draft-*"))) == 1
        running.send_signal(signal.SIGTERM)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["c", "p"]


def test_a_job_outlasts_a_status_file_that_is_being_read(chain, monkeypatch):
    replace, calls = Path.replace, []

    def as_on_windows(path, target):
        calls.append(target)
        if target.name == "job.json" and len(calls) % 2:
            raise PermissionError
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    Job(chain.folder).run("learn", {"rounds": 1})
    assert (Job(chain.folder).status().state, len(calls) > 2) == ("idle", True)


def test_alignment_loads_where_compiled_code_cannot_be_kept():
    nowhere = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    assert command(code="import patternlearn.learners.alignment.kernel", env=nowhere).stderr == ""


@pytest.mark.parametrize(("options", "opens"), [([], True), (["--no-browser"], False)])
def test_the_app_opens_a_browser_at_its_address(tmp_path, options, opens):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o755)
    arguments = [sys.executable, "-m", "patternlearn", "--port", str(port), "--projects", tmp_path, *options]
    with subprocess.Popen(arguments, env=os.environ | {"BROWSER": str(browser)}, stdout=subprocess.PIPE) as app:
        next(line for line in app.stdout if b"URL" in line)
        urllib.request.urlopen(f"http://127.0.0.1:{port}/_stcore/health").close()
        for _ in range(100 if opens else 5):
            time.sleep(0 if (tmp_path / "opened").exists() else 0.1)
        app.terminate()
    assert [path.read_text() for path in tmp_path.glob("opened")] == [f"http://127.0.0.1:{port}\n"] * opens
