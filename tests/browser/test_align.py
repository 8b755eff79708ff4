from playwright.sync_api import expect
from user import click, fill

from patternlearn import Project


def test_two_typed_sentences_align_without_a_project(page, server):
    page.goto(f"{server.url}/align")
    pattern = page.locator("code.pattern").first
    expect(pattern).to_contain_text('"said"')
    fill(page, "Second sentence", 'A "x\\\\" <img src=x>, [Luis Vega], said so.')
    expect(page.get_by_test_id("stVegaLiteChart").first).to_contain_text("img")
    fill(page, "Second sentence", "No target here.")
    expect(page.locator(".notice.error")).to_contain_text("square brackets")


def test_inducing_and_moving_the_threshold(page, server):
    page.goto(server.url)
    page.get_by_role("button", name="Open sample").nth(1).click()
    page.get_by_text("Induce from the corpus").click()
    click(page, "Induce patterns")
    expect(page.get_by_text("The alignment that it came from")).to_be_visible()
    project = Project(server.home / "News wire")
    before = len(project.patterns())
    page.get_by_role("slider", name="Precision threshold").press("Home")
    expect(page.get_by_role("button", name="Apply: accept")).to_be_enabled()
    click(page, "Apply: accept")
    expect(page.get_by_role("button", name="Apply: accept 0 more, withdraw 0")).to_be_visible()
    assert len(project.patterns()) == project.steps[-1].size > before

    lowest = len(project.patterns())
    page.get_by_role("slider", name="Precision threshold").press("End")
    expect(page.get_by_role("button", name="Apply: accept")).to_be_enabled()
    click(page, "Apply: accept")
    expect(page.get_by_role("button", name="Apply: accept 0 more, withdraw 0")).to_be_visible()
    highest = len(project.patterns())
    page.get_by_role("slider", name="Precision threshold").press("Home")
    click(page, f"Apply: accept {lowest - highest} more, withdraw 0")
    expect(page.get_by_text(f"{lowest} pairs are in force")).to_be_visible()
    assert len(project.patterns()) == lowest > highest

    project.delete_label(project.labels[0])
    page.reload()
    expect(page.get_by_text("The labels have changed since")).to_be_visible()
    expect(page.get_by_text("together, precision")).to_have_count(0)
