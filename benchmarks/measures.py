"""Repeat the experiment of Gupta & Manning: every measure, from 10 seeds and from a large dictionary.

    python benchmarks/measures.py BC5CDR=train.txt,dev.txt,test.txt CADEC=cadec.jsonl

Ten seeds a label are drawn from its 30 most frequent gold terms. The dictionary is a random third of its gold terms.
"""

import argparse
import random
import tempfile
from collections.abc import Callable

from rounds import frequent_terms

from patternlearn import Document, Project, read_documents

Seeds = list[tuple[str, str]]


def draw(terms: Seeds, size: Callable[[int], int], generator: random.Random) -> Seeds:
    by_label = [[term for term in terms if term[0] == label] for label in sorted({label for label, _ in terms})]
    return [term for pool in by_label for term in generator.sample(pool, size(len(pool)))]


def seed_samples(documents: list[Document], count: int) -> dict[str, list[Seeds]]:
    generator = random.Random(0)
    frequent, every = frequent_terms(documents, 30), frequent_terms(documents, 10**9)
    return {
        "10 seeds": [draw(frequent, lambda size: min(size, 10), generator) for _ in range(count)],
        "a dictionary": [draw(every, lambda size: size // 3, generator) for _ in range(count)],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", metavar="NAME=FILE,...")
    parser.add_argument("--samples", type=int, default=5)
    parser.add_argument("--ablate", action="store_true")
    arguments = parser.parse_args()
    for name, _, files in (corpus.partition("=") for corpus in arguments.corpora):
        documents = read_documents(*files.split(",")).documents
        with tempfile.TemporaryDirectory() as folder:
            project = Project.create(folder, documents, frequent_terms(documents), settings="paper")
            for start, samples in seed_samples(documents, arguments.samples).items():
                comparison = project.compare(samples=samples, ablate=arguments.ablate)
                print(f"{name}, from {start}", comparison.summary().to_string(index=False), sep="\n")
                print(comparison.verdict(), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
