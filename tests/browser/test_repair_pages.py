import pytest
from playwright.sync_api import expect
from user import click, fill

from patternlearn import Project

TEXTS = ["💊 one\r\n👩‍⚕️ she took holy basil 💊", *(f"she took {word}" for word in ("alpha", "beta", "gamma"))]


@pytest.fixture
def project(server):
    made = Project.create(
        server.home / "p", TEXTS, [("Drug", "alpha"), ("Drug", "beta")], settings="paper", pipeline="blank:en"
    )
    made.configure(common_words=0)
    made.index()
    return made


def token(page, text):
    return page.locator(".token", has_text=text).first


def test_selection_next_to_emoji_and_crlf_and_rejecting_one_place(page, server, project):
    page.goto(f"{server.url}/documents?project=p")
    token(page, "holy").drag_to(token(page, "basil"))
    click(page, "Annotate just here")
    expect(page.locator("mark.span", has_text="holy basil")).to_be_visible()
    ((span,),) = project.spans([0])
    assert (span.start, span.end) == (TEXTS[0].index("holy"), TEXTS[0].index("basil") + 5)
    token(page, "alpha").click()
    expect(page.get_by_text("by term: alpha")).to_be_visible()
    click(page, "Reject here")
    expect(page.locator("mark.span", has_text="alpha")).to_have_count(0)


def test_the_workbench_builds_a_pattern_from_clicks_and_points_at_errors(page, server, project):
    page.goto(f"{server.url}/workbench?project=p")
    fill(page, "A sentence to try it on, or to start from", "He took zinc")
    pattern = page.get_by_label("Pattern", exact=True)
    for word, expected in [("zinc", "[X @phrase]"), ("took", '"took" [X @phrase]'), ("took", "took [X @phrase]")]:
        token(page, word).click()
        expect(pattern).to_have_value(expected)
    pattern.fill("she took [X")
    expect(page.locator("pre.caret")).to_have_text("she took [X\n         ^")
    pattern.fill("she took [X]")
    expect(page.get_by_text("but she does not stand before that")).to_be_visible()
    expect(page.locator(".chips-line").first).to_contain_text("Positive 2")
    click(page, "Accept this pattern")
    expect(page.get_by_role("button", name="Accepted")).to_be_visible()
    assert [str(rule.pattern) for rule in project.patterns()] == ["she took [X]"]


def test_a_region_of_the_map_is_accepted_together_and_history_takes_it_back(page, server, forum):
    before = len(forum.terms())
    page.goto(f"{server.url}/bulk?project=forum")
    expect(page.get_by_role("button", name="Accept")).to_be_disabled()
    expect(page.get_by_test_id("stVegaLiteChart").locator("svg, canvas").first).to_be_visible()
    box = page.get_by_test_id("stVegaLiteChart").bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + 70)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] - 40, steps=5)
    page.mouse.up()
    expect(button := page.get_by_role("button", name="Accept")).to_be_enabled()
    listed = int(button.inner_text().split()[1])
    button.click()
    expect(button).to_be_disabled()
    assert 0 < len(forum.answers()) == listed < 400
    page.goto(f"{server.url}/history?project=forum")
    expect(page.get_by_text(f"Undo takes back {listed} decisions.")).to_be_visible()
    click(page, "Undo")
    expect(page.get_by_text("No decisions yet")).to_be_visible()
    assert len(forum.terms()) == before
