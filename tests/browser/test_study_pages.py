import re

from playwright.sync_api import expect
from user import choose, click, download, fill

from patternlearn.ui.hosting.samples import create_sample


def test_comparing_and_judging_without_gold(page, server):
    project = create_sample("animals", server.home / "animals")
    project.index()
    page.goto(f"{server.url}/compare?project=animals")
    chosen = page.get_by_role("combobox", name="Pattern")
    before = chosen.input_value()
    other = page.locator("path[aria-label*='Rank: 1;'][aria-roledescription=circle]").first
    other.click(force=True)
    expect(chosen).not_to_have_value(before)
    assert download(page, "SVG").startswith("<svg")

    choose(page, "Whole runs")
    click(page, "Run the comparison")
    expect(page.get_by_text("No term is judged yet")).to_be_visible()
    choose(page, "Judge terms")
    choose(page, "Right")
    expect(page.get_by_text("1 of your judgements")).to_be_visible()
    choose(page, "Whole runs")
    expect(page.get_by_text("AUC-PR is the same for every system")).to_be_visible()
    assert "GuptaManning" in download(page, "HTML report")
    assert len(project.terms()) == 2


def test_results_lead_to_sentences_and_fixes(page, server, forum):
    page.goto(f"{server.url}/results?project=forum&view=Together")
    cell = page.locator("path[aria-roledescription='rect mark']").last
    fields = dict(part.split(": ") for part in cell.get_attribute("aria-label").split("; "))
    cell.click(force=True)
    expect(page.get_by_text(f"{fields['term']} × {fields['against']}")).to_be_visible()
    assert download(page, "The whole table").startswith("term,against,affirmed,negated")
    choose(page, "Judge a sample")
    choose(page, "Wrong")
    expect(page.get_by_text("Precision 0% (95% interval 0 to 79.3)")).to_be_visible()
    choose(page, "Errors")
    expect(page.get_by_text("Not held out: 360 of")).to_be_visible()
    title = page.get_by_text(re.compile("^Accept “")).inner_text()
    click(page, "Apply")
    expect(page.get_by_text(f"Applied: {title}")).to_be_visible()
    expect(page.get_by_text(title, exact=True)).to_have_count(0)
    assert f"“{forum.terms()[-1].text}”" in title


def test_lessons_have_links_and_run_on_edited_text(page, server):
    page.goto(f"{server.url}/learn?bootstrapping=6.+Drift")
    table = page.locator("table.plain")
    expect(table).to_contain_text("cider")
    fill(page, "Known not to be drugs", "time, coffee")
    expect(table).not_to_contain_text("cider")
    expect(table).to_contain_text("morphine")
    for step, shown in [
        ("1. Label", "3 negative"),
        ("2. Make", "3 patterns"),
        ("3. P, N", "Unlabelled"),
        ("4. The", "asprin 0."),
        ("5. Learn", "0.91"),
    ]:
        page.get_by_text(step).click()
        expect(page.get_by_text(shown).last).to_be_visible()
    choose(page, "Alignment")
    for step, shown in [
        ("1. Smith", "scores 2"),
        ("2. Grids", "Score: 106"),
        ("3. Spans", "@name & @place"),
        ("4. Apply", "Matches: 2"),
    ]:
        page.get_by_text(step).click()
        expect(page.get_by_text(shown)).to_be_visible()


def test_the_lessons_matrix_can_be_read_from_the_back_of_a_room(page, server):
    page.goto(f"{server.url}/learn?lesson=Alignment")
    cell = page.locator(".mark-text.role-mark text").first
    assert float(cell.get_attribute("font-size").removesuffix("px")) >= 16
