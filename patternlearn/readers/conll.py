"""A word a line: CoNLL with IOB1, IOB2 or BILOU tags, and CoNLL-U."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from patternlearn.corpus.documents import Document, GoldSpan, Reading
from patternlearn.errors import InputError
from patternlearn.readers.files import File, lines, parsing

DOCUMENT_START = "-DOCSTART-"
_TAG = re.compile(r"O|[BILUES]-\S+")
_COMMENT = re.compile(r"# *(newdoc id|newdoc|text)(?: *= *(.*))?")
_ENTITY_FIELDS = ("NER", "NE", "name", "ner", "ne")


class Sentence(NamedTuple):
    words: list[str]
    tags: list[str]
    """Empty if nobody has annotated it."""
    text: str = ""
    opens: str | None = None
    """If a document starts here: its id, or an empty string."""


def _cells(line: str) -> list[str]:
    return re.split(r"[ \t]+", line.strip(" \t"))


def _top_rows(text: str) -> list[list[str]]:
    top = lines(text[:20_000])[: -1 if len(text) > 20_000 else None]
    return [_cells(line) for line in top if line.strip() and not line.startswith(("# ", DOCUMENT_START))]


def _columns(rows: list[list[str]]) -> tuple[int, int, float]:
    """The word's column, the tag's counted from the end, and the share of the rows that have a tag there."""
    tagged = Counter(n - len(row) for row in rows for n, cell in enumerate(row) if n and _TAG.fullmatch(cell))
    tag = max(tagged, key=lambda column: (10 * tagged[column] >= 9 * len(rows), column), default=-1)
    is_numbered = all(row[0].isdecimal() and len(row) + tag > 1 for row in rows)
    return int(is_numbered), tag, tagged[tag] / max(len(rows), 1)


def looks_like_conll(text: str) -> bool:
    rows = _top_rows(text)
    return len(rows) > 1 and _columns(rows)[2] >= 0.9


def looks_like_conllu(text: str) -> bool:
    return re.match(
        r"\s*(#[^\r\n]*[\r\n]+)*1(-\d+)?(\t[^\t\r\n]+){9}[\r\n]", text
    ) is not None and not looks_like_conll(text)


def read_conll(name: str, text: str, prefix: str) -> Reading:
    return _documents(_conll_sentences(name, text), prefix)


def _conll_sentences(name: str, text: str) -> Iterator[Sentence]:
    word, tag, _ = _columns(_top_rows(text))
    sentence = Sentence([], [])
    for number, line in enumerate([*lines(text), ""], 1):
        cells = _cells(line)
        if not line.strip() or cells[0] == DOCUMENT_START:
            if sentence.words:
                yield sentence
                sentence = Sentence([], [])
            if line.strip():
                sentence = sentence._replace(opens="")
        elif (
            len(cells) + tag > word
            and _TAG.fullmatch(cells[tag])
            and not (word and cells[0] == "#")
            and not _COMMENT.fullmatch(line)
        ):
            sentence.words.append(cells[word])
            sentence.tags.append(cells[tag])
        elif comment := _COMMENT.fullmatch(line.rstrip()):
            sentence = (
                sentence._replace(text=comment[2] or "")
                if comment[1] == "text"
                else sentence._replace(opens=comment[2] or "")
            )
        elif not line.startswith("#"):
            raise InputError(
                f"{name}, line {number} does not end in a tag such as O or B-Drug. Write a word and its tag a line."
            )


def read_conllu(file: File, prefix: str) -> Reading:
    """Entities are read from tags in the last column, as in `NER=B-LOC`."""
    import conllu

    sentences = []
    with parsing(file, "CoNLL-U"):
        for parsed in conllu.parse("\n".join(lines(file.text()))):
            # A word such as `del` has a line of its own, and then one for each of its parts.
            parts = {
                n
                for t in parsed
                if isinstance(t["id"], tuple) and t["id"][1] == "-"
                for n in range(t["id"][0], min(t["id"][2], len(parsed)) + 1)
            }
            tags = {
                t["id"]: (t.get("misc") or {}).get(name)
                for t in parsed
                for name in _ENTITY_FIELDS
                if name in (t.get("misc") or {})
            }
            tokens = [
                t for t in parsed if t["id"] not in parts and not (isinstance(t["id"], tuple) and t["id"][1] == ".")
            ]
            own = [tags.get(t["id"]) or (isinstance(t["id"], tuple) and tags.get(t["id"][0])) or "O" for t in tokens]
            about = parsed.metadata
            spaced = "".join(t["form"] + " " * ((t.get("misc") or {}).get("SpaceAfter") != "No") for t in tokens)
            opens = about.get("newdoc id") or ("" if "newdoc" in about else None)
            words = [token["form"] for token in tokens]
            sentences.append(Sentence(words, own if tags else [], about.get("text") or spaced.rstrip(), opens))
    return _documents(sentences, prefix)


def _documents(sentences: Iterable[Sentence], prefix: str) -> Reading:
    """A document for each mark that starts one or, without those, for each sentence."""
    sentences = list(sentences)
    has_documents = any(sentence.opens is not None for sentence in sentences)
    is_annotated = any(sentence.tags for sentence in sentences)
    groups: list[list[Sentence]] = []
    for sentence in sentences:
        if sentence.opens is not None or not has_documents or not groups:
            groups.append([])
        groups[-1].append(sentence)
    return Reading([_joined(group, prefix, number, is_annotated) for number, group in enumerate(groups, 1)])


def _joined(sentences: list[Sentence], prefix: str, number: int, is_annotated: bool) -> Document:
    """Sentences stand one a line."""
    spans: list[GoldSpan] = []
    texts, offset = [], 0
    for sentence in sentences:
        fits = sentence.text and "".join(sentence.text.split()) == "".join("".join(sentence.words).split())
        text = (
            sentence.text
            if fits and all(word in sentence.text for word in sentence.words)
            else " ".join(sentence.words)
        )
        open_label, end = None, 0
        for word, tag in zip(sentence.words, sentence.tags, strict=False):
            start = max(text.find(word, end), end)
            end = start + len(word)
            role, _, label = tag.partition("-")
            if label:
                first = spans.pop().start if role in "ILE" and label == open_label else offset + start
                spans.append(GoldSpan(first, offset + end, label))
            open_label = label if role in "BI" else None
        texts.append(text)
        offset += len(text) + 1
    own_id, gold = sentences[0].opens, tuple(spans) if is_annotated else None
    return Document(own_id or f"{prefix}{number}", "\n".join(texts), gold, is_numbered=not own_id and not prefix)
