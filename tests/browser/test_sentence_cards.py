import pytest
from playwright.sync_api import expect
from user import click, saved

from patternlearn import Project

TEXTS = [f"🙂 Then <b {n}> took zorbin for a bad itch at night." for n in range(10)]


@pytest.fixture
def project(tmp_path):
    seeds = [("Drug", "zorbin"), ("Ill", "itch")]
    made = Project.create(tmp_path / "p", TEXTS, seeds, settings="paper", pipeline="blank:en")
    made.prepare()
    return made


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def shown(page):
    return [mark.removesuffix("✕") for mark in page.locator(".card mark.span").all_text_contents()]


def word(page, text):
    return page.locator(".card .token").get_by_text(text, exact=True)


def stored(project):
    marks = project.snapshot().marks
    return [
        [(TEXTS[place[0]][s.start : s.end], s.label) for s in spans] for place, spans in marks.sentence_spans.items()
    ]


def test_sentences_are_corrected_by_keys_and_mouse_and_nothing_is_lost(page, server, project):
    page.goto(f"{server.url}/curate?project=p")
    expect(page.locator(".saved")).to_be_visible()
    page.get_by_role("combobox", name="Cards").click()
    page.get_by_role("option", name="Sentences").click()
    expect(word(page, "zorbin")).to_be_visible()
    expect(page.locator("[data-explains]")).to_be_visible()

    press(page, "d", "n", "q", "q", "w", "ArrowRight", "Shift+ArrowRight", "1")
    assert shown(page) == ["bad itchIll", "at nightDrug"]
    press(page, "z")
    page.reload()
    expect(word(page, "zorbin")).to_be_visible()
    assert shown(page) == ["bad itchIll"]
    press(page, "a")

    word(page, "itch").drag_to(word(page, "bad"))
    word(page, "Then").click()
    page.locator(".labels").get_by_role("button", name="Ill").click()
    click(page, "Remove zorbin")
    click(page, "Confirm")
    press(page, "a", "x")
    saved(page)
    as_found = [("zorbin", "Drug"), ("itch", "Ill")]
    assert stored(project) == [[("bad itch", "Ill")], [("Then", "Ill"), ("bad itch", "Ill")], as_found, []]

    press(page, "z", "z", "ArrowUp")
    saved(page)
    assert (shown(page), len(stored(project))) == (["ThenIll", "bad itchIll"], 2)
    press(page, "n", "d", "n", "d", "a", *"aaaaaaaa")
    saved(page)
    assert stored(project)[1:] == [[], *[as_found] * 8]
    expect(page.locator(".done")).to_contain_text("8 confirmed, 2 corrected")
    expect(page.locator(".st-key-standing")).to_contain_text("Precision")
