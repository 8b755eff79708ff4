"""Bursts of key presses against the real server. The page itself notes which card was on screen at each press."""

import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from user import card, go, saved, skip_to_terms

from patternlearn import Decision

WATCH = """() => {
  const node = [...document.querySelectorAll("*")].map((host) => host.shadowRoot?.querySelector(".card")).find(Boolean);
  window.pressed = [];
  window.addEventListener("keydown", (event) => window.pressed.push([node.dataset.id, event.key]), true);
}"""


@pytest.fixture
def deck(forum):
    """The forum sample, at a step of 200 terms."""
    forum.configure(terms_per_round=100)
    skip_to_terms(forum)
    assert forum.steps[-1].size == 200
    return forum


def open_deck(page, server):
    page.goto(f"{server.url}/curate?project=forum")
    expect(card(page)).to_be_visible()


def burst(page, presses, midway=lambda: None):
    """Press accept and reject 30 ms apart, and return the verdict that each card on screen was given."""
    page.evaluate(WATCH)
    for number in range(presses):
        if number == presses // 2:
            midway()
        page.keyboard.press("axa"[number % 3])
        page.wait_for_timeout(30)
    pressed = page.evaluate("window.pressed")
    given = {item: {"a": "accept", "x": "reject"}[key] for item, key in pressed}
    assert len(given) == len(pressed) == presses
    return given


def stored(project):
    decisions = [made for event in project.history if event.kind == "decisions" for made in event.data["decisions"]]
    assert len(decisions) == len({made["id"] for made in decisions})
    return {made["id"]: made["verdict"] for made in decisions}


def wait_until_stored(page, project, given):
    for _ in range(600):
        if stored(project) == given:
            break
        page.wait_for_timeout(100)
    assert stored(project) == given


def test_200_presses_are_all_saved_against_their_own_cards(page, server, deck):
    open_deck(page, server)
    given = burst(page, 200)
    saved(page)
    assert stored(deck) == given


def test_nothing_is_lost_to_a_reload_a_page_switch_a_closed_tab_or_a_killed_server(page, server, deck):
    open_deck(page, server)
    given = burst(page, 50)
    page.reload()
    expect(card(page)).to_be_visible()
    given |= burst(page, 50)
    go(page, "Lexicon")
    wait_until_stored(page, deck, given)

    open_deck(page, server)
    given |= burst(page, 50)
    context = page.context
    page.close()
    page = context.new_page()
    open_deck(page, server)
    given |= burst(page, 50, server.kill)
    expect(page.locator(".saved")).to_contain_text("Saving")
    assert len(stored(deck)) < len(given) == 200
    server.start()
    wait_until_stored(page, deck, given)


def test_two_tabs_and_the_command_line_lose_nothing_and_a_conflict_is_shown(page, server, deck, tmp_path):
    other = page.context.new_page()
    for tab in (page, other):
        open_deck(tab, server)
    items = deck.candidates(deck.steps[-1])
    other.locator(f".row[data-id='{items[100].id}']").click()
    given = {item.id: "reject" for item in items[180:]}
    file = tmp_path / "decisions.jsonl"
    file.write_text("".join(json.dumps({"id": item, "verdict": verdict}) + "\n" for item, verdict in given.items()))
    with subprocess.Popen([sys.executable, "-m", "patternlearn", "decide", deck.folder, file]):
        for _ in range(2):
            given |= burst(page, 10) | burst(other, 10)
            for tab in (page, other):
                tab.reload()
                expect(card(tab)).to_be_visible()
            other.locator(f".row[data-id='{items[140].id}']").click()
    wait_until_stored(page, deck, given)

    other.close()
    expect(page.locator("[data-explains]")).to_have_attribute(
        "data-explains", on_screen := page.locator(".card").get_attribute("data-id")
    )
    deck.decide([Decision(on_screen, "reject")])
    page.keyboard.press("a")
    expect(page.locator(".saved")).to_contain_text("had been rejected elsewhere")


def test_boundaries_labels_and_more_examples(page, server, forum):
    skip_to_terms(forum)
    first, second, *_ = forum.candidates(forum.steps[-1])
    open_deck(page, server)
    for key in ("ArrowRight", "ArrowLeft", "Shift+ArrowRight"):
        page.keyboard.press(key)
    widened = card(page).inner_text()
    assert widened.lower().endswith(first.text.lower())
    assert len(widened) > len(first.text)
    page.keyboard.press("a")
    page.keyboard.press("m")
    expect(page.locator(".card .sentences p")).to_have_count(len(forum.sentences(second.id)))
    page.keyboard.press("2")
    saved(page)
    labels = {term.text: term.label for term in forum.terms()}
    assert (labels[widened], labels[second.text], first.text in labels) == ("Drug", "Condition", False)


def test_deciding_inside_the_evidence_rescores_the_pattern(page, server, forum):
    forum.configure(min_pattern_precision=0)
    open_deck(page, server)
    expect(page.locator("[data-explains]")).to_be_visible()
    score = page.locator("[data-explains]").inner_text()
    page.locator(".group.unlabelled .chip button").nth(1).click()
    expect(page.locator(".group.negative .chip")).not_to_have_count(0)
    expect(page.locator("[data-explains]")).not_to_have_text(score)
    assert [answer.verdict for answer in forum.answers()] == ["reject"]
