import re

from playwright.sync_api import expect
from user import choose, click, download, go

from patternlearn import Document, LinkSeed, Project
from patternlearn.api.relations import GoldLink
from patternlearn.corpus.documents import GoldSpan

NAME = "<b>**Causes**"
TEXTS = [f"💊 zinc {'and so on ' * 15}gave me a rash", "aspirin gave me no nausea"]
SEEDS = [("Drug", "aspirin"), ("Drug", "zinc"), ("Ill", "nausea"), ("Ill", "rash")]


def token(page, text):
    return page.locator(".token", has_text=text).first


def link(page, first, second):
    token(page, first).click()
    click(page, "Link it, or give it a role")
    expect(page.get_by_text("Click a second span")).to_be_visible()
    token(page, second).click()


def test_links_are_added_rejected_and_counted(page, server):
    project = Project.create(server.home / "p", TEXTS, SEEDS, settings="paper", pipeline="blank:en")
    project.index()
    page.goto(f"{server.url}/documents?project=p")
    link(page, "zinc", "rash")
    page.get_by_label("The new relation's name").fill(NAME)
    click(page, "Add the link")
    # Its ends are on different lines, so each names the other.
    expect(page.locator("button.relation")).to_have_text([f"{NAME} → rash", f"zinc → {NAME}"])
    link(page, "nausea", "aspirin")
    click(page, "Add the link")
    expect(page.get_by_text(f"Added {NAME}: aspirin → nausea.")).to_be_visible()
    assert project.links([1])[0].links[0][:2] == (NAME, ((0, 7), (19, 25)))

    click(page, "negated: nausea")
    expect(page.get_by_text("negated, by built-in:")).to_be_visible()
    click(page, "Reject this link")
    expect(page.locator("button.role")).to_have_count(0)
    assert not project.spans([1])[0][1].negated
    click(page, "Undo")
    expect(page.locator("button.role")).to_have_text("negated")

    project.relate([LinkSeed("Harm", pattern="gave me [X <Ill>]")])
    page.get_by_role("combobox", name="Show").click()
    page.get_by_role("option", name="relation: negated").click()
    expect(page.get_by_text("1 of 2 documents")).to_be_visible()

    go(page, "Results")
    choose(page, "Together")
    click(page, "Count links")
    expect(page.get_by_text(f"{NAME}: zinc, rash")).to_be_visible()
    expect(page.locator(".sentences mark")).to_have_text(["zinc", "rash"])
    assert download(page, "CSV").split() == ["term,against,affirmed,negated", "zinc,rash,1,0", "aspirin,nausea,0,1"]
    choose(page, "Records")
    assert f"zinc,zinc,rash,rash,{NAME} | Harm" in download(page, "All records")


def annotated(drug, verb, illness):
    text = f"{drug} {verb} {illness}"
    spans = GoldSpan(0, len(drug), "Drug"), GoldSpan(text.index(illness), len(text), "Ill")
    links = (GoldLink("Causes", (spans[0][:2], spans[1][:2])),) if verb == "gave me" else ()
    return Document(text, text, spans, links=links)


def test_induced_links_are_aligned_and_scored(page, server):
    documents = [
        annotated(drug, verb, illness)
        for drug in ("zinc", "iron", "aspirin")
        for illness in ("hives", "nausea", "cramps")
        for verb in ("gave me", "eased my")
    ]
    project = Project.create(server.home / "p", documents, settings="paper", pipeline="blank:en")
    project.configure(estimate=False)
    project.hold_out()
    project.induce()
    project.index()
    page.goto(f"{server.url}/align?project=p&view=Align+two+links")
    pattern = page.locator("code.pattern").first
    expect(pattern).to_contain_text('[X] "gave"')
    choose(page, "From the corpus")
    expect(pattern).to_contain_text('[X <Drug>] "gave" "me" [Y <Ill>]')
    choose(page, "Induce from the corpus")
    choose(page, "Patterns of relations")
    expect(page.get_by_text(re.compile(r"^Causes: .*\[Y <Ill>\]"))).to_be_visible()
    expect(pattern).to_contain_text('[X <Drug>] "gave" "me" [Y <Ill>]')

    page.goto(f"{server.url}/results?project=p&view=Scores&scored=Links")
    expect(page.get_by_text("Held out: no learner has read these 4 documents")).to_be_visible()
    expect(page.get_by_test_id("stMetricValue")).to_have_text(["100.0"] * 6)
