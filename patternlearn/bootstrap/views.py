"""The candidate terms of the default learner, each seen in several independent ways."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import Matcher as StringMatcher
from scipy.sparse import csr_array, diags_array, hstack

from patternlearn.arrays import Bools, Floats, Ints, ints
from patternlearn.bootstrap.slots import Slots
from patternlearn.cache import Arrays
from patternlearn.corpus.abbreviations import find_definitions
from patternlearn.corpus.bonds import Bonds
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.language import zipf
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.spans import Spans
from patternlearn.estimation.cues import Cues, combined, possible_spans
from patternlearn.estimation.estimator import word_vectors
from patternlearn.progress import Progress

VIEWS_VERSION = 1
"""Raise this when the views change, so that stored ones are made again."""

MAX_TERMS = 80_000
_SPANS_A_BATCH = 200_000
_LEAST_BOUNDARY = 0.01
_MAX_PHRASES_EMBEDDED = 8000
_MEANING_DIMENSIONS, _NEIGHBOUR_DIMENSIONS = 160, 48
_CONTEXT_CUES = ("lemma", "lemmas", "second lemma", "shapes", "layers")
_SPELLING_CUES = ("head", "suffix2", "suffix3", "suffix4", "suffix6", "last prefix")
_SPARSE = ("Context", "Spelling", "definitions")
_PARTS = ("data", "indices", "indptr", "shape")

Matrix = Floats | csr_array


@dataclass(frozen=True, eq=False)
class Views:
    slots: Slots
    boundary: Floats
    """For each slot, how likely it is to be a whole unit."""
    matrices: dict[str, Matrix]
    """By view, a row for each term."""
    looks: list[Floats]
    """Terms × kinds, for capitals, part of speech and dates: the share of each term's uses."""
    definitions: csr_array
    """Abbreviations × their long forms."""

    @classmethod
    def from_arrays(cls, layers: Layers, arrays: Arrays) -> Self:
        slots = Slots.of_spans(layers.corpus, Spans(arrays["start"], arrays["end"]))
        parts: Any = {name: tuple(arrays[f"{name} {part}"] for part in _PARTS) for name in _SPARSE}
        sparse = {name: csr_array(stored[:3], shape=tuple(stored[3])) for name, stored in parts.items()}
        definitions = sparse.pop("definitions")
        dense = {
            name: arrays[name].astype(np.float32) for name in ("Meaning", "Neighbours", "Form") if arrays[name].size
        }
        return cls(slots, arrays["boundary"], {**dense, **sparse}, [arrays[f"look {n}"] for n in range(3)], definitions)


def compute_views(layers: Layers, embeddings: Embeddings, progress: Progress) -> Arrays:
    corpus = layers.corpus
    vectors = word_vectors(corpus, embeddings, progress)
    progress("Describing terms", 0, 1)
    bonds, cues = Bonds(corpus, layers.__getitem__, use_counts=True), Cues(layers, layers.names)
    slots, boundary = _candidates(bonds)
    spans, terms = slots.spans, slots.spans[slots.first_slot]
    mass = np.bincount(slots.term, boundary, len(terms))
    # A term is the mean of its uses, weighted by how likely each is to be the whole term.
    mean = csr_array((boundary / mass[slots.term], (slots.term, np.arange(len(spans)))), shape=(len(terms), len(spans)))
    inside, _, head, *_ = cues.word_roles(terms)

    vectors = _towards_right_spellings(vectors, cues)
    centre = vectors.sum(axis=0) / max(len(vectors), 1)
    axes = np.linalg.eigh((vectors - centre).T @ (vectors - centre))[1][:, ::-1][:, :_MEANING_DIMENSIONS]
    reduced = (vectors - centre) @ axes
    meaning = (inside + head) / 2 @ reduced
    phrases = np.flatnonzero((terms.end - terms.start > 1) & (mass > 1))
    phrases = phrases[np.argsort(-mass[phrases], kind="stable")[:_MAX_PHRASES_EMBEDDED]]
    meaning[phrases] = (embeddings.of(corpus.term_keys(terms[phrases]), progress) - centre) @ axes
    neighbours = [_unit(mean @ role @ reduced[:, :_NEIGHBOUR_DIMENSIONS]) for role in cues.word_roles(spans)[3:5]]

    names = ["both lemmas", *(f"{side} {name}" for side in ("left", "right") for name in _CONTEXT_CUES)]
    of_slots, of_terms = _some_cues(cues, spans, names), _some_cues(cues, terms, _SPELLING_CUES)
    contexts = csr_array(hstack([mean @ _one_hot([column]) for column in of_slots], format="csr")).sqrt()
    sharing = np.bincount(contexts.indices, minlength=contexts.shape[1])
    contexts = contexts[:, np.flatnonzero(sharing > 1)] @ diags_array(np.log(len(terms) / sharing[sharing > 1]))
    spelling = hstack([_one_hot(of_terms), 1.5 * inside], format="csr")

    arrays: Arrays = {"start": spans.start, "end": spans.end, "boundary": boundary}
    dense = {
        "Meaning": 3 * _unit(meaning),
        "Neighbours": 2 * np.hstack(neighbours),
        "Form": np.hstack([(mean @ _one_hot([form])).toarray() for form in _forms(bonds, cues, spans)]),
    }
    arrays |= {name: matrix.astype(np.float16) for name, matrix in dense.items()}
    arrays |= {f"look {n}": (mean @ _one_hot([look])).toarray() for n, look in enumerate(_looks(bonds, layers, spans))}
    for name, matrix in zip(_SPARSE, (3 * _unit(contexts), 3 * _unit(spelling), _definitions(slots)), strict=True):
        matrix = matrix.tocsr().astype(np.float32)
        arrays |= {f"{name} {part}": np.asarray(getattr(matrix, part)) for part in _PARTS}
    progress("Describing terms", 1, 1)
    return arrays


