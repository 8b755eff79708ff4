"""Time the alignment kernel beside Biopython's local aligner, on the same pairs of sentences.

    python benchmarks/alignment.py eng.train

Both align the sentences' words and trace the best alignment back. Biopython is also timed on scores alone.
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from Bio.Align import PairwiseAligner

from patternlearn import read_documents
from patternlearn.arrays import ranges
from patternlearn.corpus.annotation import untagged
from patternlearn.learners.alignment.grids import grid_of
from patternlearn.learners.alignment.kernel import Scores, align_pairs


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--pairs", type=int, default=200_000)
    arguments = parser.parse_args()
    corpus = untagged([document.text for document in read_documents(*arguments.files).documents], "en")
    sentences, word = corpus.sentences, corpus.column("word")
    xs, ys = np.random.default_rng(0).integers(len(sentences), size=(2, arguments.pairs))

    grid, token = ranges(sentences.start, sentences.end)
    grids = grid_of(
        sentences.end - sentences.start, grid, token - sentences.start[grid] + 1, word, np.ones(len(word), int)
    )
    scores = Scores(np.full(word.max() + 1, 2.0), -1.0, -1.0)
    align_pairs(grids, scores, xs[:1], ys[:1])  # compiles

    aligner = PairwiseAligner(mode="local", match_score=2, mismatch_score=-1, gap_score=-1)  # type: ignore[no-untyped-call]
    sequences = np.split(word, sentences.start[1:])
    pairs = [(sequences[x], sequences[y]) for x, y in zip(xs, ys, strict=True)]
    ours = seconds(lambda: align_pairs(grids, scores, xs, ys))
    traced = seconds(lambda: [next(aligner.align(*pair), None) for pair in pairs])  # type: ignore[no-untyped-call]
    scored = seconds(lambda: [aligner.score(*pair) for pair in pairs])  # type: ignore[no-untyped-call]
    figures = {"ours_s": ours, "times_biopython": traced / ours, "times_biopython_scores_only": scored / ours}
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
