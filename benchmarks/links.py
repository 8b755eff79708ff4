"""Time a relation's rounds, and what links add to extraction, on a copy of a project that has learned its terms.

    python benchmarks/links.py PROJECT Causes --terms metformin diarrhea --terms lisinopril cough --cue caus gave

A stand-in for a curator accepts an item if most of its sentences contain a cue.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from patternlearn import Decision, LinkSeed, Project
from patternlearn.patterns.items import Item, LinkExample

ROUNDS = 15
NEW_DOCUMENTS = 10_000
REPEATS = 2


def has_cues(project: Project, item: Item, cues: list[str]) -> bool:
    examples = [LinkExample(*example) for example in item.evidence["links"]]
    sentences = [project.text(each.document)[each.sentence_start : each.sentence_end].lower() for each in examples]
    with_a_cue = sum(any(cue in sentence for cue in cues) for sentence in sentences)
    return with_a_cue > len(sentences) / 2


def time_rounds(project: Project, relation: str, cues: list[str]) -> list[float]:
    seconds = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        items = project.queue(relation=relation)
        seconds.append(time.perf_counter() - start)
        project.decide([Decision(item.id, "accept" if has_cues(project, item, cues) else "reject") for item in items])
    return seconds


def time_extraction(extract: Callable[[list[str]], Iterable[object]], texts: list[str]) -> float:
    start = time.perf_counter()
    list(extract(texts))
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("relation")
    parser.add_argument("--terms", nargs=2, action="append", required=True, help="a pair that has the relation")
    parser.add_argument("--cue", nargs="+", required=True)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        project = Project(shutil.copytree(arguments.project, Path(folder) / "copy"))
        project.index()
        project.relate([LinkSeed(arguments.relation, terms=tuple(pair)) for pair in arguments.terms])
        first, *later = time_rounds(project, arguments.relation, arguments.cue)
        print(f"Rounds: first {first:.2f} s, then median {statistics.median(later):.2f} s, most {max(later):.2f} s")

        texts = [project.text(position) for position in project.positions[:NEW_DOCUMENTS]]
        # The first pass also fits weights and loads models, so the quickest counts.
        passes = [
            (time_extraction(project.extract, texts), time_extraction(project.extract_links, texts))
            for _ in range(REPEATS)
        ]
        spans, with_links = (min(seconds) for seconds in zip(*passes, strict=True))
        print(f"Extraction: spans {spans:.1f} s, with links {with_links:.1f} s, ratio {with_links / spans:.2f}")


if __name__ == "__main__":
    main()
