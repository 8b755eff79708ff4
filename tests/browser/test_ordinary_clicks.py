"""Menus, Back, double clicks and half-filled forms."""

import pytest
from playwright.sync_api import expect
from test_formats import workbook
from user import card, choose, click, fill, go, saved, skip_to_terms, upload

from patternlearn import Project


def small_project(server, name, drug="alpha"):
    texts = [f"she took {drug} and holy basil", "she took beta"]
    project = Project.create(server.home / name, texts, [("Drug", drug)], settings="paper", pipeline="blank:en")
    project.index()
    return project


def idle(page):
    page.wait_for_timeout(300)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def test_keys_reach_the_deck_after_the_menus_and_enter_turns_its_pages(page, server, forum):
    forum.configure(terms_per_round=120)
    skip_to_terms(forum)
    step = forum.steps[-1]
    page.goto(f"{server.url}/lexicon?project=forum")
    go(page, "Curate")
    expect(card(page)).to_be_visible()
    page.locator(".row").last.dispatch_event("click")
    page.keyboard.press("a")
    expect(page.locator(".card")).to_contain_text(f"End of terms 1 to 200 of {step.size}")
    page.keyboard.press("Enter")
    expect(card(page)).to_have_text(forum.candidates(step)[200].text)
    assert forum.steps[-1] == step

    # The page runs again for the new card's scores, so the menu is opened only after that.
    expect(page.locator("[data-explains]")).to_have_attribute("data-explains", forum.candidates(step)[200].id)
    idle(page)
    page.get_by_role("combobox", name="Round").click()
    page.get_by_role("option", name="Round 1: terms").click()
    idle(page)
    page.keyboard.press("x")
    expect(card(page)).to_have_text(forum.candidates(step)[201].text)
    saved(page)
    assert [answer.verdict for answer in forum.answers()] == ["accept", "reject"]


def test_the_form_keeps_its_seeds_offers_sheets_and_creates_one_project(page, server):
    rows = [["Exported", "by me"], ["id", "post"], ["a", "She took alpha today"], ["b", "She took beta today"]]
    page.goto(server.url)
    upload(page, "दवाइयाँ.xlsx", workbook(Posts=rows, Notes=[["note"], ["Check all of these"]]))
    fill(page, "Label 1", "Drug")
    fill(page, "Seeds of label 1, one a line", "alpha")
    upload(page, "photo.txt", b"\0\0")
    expect(page.get_by_role("alert")).to_contain_text("binary file")
    page.get_by_role("button", name="Remove photo.txt").click()
    expect(page.get_by_text("2 documents, 39 characters")).to_be_visible()
    expect(page.get_by_label("Seeds of label 1, one a line")).to_have_value("alpha")
    fill(page, "Header row", "1")
    expect(page.get_by_text("3 documents")).to_be_visible()
    page.get_by_role("combobox", name="Sheet").click()
    page.get_by_role("option", name="Notes").click()
    expect(page.get_by_text("1 document, 18 characters")).to_be_visible()
    page.get_by_role("combobox", name="Sheet").click()
    page.get_by_role("option", name="Posts").click()
    fill(page, "Header row", "2")
    expect(page.get_by_text("2 documents, 39 characters")).to_be_visible()
    idle(page)
    page.get_by_role("button", name="Create project").dblclick(delay=60)
    expect(page.locator(".card")).to_be_visible()
    assert [path.parent.name for path in server.home.glob("*/project.sqlite")] == ["दवाइयाँ"]


def test_back_shows_the_project_that_its_address_names_and_older_projects_are_announced(page, server):
    for name in ("one", "two", "three", "four"):
        small_project(server, name)
    page.goto(f"{server.url}/lexicon?project=one")
    expect(page.locator(".heading")).to_have_text("one")
    go(page, "Start")
    expect(page.get_by_text("Older projects (1)")).to_be_visible()
    page.locator(".st-key-open_four button").click()
    expect(page.locator(".heading")).to_have_text("four")
    expect(page.locator(".card")).to_be_visible()
    page.go_back()
    expect(page).to_have_url(f"{server.url}/?project=one")
    expect(page.get_by_text("Your projects")).to_be_visible()
    page.go_back()
    expect(page).to_have_url(f"{server.url}/lexicon?project=one")
    expect(page.locator(".heading")).to_have_text("one")


