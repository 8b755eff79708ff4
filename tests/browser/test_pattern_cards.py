from playwright.sync_api import expect
from user import card, click, saved

from patternlearn import Decision


def test_a_card_reads_as_spoken_says_what_it_adds_and_leads_to_its_alignment(forum, page, server):
    (item,) = (item for item in forum.queue() if item.evidence["wording"] == "put me on ___")
    page.goto(f"{server.url}/curate?project=forum")
    page.locator(".row", has_text="put me on ___").click()
    expect(card(page)).to_have_text(item.text)
    adds = item.evidence["adds"]
    expect(page.locator(".adds")).to_have_text(
        f"{adds['spans']} spans that your rules lack, with {adds['terms']} new terms"
    )
    expect(page.locator(f"[data-explains={item.id}]")).to_be_visible()
    page.get_by_role("link", name="See two of its matches aligned").click()
    expect(page.locator("code.pattern").first).to_contain_text('"put" "me" "on" [X')
    page.reload()
    expect(page.get_by_text(f"Two matches of {item.text}")).to_be_visible()


def test_an_idle_pattern_is_offered_for_retirement_at_the_end_of_a_step(forum, page, server):
    forum.decide(Decision(item.id, "reject") for item in forum.queue())
    forum.decide([Decision(forum.pattern("Drug", "nobody ever says [X]"), "accept")])
    page.goto(f"{server.url}/curate?project=forum")
    expect(page.get_by_text("It labels nothing in this text.")).to_be_visible()
    click(page, "Retire")
    expect(page.get_by_text("It labels nothing in this text.")).to_have_count(0)
    saved(page)
    assert forum.patterns() == []
