"""Links in their sentences, and relations in words."""

from collections.abc import Callable, Iterable
from html import escape
from typing import NamedTuple

import streamlit as st

from patternlearn.api.patterns import Example
from patternlearn.api.relations import ANY_LABEL, END_NAMES, LinkExample, Relation
from patternlearn.ui.common.markup import sentence_parts


class Piece(NamedTuple):
    """Of a link's sentence."""

    text: str
    end: str | None = None
    """X or Y, as in patterns, if it is one of the link's ends. A role's only end has an empty letter."""


def link_pieces(text_of: Callable[[int], str], example: LinkExample) -> list[Piece]:
    """Only what lies outside the ends is shortened, since the words between them decide the link."""
    text = text_of(example.document)
    letters = END_NAMES if len(example.ends) > 1 else [""]
    ends = sorted((start, end, letter) for (start, end), letter in zip(example.ends, letters, strict=True))
    position, last = ends[0][0], ends[-1][1]
    whole = Example(example.document, example.sentence_start, example.sentence_end, position, last, example.status)
    before, _, after, _ = sentence_parts(text_of, whole)
    pieces = [Piece(before)]
    for start, end, letter in ends:
        pieces += [Piece(text[position:start]), Piece(text[start:end], letter)]
        position = end
    return [*pieces, Piece(after)]


def show_link_sentences(text_of: Callable[[int], str], examples: Iterable[LinkExample]) -> None:
    def marked(piece: Piece, status: str) -> str:
        text = escape(piece.text)
        return text if piece.end is None else f'<mark class="status {status}" data-end="{piece.end}">{text}</mark>'

    lines = ("".join(marked(piece, each.status) for piece in link_pieces(text_of, each)) for each in examples)
    st.html(f'<div class="sentences">{"".join(f"<p>{line}</p>" for line in lines)}</div>')


def signature_in_words(signature: Iterable[str]) -> str:
    return " → ".join("any span" if label == ANY_LABEL else label for label in signature)


def kind_of(relation: Relation) -> str:
    return "role" if relation.ends == 1 else "relation"


def own_first(relations: Iterable[Relation]) -> list[Relation]:
    return sorted(relations, key=lambda relation: relation.is_built_in)