def test_what_was_typed_is_used_and_outlasts_leaving_the_page(page, server):
    project = small_project(server, "p")
    page.goto(f"{server.url}/learn?project=p")
    page.get_by_label("Sentences, one a line").fill("I took aspirin.")
    go(page, "Workbench")
    page.get_by_label("Pattern", exact=True).fill("took [X]")
    go(page, "Lexicon")
    click(page, "Add seeds")
    page.get_by_label("Terms, one a line").fill("basil")
    page.get_by_label("Or a new label").fill("Herb")
    page.get_by_role("dialog").get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_text("Seeds added to Herb: 1.")).to_be_visible()
    assert project.terms()[-1][:2] == ("Herb", "basil")
    go(page, "Workbench")
    expect(page.get_by_label("Pattern", exact=True)).to_have_value("took [X]")
    go(page, "Start")
    page.locator(".st-key-open_p button").click()
    expect(page.locator(".card")).to_be_visible()
    go(page, "Learn")
    expect(page.get_by_label("Sentences, one a line")).to_have_value("I took aspirin.")


def test_a_mistyped_encoder_is_refused_and_abandoned_settings_are_forgotten(page, server):
    project = small_project(server, "p")
    page.goto(f"{server.url}/curate?project=p")
    click(page, "Settings")
    fill(page, "Encoder", "Xenova/all-MiniLM")
    click(page, "Save settings")
    expect(page.get_by_role("alert")).to_contain_text("is not on this machine")
    expect(page.get_by_role("alert")).not_to_contain_text("patternlearn fetch")
    fill(page, "Terms per round", "-5")
    page.keyboard.press("Escape")
    click(page, "Settings")
    # The old form stays on screen until the new one is drawn.
    expect(page.get_by_role("alert")).to_have_count(0)
    idle(page)
    fill(page, "Max rounds", "7")
    click(page, "Save settings")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert (project.settings.max_rounds, project.settings.terms_per_round) == (7, 10)


def test_a_drag_may_begin_in_a_space_and_no_toolbar_covers_a_button(page, server, learned):
    small_project(server, "p")
    page.goto(f"{server.url}/documents?project=p")
    page.locator(".token", has_text="took").first.click()
    expect(page.locator(".token.chosen")).to_have_text(["took"])
    first, last = (page.locator(".token", has_text=word).bounding_box() for word in ("holy", "basil"))
    page.mouse.move(first["x"] - 2, first["y"] + 8)
    page.mouse.down()
    page.mouse.move(last["x"] + last["width"] + 30, last["y"] + 8, steps=12)
    page.mouse.up()
    expect(page.locator(".token.chosen")).to_have_text(["holy", "basil"])

    page.goto(f"{server.url}/history?project=learned")
    chart = page.get_by_test_id("stVegaLiteChart").last
    chart.hover()
    toolbar = (
        page.get_by_test_id("stElementContainer")
        .filter(has=page.get_by_test_id("stVegaLiteChart"))
        .last.get_by_test_id("stElementToolbar")
    )
    page.wait_for_timeout(500)
    fork = page.get_by_role("button", name="Fork there").bounding_box()
    assert toolbar.bounding_box()["y"] >= chart.bounding_box()["y"] - 1 > fork["y"] + fork["height"]


@pytest.mark.parametrize("server", [("--host", "localhost", "--listen", "127.0.0.1")], indirect=True)
def test_a_visitor_sees_their_name_and_can_log_out(page, server):
    page.goto(server.url)
    page.get_by_label("Your name").fill("Zoë <b>")
    fill(page, "Password", "open sesame")
    click(page, "Log in")
    expect(page.locator(".visitor")).to_contain_text("Zoë <b>")
    cookies = page.context.cookies()
    click(page, "Log out")
    expect(page.get_by_label("Password")).to_be_visible()
    page.context.add_cookies(cookies)
    assert page.request.get(server.url).status == 401


def test_a_double_click_decides_one_card_and_judges_one_span(page, server, forum):
    page.goto(f"{server.url}/curate?project=forum")
    expect(card(page)).to_be_visible()
    page.locator("button.reject").dblclick()
    saved(page)
    assert [answer.verdict for answer in forum.answers()] == ["reject"]
    go(page, "Results")
    choose(page, "Judge a sample")
    page.get_by_text("Right", exact=True).first.dblclick(delay=100)
    expect(page.get_by_text("from 1 judged spans")).to_be_visible()
    idle(page)
    assert list(forum.span_judgements().values()) == [True]


def test_the_kind_of_error_stays_chosen_after_a_fix(page, server, learned):
    page.goto(f"{server.url}/results?project=learned&view=Errors")
    choose(page, "Spurious")
    idle(page)
    for _ in range(2):
        click(page, "Apply")
        idle(page)
        expect(page.get_by_role("radio", name="Spurious")).to_be_checked()
