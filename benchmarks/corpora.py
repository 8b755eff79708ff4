"""Corpora for the speed benchmarks."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

_WORD = re.compile(r"[A-Za-z]{4,}")
_RARE_UP_TO = 3


def grown(texts: Sequence[str], times: int) -> Iterator[str]:
    """The texts, and then copies in which no sentence stays as it was and each rare word is a new one.

    Each sentence gets a number, and half of a rare word's uses get an ending that belongs to their copy.
    """
    yield from texts
    counts = Counter(word.lower() for text in texts for word in _WORD.findall(text))
    luck = random.Random(0)
    for _ in range(times - 1):
        ending = "".join(luck.choices("aeiou") + luck.choices("bdklmnprstvxz", k=2))

        def respelled(word: re.Match[str], ending: str = ending) -> str:
            return word[0] + ending * (counts[word[0].lower()] <= _RARE_UP_TO and luck.random() < 0.5)

        for text in texts:
            numbered = re.sub(r"(?<=\w)(?=[.!?]+\s|[.!?]*$|\n)", lambda _: f" {luck.randrange(1000)}", text)
            yield _WORD.sub(respelled, numbered)


def dictionary(texts: Sequence[str], seeds: Sequence[tuple[str, str]], size: int) -> list[tuple[str, str]]:
    """The seeds and many more. As in a real dictionary, few of them occur: 2% are rare words of the text."""
    luck, labels = random.Random(0), sorted({label for label, _ in seeds} - {""})
    counts = Counter(word.lower() for text in texts for word in _WORD.findall(text))
    rare = [word for word, count in counts.items() if count <= 20 and len(word) > 6]
    terms = luck.sample(rare, min(len(rare) // 2, size // 50))
    while len(terms) + len(seeds) < size:
        terms.append(" ".join("".join(luck.choices("aeioulmnprst", k=9)) for _ in range(luck.randint(1, 3))))
    return [*seeds, *((luck.choice(labels), term) for term in terms)]


def write_jsonl(path: Path, texts: Iterable[str]) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps({"text": text}) + "\n" for text in texts)
    return path