def _some_cues(cues: Cues, spans: Spans, names: Sequence[str]) -> list[Ints]:
    """In batches, since all the cues of all the spans would take gigabytes."""
    batches = (cues.of(spans[first : first + _SPANS_A_BATCH]) for first in range(0, len(spans) or 1, _SPANS_A_BATCH))
    return list(map(np.concatenate, zip(*([batch[name] for name in names] for batch in batches), strict=True)))


def _candidates(bonds: Bonds) -> tuple[Slots, Floats]:
    corpus = bonds.corpus
    spans = possible_spans(corpus)
    spans = spans[corpus.is_evidence[spans.start] & (bonds.score(spans) > _LEAST_BOUNDARY)]
    slots = Slots.of_spans(corpus, spans)
    if len(slots.frequency) > MAX_TERMS:
        mass = np.bincount(slots.term, bonds.score(spans))
        slots = Slots.of_spans(corpus, spans[np.isin(slots.term, np.argsort(-mass, kind="stable")[:MAX_TERMS])])
    return slots, bonds.score(slots.spans)


def _towards_right_spellings(vectors: Floats, cues: Cues) -> Floats:
    """The encoder makes little of `fatique`, so an unknown word borrows from the known word that it nearly spells."""
    corpus = cues.corpus
    words = corpus.attribute("word").values
    level = np.array([zipf(word, corpus.language) for word in words])
    is_frequent = np.bincount(corpus.column("word"), minlength=len(words)) >= 8
    known = np.flatnonzero((level > 2.5) | is_frequent)
    odd = ints(
        n for n in np.flatnonzero((level < 2) & ~is_frequent).tolist() if len(words[n]) >= 6 and words[n].isalpha()
    )
    if len(known) and len(odd) and vectors.size:
        spellings = StringMatcher([words[n] for n in known], scorer=OSA.distance)
        nearest, edits = spellings.topk([words[n] for n in odd], k=1, score_cutoff=2, workers=-1)
        close = (nearest[:, 0] >= 0) & ((edits[:, 0] < 2) | (ints(len(words[n]) for n in odd) > 7))
        vectors[odd[close]] = _unit(0.4 * vectors[odd[close]] + 0.6 * vectors[known[nearest[close, 0]]])
    return vectors


def _forms(bonds: Bonds, cues: Cues, spans: Spans) -> list[Ints | Bools]:
    corpus, layers, first, last = cues.corpus, cues.layers, spans.start, spans.end - 1
    shape_tells = ~bonds.is_shouted[last] & ~corpus.opens_sentence[last]
    shape = cues.column("shape")[last] * shape_tells
    _, kind, counts = np.unique(shape, return_inverse=True, return_counts=True)
    return [
        combined(bonds.is_name[first], bonds.is_name[last]),
        shape * (counts[kind] >= 20),
        cues.column("tag")[last],
        cues.column("rarity")[last],
        np.round(bonds.capital_share[last] * 3).astype(int),
        np.isin(first, layers["given_name"].start),
        *(np.isin(spans.end, layers[name].end) for name in ("surname", "organisation_word")),
        *(layers[name].rows_of(spans) >= 0 for name in layers.names if name not in ("phrase", "noun_phrase", "name")),
        cues.follows_given_name[last],
    ]


def _looks(bonds: Bonds, layers: Layers, spans: Spans) -> list[Ints | Bools]:
    last = spans.end - 1
    capitals = np.where(bonds.is_acronym[last], 2, bonds.is_name[spans.start] & bonds.is_name[last])
    return [capitals, bonds.is_noun[last] + 2 * bonds.is_adjective[last], layers["date"].rows_of(spans) >= 0]


def _definitions(slots: Slots) -> csr_array:
    short, long = (slots.spans.rows_of(spans) for spans in find_definitions(slots.corpus))
    both = (short >= 0) & (long >= 0)
    size = len(slots.frequency)
    return csr_array((np.ones(both.sum()), (slots.term[short[both]], slots.term[long[both]])), shape=(size, size))


def _one_hot(columns: Iterable[Ints | Bools]) -> csr_array:
    blocks = []
    for column in columns:
        values, kind = np.unique(column, return_inverse=True)
        blocks.append(csr_array((np.ones(len(kind)), kind, np.arange(len(kind) + 1)), shape=(len(kind), len(values))))
    return csr_array(hstack(blocks, format="csr"))


def _unit(rows: Any) -> Any:
    """Dense or sparse rows at length 1."""
    return diags_array(1 / np.sqrt((rows * rows).sum(axis=1) + 1e-12)) @ rows
