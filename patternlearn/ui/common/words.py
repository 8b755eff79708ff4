"""A component that shows text whose words can be clicked or dragged over."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import streamlit as st

from patternlearn.api.patterns import Span, token_offsets
from patternlearn.api.relations import Ends, Link, link_text_of
from patternlearn.ui.common.markup import asset


class ClickableLinks(NamedTuple):
    """Each is known by its relation and its ends."""

    found: Sequence[Link]
    on_pick: Callable[[str, Ends], None]
    chosen: tuple[str, Ends] | None = None


def clickable_text(
    text: str,
    spans: Sequence[Span],
    colours: Mapping[str, str],
    *,
    key: str,
    on_pick: Callable[[int, int], None],
    chosen: Ends = (),
    window: slice = slice(0, None),
    links: ClickableLinks | None = None,
) -> None:
    """`on_pick` gets the offsets of a clicked word or span, or of the words dragged over. `chosen` is underlined."""
    component = st.components.v2.component(
        "words",
        html='<div class="words">\n</div>',
        css=asset("words.css") + asset("arcs.css"),
        js="".join(map(asset, ("dom.js", "arcs.js", "words.js"))),
    )
    offsets = token_offsets(text, window.start, window.stop)
    spans = [span for span in spans if offsets and span.end > offsets[0][0] and span.start < offsets[-1][1]]
    tokens, position, number = [], offsets[0][0] if offsets else 0, 0
    for start, end in offsets:
        while number < len(spans) and spans[number].end <= start:
            number += 1
        inside = number < len(spans) and spans[number].start <= start
        tokens.append([text[position:start], text[start:end], start, end, number if inside else None])
        position = end
    shown = [
        {"start": span.start, "end": span.end, "colour": colours[span.label], "title": span.rule} for span in spans
    ]
    for drawn, span in zip(shown, spans, strict=True):
        # Where links are drawn, a denial is one of the roles.
        drawn["label"] = f"{span.label} · negated" if span.negated and not links else span.label

    def pick_link() -> None:
        relation, ends = st.session_state[key]["link"]
        if links:
            links.on_pick(relation, tuple((start, end) for start, end in ends))

    component(
        key=key,
        data={"tokens": tokens, "spans": shown, "chosen": chosen, "links": _drawn(links, text, spans) if links else []},
        on_picked_change=lambda: on_pick(*st.session_state[key]["picked"]),
        on_link_change=pick_link,
    )


def _drawn(links: ClickableLinks, text: str, spans: Sequence[Span]) -> list[dict[str, object]]:
    """Those whose ends are among the spans that are shown."""
    numbers = {(span.start, span.end): number for number, span in enumerate(spans)}
    return [
        {
            "identity": (link.relation, link.ends),
            "relation": link.relation,
            "spans": [numbers[end] for end in link.ends],
            "words": [link_text_of(text, (end,)) for end in link.ends],
            "title": f"{link.relation}: {link_text_of(text, link.ends)}",
            "isChosen": (link.relation, link.ends) == links.chosen,
        }
        for link in links.found
        if numbers.keys() >= set(link.ends)
    ]
