"""The rows of Meng et al.'s Table 2: what patterns, priors, the estimate and lookups alone each give.

    python benchmarks/induction.py --train eng.train eng.testa --test eng.testb \\
        --lookup 'PER=[X @given_name shape:Xx]' 'LOC=[X @place]'

With `--documents N --set neighbours=0`, it aligns all pairs of a subset's examples.
"""

import argparse
import tempfile
import time
from pathlib import Path

from patternlearn import Project, Settings, read_documents
from patternlearn.extraction.spans import extract
from patternlearn.patterns.parser import parse_pattern
from patternlearn.patterns.rules import AcceptedPattern, Rules
from patternlearn.snapshot import Snapshot
from patternlearn.studies.metrics import Score, score

SWITCHES = ("priors_add", "priors_remove", "spread", "estimate")
ROWS = {
    "Patterns alone": (),
    "With priors": SWITCHES[:2],
    "With priors and spreading": SWITCHES[:3],
    "With the estimate too": SWITCHES,
}


def show(title: str, scores: list[Score]) -> None:
    for level in ("exact", "token"):
        cells = (f"{s.label} {s.precision} / {s.recall} / {s.f1}" for s in scores if s.level == level)
        print(f"{title}, {level}", *cells, sep=" | ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--train", nargs="+", type=Path, required=True)
    parser.add_argument("--test", nargs="+", type=Path, required=True)
    parser.add_argument("--lookup", nargs="*", default=[], metavar="LABEL=PATTERN")
    parser.add_argument("--documents", type=int, help="learn from the first so many")
    parser.add_argument("--set", nargs="*", default=[], metavar="NAME=VALUE")
    arguments = parser.parse_args()
    train, test = (read_documents(*files).documents for files in (arguments.train, arguments.test))
    settings = Settings.preset("default").changed(**dict(change.split("=") for change in arguments.set))
    with tempfile.TemporaryDirectory() as folder:
        project = Project.create(folder, train[: arguments.documents], settings=settings)
        project.index()
        start = time.perf_counter()
        step = project.induce()
        print(f"{len(project.patterns())} pairs accepted, in {time.perf_counter() - start:.0f} s")
        for title, on in ROWS.items():
            project.configure(**{name: name in on for name in SWITCHES})
            show(title, project.evaluate(test))
        for label in project.labels:
            for item in [item for item in project.candidates(step) if item.label == label][:3]:
                print(label, item.text, item.evidence["counts"]["p"], f"{item.score:.2f}", sep=" | ")
    if lookups := [(label, parse_pattern(text)) for label, text in (given.split("=") for given in arguments.lookup)]:
        patterns = {key: AcceptedPattern(*key, 1, 1, "person", 1) for key in lookups}
        rules = Rules([label for label, _ in lookups], patterns=patterns)
        lookup = Snapshot.of(test, rules, settings.changed(common_words=0), project.pipeline)
        show("Lookup alone", score(extract(lookup)))


if __name__ == "__main__":
    main()
