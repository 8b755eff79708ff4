"""Links in their sentences."""

from collections.abc import Callable, Iterable
from html import escape

import streamlit as st

from patternlearn.api.patterns import Example
from patternlearn.api.relations import LinkExample
from patternlearn.ui.common.markup import sentence_parts


def link_parts(text_of: Callable[[int], str], example: LinkExample) -> list[str]:
    """By turns a context and an end, in the order of the text."""
    *sentence, ends, status = example
    (start, first_end), (last_start, end) = min(ends), max(ends)
    before, _, after, _ = sentence_parts(text_of, Example._make((*sentence, start, end, status)))
    text = text_of(example.document)
    second = [text[first_end:last_start], text[last_start:end]] if len(ends) == 2 else []
    return [before, text[start:first_end], *second, after]


def show_links(text_of: Callable[[int], str], examples: Iterable[LinkExample]) -> None:
    lines = []
    for example in examples:
        parts = [escape(part) for part in link_parts(text_of, example)]
        parts[1::2] = [f'<mark class="status {example.status}">{end}</mark>' for end in parts[1::2]]
        lines.append(f"<p>{''.join(parts)}</p>")
    st.html(f'<div class="sentences">{"".join(lines)}</div>')
