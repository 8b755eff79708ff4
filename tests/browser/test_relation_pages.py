from itertools import product

import pytest
from playwright.sync_api import expect
from user import card, choose, click, fill, go, saved

from patternlearn import Decision, LinkSeed, Project

DRUGS, ILLS = ["zorbin", "quellex", "mavitol", "dorvan"], ["itch", "cough", "fever", "rash"]
TEXTS = [
    text
    for drug, ill in product(DRUGS, ILLS)
    for text in (f"🙂 Sadly <b> {drug} gave me {ill} again.", f"For my {ill} I take {drug} daily.")
] + ["I have no fever."]
TREATS = "*Treats* <i>"


@pytest.fixture
def project(tmp_path):
    seeds = [*(("Drug", drug) for drug in DRUGS), *(("Ill", ill) for ill in ILLS)]
    made = Project.create(tmp_path / "p", TEXTS, seeds, settings="paper", pipeline="blank:en")
    made.prepare()
    made.relate([LinkSeed("Causes", terms=["zorbin", "itch"])])
    return made


def relation(project, name):
    return project.snapshot().rules.relation(name)


def answers(project, name):
    return {answer.place: answer.is_right for answer in relation(project, name).answers.values()}


def patterns(project, name):
    return [str(pattern) for pattern in relation(project, name).patterns]


def pick(page, menu, option):
    page.get_by_role("combobox", name=menu).click()
    page.get_by_role("option", name=option, exact=True).click()


def select_first_row(page):
    """A table is a canvas, and takes no clicks until it is drawn."""
    expect(page.locator("[role=gridcell]").first).to_be_attached()
    page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 52})


def test_links_and_their_patterns_are_decided_by_keys_and_taken_back(page, server, project):
    project.relate([LinkSeed(TREATS, terms=["quellex", "cough"])])
    page.goto(f"{server.url}/curate?project=p")
    saved(page)
    pick(page, "Cards", "Relation: Causes")
    expect(page.locator(".hint")).to_have_text(f"Accept as: 1 Causes, 2 {TREATS}")
    links = project.queue(relation="Causes")
    drug, ill = links[0].text.split(" → ")
    expect(page.locator(".card h3")).to_have_text(f"Causes: {drug} → {ill}?")
    expect(page.locator(".card [data-end=X]")).to_have_text(f"{drug}Drug")
    expect(page.locator(".card [data-end=Y]")).to_have_text(f"{ill}Ill")
    expect(page.locator(".legend")).to_contain_text("the order of its ends")

    causes = {link.link: "gave me" in TEXTS[link.link.document] for link in links}
    page.keyboard.type("2z" + "".join("a" if is_cause else "2" for is_cause in causes.values()))
    page.reload()
    saved(page)
    assert answers(project, "Causes") == causes
    assert answers(project, TREATS) == {place: True for place, is_cause in causes.items() if not is_cause}

    page.keyboard.press("Enter")
    expect(page.locator(".adds")).to_contain_text("that your patterns lack")
    proposed = card(page).text_content()
    page.keyboard.press("e")
    page.get_by_label("The pattern's text").fill("[X <Drug>] gave [Y <Il>]")
    page.keyboard.press("Enter")
    expect(page.locator(".card .notice")).to_contain_text("Did you mean Ill?")
    page.keyboard.type("ae")
    edited = "<Ill>? [X <Drug>] gave me [Y <Ill>] again"
    page.get_by_label("The pattern's text").fill(edited)
    page.keyboard.press("Enter")
    expect(page.locator(".card .group.positive b")).to_have_text(f"+ Positive {sum(causes.values())}")
    expect(page.locator("[data-explains]")).to_contain_text(edited)
    page.keyboard.press("m")
    expect(page.locator(".card .sentences p")).to_have_count(len(DRUGS) * len(ILLS))
    page.keyboard.press("a")
    saved(page)
    assert patterns(project, "Causes") == [edited]
    page.keyboard.press("z")
    saved(page)
    expect(card(page)).to_have_text(proposed)
    assert patterns(project, "Causes") == []


def test_a_relation_is_started_changed_and_deleted_on_its_page(page, server, project):
    negation = next(iter(relation(project, "negated").patterns.values()))
    project.decide([Decision(project.link("Causes", 1, [(19, 25), (7, 11)]), "accept")])
    page.goto(f"{server.url}/relations?project=p&view=Links")
    select_first_row(page)
    expect(page.locator(".sentences [data-end=X]")).to_have_text("zorbin")
    click(page, "Reject selected")
    expect(page.get_by_text("Rejected 1 link.")).to_be_visible()
    assert list(answers(project, "Causes").values()) == [False]

    click(page, "New relation")
    fill(page, "Name", "Helps")
    choose(page, "From a pattern")
    fill(page, "Pattern", "[Y <Ill>] i take [X <Drug>]")
    expect(page.get_by_text("It matches 16 links in this text.")).to_be_visible()
    click(page, "Start it")
    expect(page.get_by_text("Started the relation Helps.")).to_be_visible()
    choose(page, "Options")
    pick(page, "Excludes", "Causes")
    expect(page.get_by_text("Helps and Causes now exclude each other.")).to_be_visible()
    fill(page, "New name", TREATS)
    click(page, "Rename")
    expect(page.get_by_text(f"Helps is now {TREATS}.")).to_be_visible()
    assert relation(project, "Causes").excludes == {relation(project, TREATS).key}
    click(page, "Delete …")
    expect(page.get_by_role("dialog")).to_contain_text("This takes away its 1 pattern")
    click(page, "Delete it")
    expect(page.get_by_text(f"Deleted the relation {TREATS}.")).to_be_visible()
    click(page, "Undo")
    expect(page.get_by_text("Undid deleting")).to_be_visible()
    assert patterns(project, TREATS) == ["[Y <Ill>] i take [X <Drug>]"]

    pick(page, "Relation", "negated")
    expect(page.get_by_text("Built-in role: any span")).to_be_visible()
    choose(page, "Patterns")
    select_first_row(page)
    expect(page.locator(".sentences mark")).to_have_text("fever")
    click(page, "Retract …")
    page.get_by_role("dialog").get_by_role("button", name="Retract").click()
    expect(page.get_by_text("Retracted “")).to_be_visible()
    assert relation(project, "negated").rejected_patterns == {negation.pattern}
    select_first_row(page)
    click(page, "Restore")
    expect(page.get_by_text("Accepted “")).to_be_visible()
    assert negation in relation(project, "negated").patterns.values()

    go(page, "Lexicon")
    click(page, "Labels")
    expect(page.get_by_role("dialog")).to_contain_text(f"The relation {TREATS} goes too, with 1 pattern")
