"""Time rounds through the Python API, beside the figure recorded for Stanford's SPIED.

    python benchmarks/rounds.py CDR_TrainingSet.PubTator.txt CDR_DevelopmentSet.PubTator.txt CDR_TestSet.PubTator.txt

The seeds are each label's ten most frequent terms. A round is both steps for every label, saved to disk.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

from patternlearn import Document, Project, read_documents

SPIED_SECONDS_ON_BC5CDR = 15
"""Recorded with CoreNLP 3.4.1 on two cores of the same kind; it is not run here."""


def frequent_terms(documents: list[Document], size: int = 10) -> list[tuple[str, str]]:
    counts = Counter((span.label, d.text[span.start : span.end].lower()) for d in documents for span in d.spans or ())
    ranked = [pair for pair, _ in counts.most_common()]
    return [
        pair for label in sorted({label for label, _ in ranked}) for pair in [p for p in ranked if p[0] == label][:size]
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="annotated text")
    parser.add_argument("--preset", default="paper")
    parser.add_argument("--rounds", type=int, default=20)
    arguments = parser.parse_args()
    documents = read_documents(*arguments.files).documents
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        project = Project.create(folder, documents, frequent_terms(documents), settings=arguments.preset)
        project.index()
        marks: list[float] = []

        def mark_round(stage: str, _done: int, _total: int) -> None:
            if stage == "Learning":
                marks.append(time.perf_counter())

        project.learn(arguments.rounds, progress=mark_round)
    seconds = [after - before for before, after in pairwise(marks)]
    figures = {
        "index_s": marks[0] - start,
        "first_round_s": seconds[0],
        "mean_round_s": statistics.mean(seconds),
        "slowest_round_s": max(seconds),
        "times_faster_than_spied_on_bc5cdr": SPIED_SECONDS_ON_BC5CDR / statistics.mean(seconds),
    }
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
