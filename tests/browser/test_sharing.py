import pytest
from playwright.sync_api import expect
from user import card, click, fill, go, saved

HOSTED = ("--host", "localhost", "--listen", "127.0.0.1")


@pytest.mark.parametrize("server", [HOSTED], indirect=True)
def test_a_login_guards_links_and_downloads_and_names_the_decider(page, server, forum, browser):
    page.goto(f"{server.url}/curate?project=forum")
    for password in ("a guess", "open sesame"):
        page.get_by_label("Your name").fill("Zoë <b>")
        fill(page, "Password", password)
        click(page, "Log in")
        if password == "a guess":
            expect(page.get_by_role("alert")).to_contain_text("the right password")
    expect(card(page)).to_be_visible()
    page.keyboard.press("a")
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    saved(page)
    go(page, "Results")
    page.get_by_text("Export", exact=True).click()
    page.get_by_text("The whole project").click()
    with page.expect_download() as started:
        click(page, "Download project.patternlearn")
    assert [answer.who for answer in forum.answers()] == ["Zoë <b>"]
    stranger = browser.new_context().request
    assert (page.request.get(started.value.url).status, stranger.get(started.value.url).status) == (200, 401)

    go(page, "Start")
    click(page, "Open a project's file")
    page.get_by_label("A file that was exported").locator("input").set_input_files(started.value.path())
    click(page, "Open it")
    expect(card(page)).to_be_visible()
    assert len(list(server.home.glob("*/project.sqlite"))) == 2


@pytest.mark.parametrize("server", [["--classroom"]], indirect=True)
def test_each_visitor_to_a_classroom_has_private_copies(page, server, browser):
    page.goto(server.url)
    click(page, "Open sample")
    expect(card(page)).to_be_visible()
    page.reload()
    expect(card(page)).to_be_visible()
    other = browser.new_context().new_page()
    other.goto(page.url)
    expect(other.get_by_text("There is no project named 'Patient forum'")).to_be_visible()
    assert not list(server.home.glob("*/project.sqlite"))
