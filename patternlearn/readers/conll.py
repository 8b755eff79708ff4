"""A word a line: CoNLL with IOB1, IOB2 or BILOU tags, and CoNLL-U."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from patternlearn.corpus.documents import Document, GoldSpan, Reading
from patternlearn.errors import InputError
from patternlearn.readers.files import File, lines, parsing

DOCUMENT_START = "-DOCSTART-"
_TAG = re.compile(r"O|[BILUES]-\S.*")
_LABEL_OF_WORDS = re.compile(r"(.*\S) +([BILUES]-\S+ .*)")
_CHUNK_TAGS = {"B-NP", "I-NP"}
_SAMPLED_CHARACTERS = 20_000
_TAGGED_SHARE = 0.9
_COMMENT = re.compile(r"# *(newdoc id|newdoc|text)(?: *= *(.*))?")
_ENTITY_FIELDS = ("NER", "NE", "name", "ner", "ne")


class Sentence(NamedTuple):
    words: list[str]
    tags: list[str]
    """Empty if nobody has annotated it."""
    text: str = ""
    opens: str | None = None
    """If a document starts here: its id, or an empty string."""


class _Layout:
    """How a file's lines are cut, and which of their cells are the word and its tag."""

    def __init__(self, text: str) -> None:
        top = lines(text[:_SAMPLED_CHARACTERS])[: -1 if len(text) > _SAMPLED_CHARACTERS else None]
        top = [line.strip(" \t") for line in top if line.strip() and not line.startswith(("#", DOCUMENT_START))]
        # Between tabs a word may hold spaces, unless every line has some. Then they part columns too.
        self._spaces_part = len(top) > 2 and all(" " in line for line in top)
        self._tag_is_last = not any("O" in line.split()[1:-1] and not _TAG.fullmatch(line.split()[-1]) for line in top)
        self.rows = [self.cells(line) for line in top]
        tagged = Counter(n - len(row) for row in self.rows for n, cell in enumerate(row) if n and _TAG.fullmatch(cell))
        self.tag_columns = sorted(n for n, count in tagged.items() if count >= _TAGGED_SHARE * len(self.rows))
        """Counted from the end."""
        self.tag = self._entity_column() if self.tag_columns else max(tagged, default=-1)
        self.word = int(all(row[0].isdecimal() and len(row) + self.tag > 1 for row in self.rows))

    def cells(self, line: str) -> list[str]:
        line = line.strip(" \t")
        if "\t" in line and not self._spaces_part:
            return re.split(r" *\t[ \t]*", line)
        cells = re.split(r"[ \t]+", line)
        if self._tag_is_last and not _TAG.fullmatch(cells[-1]) and (found := _LABEL_OF_WORDS.fullmatch(line)):
            return [*found[1].split(), found[2]]
        return cells

    def _entity_column(self) -> int:
        """The last column of tags, unless it only has entities that lie inside those before it, as in GermEval."""
        *_, outer, last = [self.tag_columns[0], *self.tag_columns]
        pairs = [(row[outer], row[last]) for row in self.rows if len(row) + outer >= 0]
        is_nested = all(inner == "O" for tag, inner in pairs if tag == "O")
        has_more = any(tag != "O" and inner == "O" for tag, inner in pairs)
        is_chunks = any(tag in _CHUNK_TAGS for tag, _ in pairs)
        return outer if is_nested and has_more and not is_chunks else last


def looks_like_conll(text: str) -> bool:
    layout = _Layout(text)
    return len(layout.rows) > 1 and bool(layout.tag_columns)


def looks_like_conllu(text: str) -> bool:
    return re.match(
        r"\s*(#[^\r\n]*[\r\n]+)*1(-\d+)?(\t[^\t\r\n]+){9}[\r\n]", text
    ) is not None and not looks_like_conll(text)


def read_conll(name: str, text: str, prefix: str) -> Reading:
    return _documents(_conll_sentences(name, text), prefix)


def _conll_sentences(name: str, text: str) -> Iterator[Sentence]:
    layout = _Layout(text)
    word, tag = layout.word, layout.tag
    sentence = Sentence([], [])
    for number, line in enumerate([*lines(text), ""], 1):
        cells = layout.cells(line)
        if not line.strip() or line.split()[0] == DOCUMENT_START:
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
            tokens = _written_tokens(parsed)
            tags = [_entity_tag(parts) for parts in tokens]
            own = [tag or "O" for tag in tags] if any(tags) else []
            about = parsed.metadata
            spaced = "".join(t["form"] + " " * ((t.get("misc") or {}).get("SpaceAfter") != "No") for t, *_ in tokens)
            opens = about.get("newdoc id") or ("" if "newdoc" in about else None)
            words = [token["form"] for token, *_ in tokens]
            sentences.append(Sentence(words, own, about.get("text") or spaced.rstrip(), opens))
    return _documents(sentences, prefix)


def _written_tokens(rows: Iterable[Any]) -> list[list[Any]]:
    """Each token's rows. A word such as `del` has one of its own, and then one for each of its parts."""
    tokens: list[list[Any]] = []
    last_part = 0
    for row in rows:
        match row["id"]:
            case (_, "-", last):
                tokens.append([row])
                last_part = last
            case int(number) if tokens and number <= last_part:
                tokens[-1].append(row)
            case int():
                tokens.append([row])
    return tokens


def _entity_tag(rows: list[Any]) -> str:
    """The first of a token's tags that names an entity, or else O, or nothing if it has no tag."""
    tags = [tag for row in rows for name in _ENTITY_FIELDS if (tag := (row.get("misc") or {}).get(name))]
    return str(min(tags, key=lambda tag: tag == "O", default=""))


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
