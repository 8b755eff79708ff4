"""Users' text as HTML. Streamlit reads labels, captions and alerts as Markdown, so such text never goes there."""

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape
from importlib.resources import files
from typing import Literal

import streamlit as st

from patternlearn.api.patterns import Example, PatternError

_CONTEXT_CHARACTERS = 110

# Okabe and Ito's colours. Positive, negative and unlabelled have theirs in assets/shared.css.
LABEL_COLOURS = ["#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#8E6BBF", "#A6761D", "#B8B01F", "#7F7F7F"]


def asset(name: str) -> str:
    return (files("patternlearn.ui") / "assets" / name).read_text("utf-8")


def label_colours(labels: Sequence[str]) -> dict[str, str]:
    return {label: LABEL_COLOURS[number % len(LABEL_COLOURS)] for number, label in enumerate(labels)}


def notice(kind: Literal["error", "warning", "info", "success"], *lines: str) -> None:
    if lines:
        role = "alert" if kind == "error" else "status"
        st.html(f'<div class="notice {kind}" role="{role}">{"<br>".join(map(escape, lines))}</div>')


def line(text: str, style: str = "") -> None:
    st.html(f'<div class="{style}">{escape(text)}</div>')


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def problem_of(error: PatternError) -> str:
    """As a sentence of its own, for under a mark at its place."""
    return error.problem[0].upper() + error.problem[1:]


def show_pattern_error(text: str, error: PatternError) -> None:
    st.html(f'<pre class="caret">{escape(text)}\n{" " * error.position}^</pre>')
    notice("error", problem_of(error))


def sentence_parts(text_of: Callable[[int], str], example: Example) -> list[str]:
    """Cut here, not in the browser, which counts an emoji as two characters."""
    text = text_of(example.document)
    before, after = text[example.sentence_start : example.start], text[example.end : example.sentence_end]
    if len(before) > _CONTEXT_CHARACTERS:
        before = "… " + re.sub(r"^\S*\s", "", before[-_CONTEXT_CHARACTERS:])
    if len(after) > _CONTEXT_CHARACTERS:
        after = re.sub(r"\s\S*$", "", after[:_CONTEXT_CHARACTERS]) + " …"
    return [before, text[example.start : example.end], after, example.status]


def show_sentences(text_of: Callable[[int], str], examples: Iterable[Example]) -> None:
    parts = (map(escape, sentence_parts(text_of, Example(*example))) for example in examples)
    lines = (
        f'<p>{before}<mark class="status {status}">{span}</mark>{after}</p>' for before, span, after, status in parts
    )
    st.html(f'<div class="sentences">{"".join(lines)}</div>')
