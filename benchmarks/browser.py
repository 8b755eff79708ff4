"""Time what a curator waits for, in Chromium against the real server: 95th percentiles, in seconds.

    python benchmarks/browser.py PROJECT

It works on a copy of an indexed project that has seeds, and needs Chromium on the PATH.
"""

import argparse
import json
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

PAGES = {
    "Lexicon": "canvas",
    "Documents": ".words",
    "Bulk": "[data-testid=stVegaLiteChart]",
    "History": "text=Fork there",
}
CONTEXTS = [
    "put i on",
    "dose of",
    "mg of",
    "be take",
    "suffer from",
    "switch to",
    "side effect of",
    "start",
    "and",
    "try",
]

# From a key press to the first frame after it.
NEXT_CARD = """() => new Promise((done) => {
  const start = performance.now();
  document.dispatchEvent(new KeyboardEvent("keydown", { key: "a" }));
  requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
})"""

seconds: defaultdict[str, list[float]] = defaultdict(list)


@contextmanager
def timed(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds[name].append(time.perf_counter() - start)


def wait_for(page: Page, selector: str) -> None:
    # Playwright's own waiting backs off to one look a second.
    while not page.locator(selector).count():
        page.wait_for_timeout(15)


def curate(page: Page, steps: int) -> None:
    for _ in range(steps):
        while page.locator(".card header").count():
            seconds["next card"].append(page.evaluate(NEXT_CARD))
            page.wait_for_timeout(60)
        wait_for(page, ".saved:text('All saved')")
        with timed("next step"):
            page.keyboard.press("Enter")
            wait_for(page, ".card header")


def visit(page: Page, name: str, selector: str, figure: str) -> None:
    with timed(figure):
        page.get_by_role("link", name=name).first.click()
        wait_for(page, selector)
    page.wait_for_timeout(500)


def measure(page: Page, url: str) -> None:
    with timed("first card"):
        page.goto(f"{url}/curate?project=p")
        wait_for(page, ".card header")
    curate(page, 12)
    for visit_number in range(3):
        for name, selector in PAGES.items():
            visit(page, name, selector, f"{name} after decisions" if not visit_number else "page change")
            visit(page, "Curate", ".card header", "page change")
    visit(page, "Workbench", "input[aria-label=Pattern]", "page change")
    for context in CONTEXTS:
        with timed("workbench"):
            page.get_by_label("Pattern", exact=True).fill(f"{context} [X @phrase]")
            wait_for(page, f"[data-explains]:has-text('for {context} [X')")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("project", type=Path)
    with tempfile.TemporaryDirectory() as home, socket.socket() as probe, sync_playwright() as playwright:
        shutil.copytree(parser.parse_args().project, Path(home) / "p")
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        command = [sys.executable, "-m", "patternlearn", "--no-browser", "--port", str(port), "--projects", home]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                next(line for line in server.stdout or [] if "URL" in line)
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                measure(browser.new_page(viewport={"width": 1280, "height": 720}), f"http://127.0.0.1:{port}")
            finally:
                server.terminate()
    print("steps", np.round(seconds["next step"], 2).tolist(), file=sys.stderr)
    print(json.dumps({name: round(float(np.percentile(values, 95)), 3) for name, values in seconds.items()}))


if __name__ == "__main__":
    main()
