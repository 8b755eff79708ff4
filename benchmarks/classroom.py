"""Visitors to a classroom, all at once: each opens the sample, decides a step and goes on to the next.

    python benchmarks/classroom.py --visitors 30

Their browsers share the server's cores, so real visitors wait less.
"""

import argparse
import asyncio
import json
import time

import numpy as np
import psutil
from playwright.async_api import Page, async_playwright
from serving import CHROMIUM, running_app


async def wait_for(page: Page, selector: str) -> float:
    start = time.perf_counter()
    await page.locator(selector).first.wait_for(timeout=120_000)
    return time.perf_counter() - start


async def visit(page: Page) -> dict[str, float]:
    await page.get_by_role("button", name="Open sample").first.click(timeout=120_000)
    seconds = {"first card": await wait_for(page, ".card header")}
    while await page.locator(".card header").count():
        await page.keyboard.press("a")
    seconds["saving"] = await wait_for(page, ".saved:text('All saved')")
    await page.keyboard.press("Enter")
    return seconds | {"next step": await wait_for(page, ".card header")}


async def measure(url: str, visitors: int) -> list[dict[str, float]]:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(**CHROMIUM)
        pages = [await browser.new_page() for _ in range(visitors)]
        for page in pages:
            await page.goto(url)
            await wait_for(page, "text=Open sample")
        return await asyncio.gather(*map(visit, pages))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--visitors", type=int, default=30)
    with running_app("--classroom") as (url, process):
        visits = asyncio.run(measure(url, parser.parse_args().visitors))
        server = psutil.Process(process)
        figures = {"server GB": server.memory_info().rss / 1e9, "server CPU seconds": sum(server.cpu_times()[:2])}
    figures |= {name: float(np.percentile([visit[name] for visit in visits], 95)) for name in visits[0]}
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
