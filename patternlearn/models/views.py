"""The candidate terms of the default learner, each seen in several independent ways."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import Matcher as StringMatcher
from scipy.sparse import csr_array, diags_array, hstack

from patternlearn import tuning
from patternlearn.arrayfile import Arrays
from patternlearn.arrays import Bools, Floats, Ints, batches, ints, number_keys, one_thread
from patternlearn.corpus.abbreviations import find_definitions
from patternlearn.corpus.bonds import Bonds
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.spans import Spans
from patternlearn.language.words import zipf
from patternlearn.models.cues import Cues, combined
from patternlearn.models.possible import PossibleSpans
from patternlearn.models.span_model import word_vectors
from patternlearn.patterns.slots import Slots
from patternlearn.progress import Progress

MAX_TERMS = 80_000
_MOST_USES, _FEWEST_USES_A_TERM = 1_000_000, 50
"""In a large corpus a frequent term is described by a spread of its uses."""
_MAX_PHRASES_EMBEDDED = 8000
_LOOKS = 3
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
    is_plain: Bools
    """For each term, whether it begins with an ordinary word that hardly ever has a capital."""
    definitions: csr_array
    """Abbreviations × their long forms."""

    @classmethod
    def from_arrays(cls, layers: Layers, arrays: Arrays) -> Self:
        spans = Spans(arrays["start"].astype(np.int64), arrays["end"].astype(np.int64))
        slots = Slots(layers.corpus, spans, [], np.zeros(len(spans), np.int8), arrays["term"], arrays["first_slot"])
        parts: Any = {name: tuple(arrays[f"{name} {part}"] for part in _PARTS) for name in _SPARSE}
        sparse = {name: csr_array(stored[:3], shape=tuple(stored[3])) for name, stored in parts.items()}
        definitions = sparse.pop("definitions")
        dense = {
            name: arrays[name].astype(np.float32) for name in ("Meaning", "Neighbours", "Form") if arrays[name].size
        }
        looks = [arrays[f"look {n}"] for n in range(_LOOKS)]
        return cls(slots, arrays["boundary"], {**dense, **sparse}, looks, arrays["is_plain"], definitions)


def views(layers: Layers, embeddings: Embeddings, *, progress: Progress) -> Arrays:
    with one_thread():
        return _views(layers, embeddings, progress)


def _views(layers: Layers, embeddings: Embeddings, progress: Progress) -> Arrays:
    corpus = layers.corpus
    vectors = word_vectors(corpus, embeddings, progress)
    progress("Describing terms", 0, 1)
    bonds, cues = Bonds(corpus, layers.__getitem__, use_counts=True), Cues(layers, layers.names)
    slots, boundary = _candidates(bonds, layers["amount"])
    terms, mass, uses = slots.spans[slots.first_slot], np.bincount(slots.term, boundary), _Uses(slots, boundary)
    spans = uses.spans
    arrays: Arrays = {"start": slots.spans.start.astype(np.int32), "end": slots.spans.end.astype(np.int32)}
    arrays |= {"boundary": boundary, "term": slots.term, "first_slot": slots.first_slot}
    arrays |= {f"look {n}": uses.shares(look).toarray() for n, look in enumerate(_looks(bonds, layers, spans))}
    is_often_a_name = uses.matrix(bonds.is_name[spans.start], 2).toarray()[:, 1] >= tuning.OFTEN_CAPITALISED
    arrays["is_plain"] = ~is_often_a_name & (bonds.zipf[terms.start] > tuning.UNUSUAL_WORD_ZIPF)
    arrays["Form"] = np.hstack([uses.shares(form).toarray().astype(np.float16) for form in _forms(bonds, cues, spans)])
    del bonds

    inside, _, head, *_ = cues.word_roles(terms)

    vectors = _towards_right_spellings(vectors, cues)
    centre = vectors.sum(axis=0) / max(len(vectors), 1)
    axes = np.linalg.eigh((vectors - centre).T @ (vectors - centre))[1][:, ::-1][:, : tuning.MEANING_DIMENSIONS]
    reduced = (vectors - centre) @ axes
    meaning = (inside + head) / 2 @ reduced
    phrases = np.flatnonzero((terms.end - terms.start > 1) & (mass > 1))
    phrases = phrases[np.argsort(-mass[phrases], kind="stable")[:_MAX_PHRASES_EMBEDDED]]
    meaning[phrases] = (embeddings.of(corpus.term_keys(terms[phrases]), progress) - centre) @ axes
    arrays["Meaning"] = (tuning.VIEW_LENGTH * _unit(meaning)).astype(np.float16)
    # The last row is for the edge of a sentence.
    beside = np.pad(reduced[:, : tuning.NEIGHBOUR_DIMENSIONS], ((0, 1), (0, 0)))
    tokens = (cues.neighbour(spans, side) for side in (-1, 1))
    words = (np.where(token >= 0, corpus.lookup("word")[token], len(reduced)) for token in tokens)
    arrays["Neighbours"] = np.hstack(
        [tuning.NEIGHBOUR_LENGTH * _unit(uses.matrix(word, len(beside)) @ beside) for word in words]
    ).astype(np.float16)
    del vectors, meaning

    parts = [cues.of_context(spans[rows]) for rows in batches(len(spans))]
    blocks = [uses.shares(np.concatenate([part.pop(name) for part in parts])) for name in list(parts[0])]
    contexts = hstack([_shared(block.sqrt()) for block in blocks], format="csr")
    spelling = hstack([_one_hot(cues.of_head(terms).values()), tuning.WORD_WEIGHT_IN_SPELLING * inside], format="csr")
    for name, matrix in zip(
        _SPARSE,
        (tuning.VIEW_LENGTH * _unit(contexts), tuning.VIEW_LENGTH * _unit(spelling), _definitions(slots)),
        strict=True,
    ):
        matrix = matrix.tocsr().astype(np.float32)
        arrays |= {f"{name} {part}": np.asarray(getattr(matrix, part)) for part in _PARTS}
    progress("Describing terms", 1, 1)
    return arrays


class _Uses:
    """A term is the mean of its uses, weighted by how likely each is to be the whole term."""

    def __init__(self, slots: Slots, boundary: Floats) -> None:
        most = int(slots.frequency.max(initial=0))
        while most > _FEWEST_USES_A_TERM and slots.frequency.clip(max=most).sum() > _MOST_USES:
            most = int(most * 0.9)
        rows = slots.spread(most)
        self.spans, term = slots.spans[rows], slots.term[rows]
        self._weight = (boundary[rows] / np.bincount(term, boundary[rows])[term]).astype(np.float32)
        self._bounds = np.append(0, np.cumsum(slots.frequency.clip(max=most))).astype(np.int32)

    def matrix(self, kind: Ints | Bools, kinds: int) -> csr_array:
        """Terms × kinds, where a cell may have several entries."""
        return csr_array(
            (self._weight, kind.astype(np.int32), self._bounds), shape=(len(self._bounds) - 1, kinds), copy=True
        )

    def shares(self, values: Ints | Bools) -> csr_array:
        """Terms × distinct values: the share of each term's uses that have each."""
        first, kind = number_keys(values)
        shares = self.matrix(kind, len(first))
        shares.sum_duplicates()
        return shares


