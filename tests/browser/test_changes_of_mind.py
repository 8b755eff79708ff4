"""Going back on what one did, and clicking twice."""

from playwright.sync_api import expect
from user import card, choose, click, go, saved, skip_to_terms

from patternlearn import Project


def test_the_last_answer_on_a_card_holds_and_undo_and_redo_say_what_they_do(page, server, forum):
    skip_to_terms(forum)
    first, second, *others = forum.candidates(forum.steps[-1])
    (other_label,) = set(forum.labels) - {second.label}
    seeds = {term.text for term in forum.terms()}
    page.goto(f"{server.url}/curate?project=forum")
    expect(card(page)).to_have_text(first.text)
    for key in ("ArrowRight", "a", "ArrowUp", "x", str(forum.labels.index(other_label) + 1)):
        page.keyboard.press(key)
    saved(page)
    assert {(t.text, t.label) for t in forum.terms() if t.text not in seeds and not t.group} == {
        (second.text, other_label)
    }

    expect(page.locator(".history")).to_contain_text(f"Z undoes your answer on “{second.text}”")
    page.keyboard.press("z")
    expect(page.locator(".history")).to_contain_text("Undid")
    assert {term.text for term in forum.terms()} == seeds
    page.keyboard.press("y")
    expect(page.locator(".history")).to_contain_text("Redid")
    for _ in others:
        page.keyboard.press("ArrowDown")
    expect(page.locator(".card")).to_contain_text(f"0 accepted, 1 corrected, 1 rejected, {len(others)} undecided.")


def test_a_return_says_what_it_takes_back_and_keeps_later_seeds(page, server, learned):
    learned.add_seeds([("Food", "toast")])
    size = len(learned.terms())
    page.goto(f"{server.url}/history?project=learned")
    page.get_by_role("combobox", name="Round").click()
    page.get_by_role("option", name="The start of round 1", exact=True).click()
    click(page, "Return there")
    expect(page.get_by_role("dialog")).to_contain_text("This takes back")
    page.get_by_role("dialog").get_by_role("button", name="Return").click()
    expect(page.get_by_text("Returned to the start of round 1.")).to_be_visible()
    assert {term.source for term in learned.terms()} == {"seed"}
    assert "Food" in learned.labels
    click(page, "Undo")
    expect(page.get_by_text("Undid")).to_be_visible()
    assert len(learned.terms()) == size


def test_double_clicks_add_and_remove_documents_once(page, server):
    project = Project.create(
        server.home / "p", ["I took alpha.", "I took beta."], [("Drug", "alpha")], settings="paper", pipeline="blank:en"
    )
    project.index()
    page.goto(f"{server.url}/documents?project=p")
    click(page, "Add documents")
    more = {"name": "more.txt", "mimeType": "text/plain", "buffer": b"I took gamma."}
    page.get_by_role("dialog").locator("input[type=file]").set_input_files(more)
    page.get_by_role("button", name="Add them").dblclick()
    expect(page.get_by_text("3 of 3 documents")).to_be_visible()
    click(page, "Remove")
    page.get_by_role("button", name="Remove it").dblclick()
    expect(page.get_by_text("2 of 2 documents")).to_be_visible()
    assert [document.text for document in project.documents] == ["I took beta.", "I took gamma."]
    go(page, "History")
    click(page, "Undo")
    expect(page.get_by_text("Undid")).to_be_visible()
    assert len(project.documents) == 3


def test_held_out_documents_are_clean_until_a_fix_is_taken_from_them(page, server, forum):
    page.goto(f"{server.url}/curate?project=forum")
    expect(card(page)).to_be_visible()
    go(page, "Results")
    choose(page, "Errors")
    click(page, "Hold out a fifth")
    expect(page.get_by_text("Held out: no learner has read")).to_be_visible()
    click(page, "Apply")
    expect(page.get_by_text("Not held out:")).to_be_visible()
