"""Documents with their spans and links, as a folder for brat."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from patternlearn.export.spans import one_word
from patternlearn.extraction.found import Extracted, Span
from patternlearn.patterns.relations import Relation

_FILE_NAME_CHARACTERS = 100


def write_brat(
    folder: Path, results: Iterable[Extracted], labels: Sequence[str], relations: Sequence[Relation]
) -> None:
    folder.mkdir()
    types = _types(relations)
    taken: set[str] = set()
    for number, found in enumerate(results, 1):
        name = re.sub(r"[^A-Za-z0-9_.-]", "_", str(found.document.id)).lstrip(".")[-_FILE_NAME_CHARACTERS:]
        while not name or name.lower() in taken:
            name += f"_{number}"
        taken.add(name.lower())
        (folder / f"{name}.txt").write_text(found.document.text, "utf-8", newline="")
        (folder / f"{name}.ann").write_text("".join(_annotations(found, types)), "utf-8", newline="")
    (folder / "annotation.conf").write_text(_configuration(labels, relations, types), "utf-8")


def _types(relations: Sequence[Relation]) -> dict[str, str]:
    """What brat calls each relation, by its name. Spaces and punctuation have a meaning in brat's files."""
    types: dict[str, str] = {}
    for relation in sorted(relations, key=lambda relation: not relation.is_built_in):
        name = relation.key.capitalize() if relation.is_built_in else relation.name
        brat_type = re.sub(r"[^\w-]+", "_", name)
        while brat_type in types.values():
            brat_type += "_"
        types[relation.name] = brat_type
    return types


def _annotations(found: Extracted, types: Mapping[str, str]) -> Iterator[str]:
    ids = {(span.start, span.end): f"T{number}" for number, span in enumerate(found.spans, 1)}
    for number, span in enumerate(found.spans, 1):
        yield _span_line(number, found.document.text, span)
    for number, (relation, ends, *_) in enumerate((link for link in found.links if len(link.ends) == 2), 1):
        yield f"R{number}\t{types[relation]} Arg1:{ids[ends[0]]} Arg2:{ids[ends[1]]}\n"
    for number, (role, ends, *_) in enumerate((link for link in found.links if len(link.ends) == 1), 1):
        yield f"A{number}\t{types[role]} {ids[ends[0]]}\n"


def _span_line(number: int, text: str, span: Span) -> str:
    """A span that runs over a line break goes in pieces."""
    pieces = list(re.compile(r"\S(?:[^\r\n]*\S)?").finditer(text, span.start, span.end))
    offsets = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces)
    return f"T{number}\t{one_word(span.label)} {offsets}\t{' '.join(piece[0] for piece in pieces)}\n"


def _configuration(labels: Sequence[str], relations: Sequence[Relation], types: Mapping[str, str]) -> str:
    lines = [
        "[entities]",
        *map(one_word, labels),
        "[relations]",
        *(f"{types[relation.name]}\tArg1:<ENTITY>, Arg2:<ENTITY>" for relation in relations if relation.ends == 2),
        "[events]",
        "[attributes]",
        *(f"{types[role.name]}\tArg:<ENTITY>" for role in relations if role.ends == 1),
    ]
    return "\n".join(lines) + "\n"