def _shared(contexts: csr_array) -> csr_array:
    """The contexts that several terms have, the rarer the weightier."""
    sharing = np.bincount(contexts.indices, minlength=contexts.shape[1])
    contexts.data *= np.log(contexts.shape[0] / sharing[contexts.indices])
    return csr_array(contexts[:, np.flatnonzero(sharing > 1)])


def _candidates(bonds: Bonds, amounts: Spans) -> tuple[Slots, Floats]:
    """`20 mg` stands wherever a drug does. If a label is one of amounts, their form finds them."""
    corpus, parts, scores = bonds.corpus, [], []
    for spans in PossibleSpans(corpus).in_batches():
        score = bonds.score(spans)
        kept = corpus.is_evidence[spans.start] & (score > tuning.LEAST_BOUNDARY) & (amounts.rows_of(spans) < 0)
        parts.append(spans[kept])
        scores.append(score[kept].astype(np.float32))
    slots, boundary = Slots.of_spans(corpus, Spans.concatenate(parts)), np.concatenate(scores)
    if len(slots.frequency) > MAX_TERMS:
        kept = np.isin(slots.term, np.argsort(-np.bincount(slots.term, boundary), kind="stable")[:MAX_TERMS])
        return Slots.of_spans(corpus, slots.spans[kept]), boundary[kept]
    return slots, boundary


def _towards_right_spellings(vectors: Floats, cues: Cues) -> Floats:
    """The encoder makes little of `fatique`, so an unknown word borrows from the known word that it nearly spells."""
    corpus = cues.corpus
    words = corpus.attribute("word").values
    level = np.array([zipf(word, corpus.language) for word in words])
    is_frequent = (
        np.bincount(corpus.attribute("word").of_form, corpus.form_counts, len(words)) >= tuning.ESTABLISHED_USES
    )
    known = np.flatnonzero((level > tuning.RARE_WORD_ZIPF) | is_frequent)
    odd = ints(
        n
        for n in np.flatnonzero((level < tuning.MISSPELLING_ZIPF) & ~is_frequent).tolist()
        if len(words[n]) >= tuning.MISSPELLING_LETTERS and words[n].isalpha()
    )
    if len(known) and len(odd) and vectors.size:
        spellings = StringMatcher([words[n] for n in known], scorer=OSA.distance)
        nearest, edits = spellings.topk([words[n] for n in odd], k=1, score_cutoff=2, workers=-1)
        close = (nearest[:, 0] >= 0) & (
            (edits[:, 0] < 2) | (ints(len(words[n]) for n in odd) >= tuning.LETTERS_FOR_TWO_SLIPS)
        )
        own, borrowed = vectors[odd[close]], vectors[known[nearest[close, 0]]]
        vectors[odd[close]] = _unit((1 - tuning.BORROWED_MEANING) * own + tuning.BORROWED_MEANING * borrowed)
    return vectors


def _forms(bonds: Bonds, cues: Cues, spans: Spans) -> list[Ints | Bools]:
    corpus, layers, first, last = cues.corpus, cues.layers, spans.start, spans.end - 1
    shape_tells = ~bonds.is_shouted[last] & ~corpus.opens_sentence[last]
    shape = cues.column("shape")[last] * shape_tells
    _, kind = number_keys(shape)
    return [
        combined(bonds.is_name[first], bonds.is_name[last]),
        shape * (np.bincount(kind)[kind] >= tuning.COMMON_SHAPE_USES),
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
        blocks.append(
            csr_array((np.ones(len(kind), np.float32), kind, np.arange(len(kind) + 1)), shape=(len(kind), len(values)))
        )
    return csr_array(hstack(blocks, format="csr"))


def _unit(rows: Any) -> Any:
    """Dense or sparse rows at length 1."""
    return diags_array(1 / np.sqrt((rows * rows).sum(axis=1) + 1e-12)) @ rows
