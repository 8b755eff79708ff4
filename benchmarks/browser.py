"""What a curator waits for, in Chromium against the real server."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from meter import Meter
from playwright.sync_api import Page, sync_playwright
from serving import CHROMIUM, running_app

PAGES = {
    "Lexicon": "canvas",
    "Documents": ".words",
    "Bulk": "[data-testid=stVegaLiteChart]",
    "History": "text=Fork there",
}
ONCE = {"Compare": "text=One against another", "Results": "text=Affirmed"}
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
CARD = ".card header"
# From a key press to the first frame after it.
NEXT_CARD = """() => new Promise((done) => {
  const start = performance.now();
  document.dispatchEvent(new KeyboardEvent("keydown", { key: "a" }));
  requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
})"""
_PATIENCE_SECONDS = 1800


def wait_for(page: Page, selector: str, *, gone: bool = False) -> None:
    # Playwright's own waiting backs off to one look a second.
    start = time.perf_counter()
    while bool(page.locator(selector).count()) == gone:
        if (waited := time.perf_counter() - start) > _PATIENCE_SECONDS or page.locator(".notice.error").count():
            raise TimeoutError(f"{selector}: {page.locator('body').inner_text()[:500]}")
        page.wait_for_timeout(min(15 + 20 * waited, 1000))


@contextmanager
def app_page(home: Path) -> Iterator[tuple[Page, str]]:
    with running_app("--projects", str(home)) as (url, _), sync_playwright() as playwright:
        yield playwright.chromium.launch(**CHROMIUM).new_page(viewport={"width": 1280, "height": 720}), url


def time_sample(meter: Meter, home: Path) -> None:
    with app_page(home) as (page, url):
        page.goto(url)
        wait_for(page, "text=Open sample")
        with meter.timed("browser", "the sample's first card"):
            page.get_by_role("button", name="Open sample").first.click()
            wait_for(page, CARD)


def time_upload(meter: Meter, home: Path, texts: Path, seeds: list[tuple[str, str]]) -> None:
    """Leaves an indexed project in `home`."""
    with app_page(home) as (page, url):
        page.goto(url)
        wait_for(page, "text=Open sample")
        with meter.timed("browser", "upload to fully indexed"):
            with meter.timed("browser", "upload to first card"):
                page.get_by_label("1. Text").locator("input").set_input_files(texts)
                wait_for(page, "text=2. Seeds")
                for number, label in enumerate(sorted({label for label, _ in seeds} - {""})[:2], 1):
                    terms = "\n".join(term for name, term in seeds if name == label)
                    for title, text in ((f"Label {number}", label), (f"Seeds of label {number}, one a line", terms)):
                        page.get_by_label(title, exact=True).fill(text, timeout=_PATIENCE_SECONDS * 1000)
                        page.keyboard.press("Tab")
                page.get_by_role("button", name="Create project").click(timeout=_PATIENCE_SECONDS * 1000)
                wait_for(page, CARD)
            page.keyboard.press("a")
            wait_for(page, "[data-testid=stProgress]", gone=True)


def time_curation(meter: Meter, home: Path, name: str) -> None:
    """Figures that are taken many times are 95th percentiles."""
    seconds: defaultdict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timed(figure: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        seconds[figure].append(time.perf_counter() - start)

    def visit(title: str, selector: str, figure: str) -> None:
        with timed(figure):
            page.get_by_role("link", name=title).first.click()
            wait_for(page, selector)
        page.wait_for_timeout(500)

    with app_page(home) as (page, url), meter.timed("browser", "a sitting"):
        with timed("reopening to first card"):
            page.goto(f"{url}/curate?project={name}")
            wait_for(page, CARD)
        for _ in range(12):
            while page.locator(CARD).count():
                seconds["next card"].append(page.evaluate(NEXT_CARD))
                page.wait_for_timeout(60 if seconds["next step"] else 600)
            wait_for(page, ".saved:text('All saved')")
            with timed("next step"):
                page.keyboard.press("Enter")
                wait_for(page, CARD)
        for again in range(3):
            for title, selector in PAGES.items():
                visit(title, selector, "page change" if again else f"{title} after decisions")
                visit("Curate", CARD, "page change")
        visit("Workbench", "input[aria-label=Pattern]", "page change")
        for context in CONTEXTS:
            with timed("workbench"):
                page.get_by_label("Pattern", exact=True).fill(f"{context} [X @phrase]")
                wait_for(page, f"[data-explains]:has-text('for {context} [X')")
        for title, selector in ONCE.items():
            visit(title, selector, title)
    for figure, values in seconds.items():
        meter.report("browser", figure, float(np.percentile(values, 95)))
