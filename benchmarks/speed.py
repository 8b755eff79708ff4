"""Time each feature through Python, the command line and the browser, beside spaCy in the same run.

    python benchmarks/speed.py sample forum=posts.jsonl,seeds.csv tenfold=posts.jsonl,seeds.csv,10

A corpus is NAME=TEXT,SEEDS[,TIMES]; with TIMES it is grown so many times over. Projects start empty: nothing is
cached but the models. It prints CSV, where a ratio stands in the column of seconds.
"""

import argparse
import csv
import multiprocessing
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import browser
from corpora import dictionary, grown, write_jsonl
from meter import Meter

from patternlearn import Decision, Project, read_documents, read_seeds
from patternlearn.locations import SITE

PARTS = ("commands", "python", "peers", "browser")
DICTIONARY_SIZE = 130_000
Seeds = list[tuple[str, str]]


def time_commands(meter: Meter, folder: Path, extract: bool) -> None:
    def run(name: str, *arguments: object) -> None:
        with meter.timed("command", name):
            command = [sys.executable, "-m", "patternlearn", *map(str, arguments)]
            subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)

    run("--help", "--help")
    run("init", "init", "indexed", "texts.jsonl", "--seeds", "seeds.csv")
    shutil.copytree(folder / "indexed", folder / "p")
    run("queue", "queue", "p")
    run("learn 20 rounds", "learn", "p", "--rounds", 20)
    run("terms", "terms", "p")
    for kind in ("rules", "spacy", "lexicon-csv", "project"):
        run(f"export {kind}", "export", "p", kind, "--to", kind)
    if extract:
        run("extract --rules-only", "extract", "p", "new.jsonl", "--rules-only")
        run("extract", "extract", "p", "new.jsonl")
    run("add 1%", "add", "p", "more.jsonl")
    meter.ratio("add 1% / init", "add 1%", "init")


def time_python(meter: Meter, folder: Path, many: Seeds) -> None:
    def timed(name: str, call: Callable[[], object]) -> None:
        start = time.perf_counter()
        call()
        meter.report("python", name, time.perf_counter() - start)

    def time_rounds(name: str) -> None:
        marks: list[float] = []
        project.learn(20, progress=lambda stage, *_: marks.append(time.perf_counter()) if stage == "Learning" else None)
        first, *rest = (after - before for before, after in pairwise(marks))
        meter.report("python", f"first round{name}", first)
        meter.report("python", f"round{name}", statistics.mean(rest or [first]))

    project = Project(shutil.copytree(folder / "indexed", folder / "api"))
    project.configure(estimate=False)
    timed("load the index", project.index)
    time_rounds("")
    timed("queue and decide", lambda: project.decide(Decision(item.id, "accept") for item in project.queue(20)))
    timed("rankings", project.rankings)
    timed("generalise", project.generalise)
    timed("extract 100 texts", lambda: list(project.extract([project.text(number) for number in range(100)])))
    project.rewind(project.steps[0])
    timed(f"add {len(many)} seeds", lambda: project.add_seeds(many))
    time_rounds(f" with {len(many)} seeds")


def time_peers(meter: Meter, folder: Path) -> None:
    for name, rules in (("stock spaCy", []), ("spaCy tagger and matchers", ["rules"])):
        with meter.timed("peer", name):
            command = [sys.executable, str(Path(__file__).absolute().with_name("peers.py")), "texts.jsonl", *rules]
            subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    meter.ratio("stock spaCy / init", "stock spaCy", "init")
    meter.ratio("stock spaCy / extract", "stock spaCy", "extract")
    meter.ratio("spaCy matchers / extract --rules-only", "spaCy tagger and matchers", "extract --rules-only")


def time_corpus(given: str, parts: list[str], folder: Path) -> None:
    sample = SITE / "sample_data" / "forum"
    name, _, files = given.partition("=")
    text_file, seeds_file, *times = (
        files.split(",") if files else [str(sample / "posts.jsonl"), str(sample / "seeds.csv")]
    )
    original, seeds = [document.text for document in read_documents(text_file).documents], list(read_seeds(seeds_file))
    # One copy more than is indexed serves as new text, with words that the project has not seen.
    size = len(original) * int(times[0] if times else 1)
    texts = list(grown(original, size // len(original) + 1))
    write_jsonl(folder / "texts.jsonl", texts[:size])
    write_jsonl(folder / "new.jsonl", texts[len(original) :])
    write_jsonl(folder / "more.jsonl", texts[size :: max(100 * len(original) // size, 1)])
    with (folder / "seeds.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("label", "term"), *seeds])
    del texts

    meter = Meter(name)
    if {"commands", "python", "peers"} & set(parts):
        time_commands(meter, folder, extract=bool({"commands", "peers"} & set(parts)))
    if "python" in parts:
        arguments = meter, folder, dictionary(original, seeds, DICTIONARY_SIZE)
        with meter.timed("python", "all of these"):
            (process := multiprocessing.get_context("spawn").Process(target=time_python, args=arguments)).start()
            process.join()
    if "peers" in parts:
        time_peers(meter, folder)
    if "browser" in parts:
        if not files:
            browser.time_sample(meter, folder / "samples")
        browser.time_upload(meter, folder / "home", folder / "texts.jsonl", list(seeds))
        browser.time_curation(meter, folder / "home", "texts")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", metavar="CORPUS")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    print("corpus,interface,what,seconds,peak_gb")
    for corpus in arguments.corpora:
        with tempfile.TemporaryDirectory() as folder:
            time_corpus(corpus, arguments.parts, Path(folder))


if __name__ == "__main__":
    main()
