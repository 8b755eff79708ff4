"""What a user does on the pages."""

from pathlib import Path

from playwright.sync_api import expect


def go(page, name):
    page.get_by_role("link", name=name).first.click()


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def choose(page, text):
    page.get_by_text(text, exact=True).first.click()


def fill(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Tab")


def upload(page, name, content):
    page.get_by_label("1. Text").locator("input").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )


def download(page, name):
    # A button that is being drawn again has no file yet.
    expect(page.get_by_role("button", name=name).first).to_be_visible()
    page.wait_for_timeout(300)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    with page.expect_download() as started:
        click(page, name)
    return Path(started.value.path()).read_text("utf-8-sig")


def card(page):
    return page.locator(".card header h3 .exact")


def saved(page):
    expect(page.locator(".saved")).to_have_text("All saved")


def skip_to_terms(project):
    """Past the first round's patterns, which stay undecided."""
    project.advance()
    project.advance()
