import json

from playwright.sync_api import expect
from user import card, click, download, fill, go, saved, upload

from patternlearn import Project
from patternlearn.locations import SITE

POSTS = SITE / "sample_data" / "forum" / "posts.jsonl"


def test_from_an_upload_to_downloads_with_a_restart_between(page, server):
    page.goto(server.url)
    upload(page, "posts.jsonl", POSTS.read_bytes())
    expect(page.get_by_text("360 documents")).to_be_visible()
    fill(page, "Label 1", "Drug")
    fill(page, "Seeds of label 1, one a line", "prednisone, metformin, albuterol, omeprazole, gabapentin, lisinoprill")
    expect(page.get_by_text("'lisinoprill' never occurs. The text has 'lisinopril'")).to_be_visible()
    page.get_by_role("combobox", name="Preset").click()
    page.get_by_role("option", name="Paper").click()
    click(page, "Create project")
    click(page, "Cancel")
    click(page, "Resume indexing")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.reload()

    expect(card(page)).to_contain_text("[X")
    expect(page.locator(".katex").first).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart")).to_be_visible()
    pattern = card(page).inner_text()
    page.locator("button.reject").click()
    click(page, "Undo")
    expect(card(page)).to_have_text(pattern)
    page.locator("button.accept").click()
    click(page, "See the terms")
    expect(page.get_by_text("Does this term belong to")).to_be_visible()
    term = card(page).inner_text()
    page.keyboard.press("a")
    page.keyboard.press("Enter")
    expect(page.get_by_role("combobox", name="Round")).to_have_value("Round 2: patterns")
    rejected = card(page).inner_text()
    page.keyboard.press("x")
    saved(page)

    server.kill()
    page.goto("about:blank")
    server.start()
    page.goto(server.url)
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.locator(".row[data-verdict=reject]")).to_have_attribute("title", rejected)
    click(page, "Run unattended")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.get_by_role("combobox", name="Round")).to_have_value("Round 7: terms")
    page.get_by_role("combobox", name="Round").fill("Round 1: pat")
    page.get_by_role("option", name="Round 1: patterns").click()
    expect(page.locator(".row[data-verdict=accept]").first).to_have_attribute("title", pattern)

    go(page, "Lexicon")
    assert f"Drug,{term},1," in download(page, "Download terms")
    patterns = download(page, "Download patterns")
    assert (f"{pattern},1," in patterns, f",{rejected}," in patterns) == (True, False)
    go(page, "Documents")
    fill(page, "Search", term)
    expect(page.locator("mark.span", has_text=term).first).to_be_visible()
    go(page, "Export")
    page.get_by_text("Spans as JSONL").click()
    documents = [json.loads(line) for line in download(page, "Download spans.jsonl").splitlines()]
    assert term in {d["text"][span["start"] : span["end"]] for d in documents for span in d["spans"]}


def test_a_sample_opens_in_one_click_and_its_settings_can_be_changed(page, server):
    page.goto(server.url)
    page.get_by_role("button", name="Open sample").last.click()
    expect(card(page)).to_have_text("my pet [X:noun]")
    click(page, "Settings")
    page.get_by_role("spinbutton", name="Terms per round").fill("3")
    click(page, "Save settings")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert Project(server.home / "Animals").settings.terms_per_round == 3


def test_bad_uploads_get_a_message_and_make_no_project(page, server):
    for content, message in [(b"", "is empty"), (bytes(range(256)), "is a binary file"), (b"Some text.", None)]:
        page.goto(server.url)
        upload(page, "a.txt", content)
        if not message:
            fill(page, "Seeds of label 1, one a line", "absent")
            click(page, "Create project")
        expect(page.locator(".notice.error")).to_contain_text(message or "No seed with a label occurs")
    assert list(server.home.iterdir()) == []


def test_users_text_stays_text(page, server):
    nasty = "<img src=x> ![](x) $a$ **b**"
    texts = [f"{nasty} she took {word} {nasty}" for word in ("aspirin", "codeine", "zyrtec")]
    seeds = [(nasty, "aspirin"), (nasty, "codeine")]
    Project.create(server.home / "p", texts, seeds, settings="paper", pipeline="blank:en").index()
    for name, selector in [("curate", ".sentences p"), ("lexicon", "div.muted"), ("documents", ".words")]:
        page.goto(f"{server.url}/{name}?project=p")
        expect(page.locator(selector).first).to_contain_text(nasty)
        expect(page.locator("img[src=x]")).to_have_count(0)
