"""A component that shows text whose words can be clicked or dragged over."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st

from patternlearn.api.patterns import Span, token_offsets
from patternlearn.ui.common.markup import asset


def clickable_text(
    text: str,
    spans: Sequence[Span],
    colours: Mapping[str, str],
    *,
    key: str,
    on_pick: Callable[[int, int], None],
    chosen: tuple[int, int] | None = None,
    window: slice = slice(0, None),
) -> None:
    """`on_pick` gets the offsets of a clicked word or span, or of the words dragged over."""
    component = st.components.v2.component(
        "words", html='<div class="words">\n</div>', css=asset("words.css"), js=asset("dom.js") + asset("words.js")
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
    shown = [span._asdict() | {"colour": colours[span.label], "title": span.rule} for span in spans]
    data = {"tokens": tokens, "spans": shown, "chosen": chosen}
    component(key=key, data=data, on_picked_change=lambda: on_pick(*st.session_state[key]["picked"]))
