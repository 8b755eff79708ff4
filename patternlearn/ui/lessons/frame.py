"""What the lessons share."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any, NamedTuple

import streamlit as st

from patternlearn.api.patterns import Corpus, Spans


class LessonStep(NamedTuple):
    title: str
    idea: str
    formula: str
    task: str
    draw: Callable[[Any], None]


def show_marked(corpus: Corpus, marks: Sequence[tuple[Spans, str]]) -> None:
    """Each text, with spans marked by their status. Of two that overlap, the first shows."""
    places = sorted(
        ((*place, status) for spans, status in marks for place in corpus.offsets(spans)), key=lambda p: p[:2]
    )
    lines = []
    for number, text in enumerate(corpus.texts):
        parts, done = [], 0
        for document, start, end, status in places:
            if document == number and start >= done:
                parts += [escape(text[done:start]), f'<mark class="status {status}">{escape(text[start:end])}</mark>']
                done = end
        lines.append(f"<p>{''.join(parts)}{escape(text[done:])}</p>")
    st.html(f'<div class="sentences columns">{"".join(lines)}</div>')


def show_rows(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """A table in the page's own large type."""

    def cells(tag: str, row: Sequence[object]) -> str:
        texts = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row)
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

    st.html(f'<table class="plain">{cells("th", header)}{"".join(cells("td", row) for row in rows)}</table>')
