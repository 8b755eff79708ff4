"""Choosing two spans or two links to align."""

import streamlit as st

from patternlearn import Project
from patternlearn.api.alignment import Excerpt, alignable_with, excerpt_of, excerpt_of_links
from patternlearn.api.patterns import Example
from patternlearn.api.projects import ENGLISH
from patternlearn.api.relations import LinkExample
from patternlearn.ui.common.links import link_pieces
from patternlearn.ui.common.markup import sentence_parts
from patternlearn.ui.common.session import visitors_cache

_SENTENCES = {
    1: {
        "First sentence, with its target in [brackets]": (
            "The firm's chairman, [Anna Berg], said sales rose in New York."
        ),
        "Second sentence": "A spokesman, [Luis Alberto Vega], said that it would appeal.",
    },
    2: {
        "First sentence, with both ends in [brackets]": "I think the [aspirin] gave me a bad [headache] last night.",
        "Second sentence, with both ends": "Sadly the [iron tablets] gave him a mild [rash] last week.",
    },
}
"""By the number of ends, each field's title and its first text."""
_CHARACTERS_BEFORE = 35


def typed_excerpt(project: Project | None, ends: int) -> Excerpt:
    sentences = [
        column.text_input(title, text, max_chars=1000, key=title, persist_state="session")
        for column, (title, text) in zip(st.columns(2), _SENTENCES[ends].items(), strict=True)
    ]
    with st.spinner("Tagging …"):
        return visitors_cache().get(Excerpt.typed, sentences, project.pipeline if project else ENGLISH, ends)


def _title(before: str, *rest: str) -> str:
    return before[-_CHARACTERS_BEFORE:] + "".join(rest)


def corpus_excerpt(project: Project, offered: list[Example]) -> Excerpt:
    def title(example: Example) -> str:
        before, span, after, _ = sentence_parts(project.text, example)
        return _title(before, f"[{span}]", after)

    columns = st.columns(2)
    first = columns[0].selectbox("First example", offered, 0, format_func=title)
    return excerpt_of(project.snapshot(), first, columns[1].selectbox("Second example", offered, 1, format_func=title))


def corpus_link_excerpt(project: Project, offered: list[LinkExample]) -> Excerpt:
    def title(example: LinkExample) -> str:
        return _title(*(text if end is None else f"[{text}]" for text, end in link_pieces(project.text, example)))

    columns = st.columns(2)
    first = columns[0].selectbox("First link", offered, format_func=title)
    others = alignable_with(first, offered)
    second = columns[1].selectbox("Second link, with its ends in the same order", others, format_func=title)
    return excerpt_of_links(project.snapshot(), first, second)
