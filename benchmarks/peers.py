"""What spaCy takes for the same text, on all cores, loading included.

    python benchmarks/peers.py TEXTS.jsonl [RULES.txt]

Without rules it runs stock en_core_web_sm. With them, its tagger and lemmatizer, a PhraseMatcher and a Matcher.
"""

import json
import os
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path
from typing import Any

from patternlearn.export.rules_file import read_rules
from patternlearn.language.pipelines import ENGLISH, locate_pipeline
from patternlearn.patterns.language import Element
from patternlearn.readers.files import open_file


def token_pattern(element: Element) -> dict[str, Any]:
    """As near as a Matcher comes: any word stands for a layer or a label."""
    tests: dict[str, Callable[[str], dict[str, Any]]] = {
        "word": lambda value: {"LOWER": value},
        "head": lambda value: {"LOWER": value},
        "lemma": lambda value: {"LEMMA": value},
        "pos": lambda value: {"POS": value.upper()},
        "tag": lambda value: {"TAG": value},
        "suffix": lambda value: {"LOWER": {"REGEX": f"{value}$"}},
    }
    return {
        name: test for kind, value in element.constraints if kind in tests for name, test in tests[kind](value).items()
    }


def count_spans(texts: list[str], rules_file: str | None) -> int:
    import spacy
    from spacy.matcher import Matcher, PhraseMatcher

    nlp = spacy.load(locate_pipeline(ENGLISH), exclude=["parser", "ner"] if rules_file else [])
    if not rules_file:
        return sum(len(doc.ents) for doc in nlp.pipe(texts))
    rules = read_rules(open_file(rules_file)).rules
    phrases, patterns = PhraseMatcher(nlp.vocab, "LOWER"), Matcher(nlp.vocab)
    for term in rules.terms.values():
        phrases.add(term.label, [nlp.make_doc(term.text)])
    for label, pattern in rules.patterns:
        # One of wildcards alone would match everywhere, which would be unfair to it.
        if any(tokens := [token_pattern(part) for part in pattern.elements if not part.is_edge]):
            patterns.add(label, [tokens])
    return sum(len(phrases(doc)) + len(patterns(doc) if len(patterns) else []) for doc in nlp.pipe(texts))


def main() -> None:
    texts = [json.loads(line)["text"] for line in Path(sys.argv[1]).read_text().splitlines()]
    cores = os.cpu_count() or 1
    # Its own share for each process, which is faster than `n_process`: no Doc is sent back.
    with ProcessPoolExecutor(cores) as pool:
        shares = [texts[first::cores] for first in range(cores)]
        print(sum(pool.map(count_spans, shares, repeat(sys.argv[2] if sys.argv[2:] else None))))


if __name__ == "__main__":
    main()
