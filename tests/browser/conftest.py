import multiprocessing
import os
import shutil
import socket
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path
from unittest import mock

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import run_command

expect.set_options(timeout=60_000)
PROCESSES = multiprocessing.get_context("spawn" if sys.platform != "linux" else "forkserver")
PROCESSES.set_forkserver_preload(["preloaded"])


class Server:
    """The real app, on a free loopback port."""

    def __init__(self, home, *options, **variables):
        self.home, self.options, self.variables = home, options, variables
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        options = ["--port", str(self.port), "--projects", self.home, "--no-browser", *self.options]
        self.process = PROCESSES.Process(
            target=run_command, args=(list(map(str, options)), os.environ | self.variables)
        )
        # The process that the servers are forked from starts with the first, and must find this folder.
        with mock.patch.dict(os.environ, PYTHONPATH=os.pathsep.join([str(Path(__file__).parent), *sys.path])):
            self.process.start()
        for _ in range(600):
            try:
                return urllib.request.urlopen(f"{self.url}/_stcore/health").close()
            except urllib.error.HTTPError as refusal:
                return refusal.close()
            except OSError:
                time.sleep(0.1)
        raise TimeoutError("The app did not start.")

    def kill(self):
        self.process.kill()
        self.process.join()


# Not for the whole run: Playwright keeps an event loop going, which would stop other tests from starting theirs.
@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH, and CHROMIUM is not set.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def server(browser, tmp_path, request):
    """Its projects are the folders of `tmp_path`, so it lists the `forum` fixture."""
    options = getattr(request, "param", ())
    password = "open sesame" if "--host" in options else ""
    running = Server(tmp_path, *options, PATTERNLEARN_PASSWORD=password, TMPDIR=str(tmp_path))
    yield running
    running.kill()


@pytest.fixture
def page(browser, server):
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(60_000)
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    own = (server.url, "data:", "blob:")
    context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield context.new_page()
    context.close()
    assert faults == []
