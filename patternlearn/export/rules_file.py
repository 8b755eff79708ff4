"""The rules as one text file, sorted so that it diffs well. docs/export.md describes it."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, get_args

import numpy as np
from pydantic import TypeAdapter, ValidationError

from patternlearn.corpus.annotation import language_of
from patternlearn.errors import InputError
from patternlearn.export.relation_sections import SECTIONS, RelationReader, relation_sections
from patternlearn.extraction.extractor import Extractor
from patternlearn.language.pipelines import ENGLISH
from patternlearn.language.stored_keys import current_key
from patternlearn.language.tokenizer import term_key
from patternlearn.models.learned import Learned
from patternlearn.models.priors import Priors, Tally
from patternlearn.models.spreading import Part, Spread
from patternlearn.patterns.draft import Draft
from patternlearn.patterns.earlier_language import todays_text
from patternlearn.patterns.language import Pattern
from patternlearn.patterns.parser import parse_pattern
from patternlearn.patterns.rules import NO_LABEL, AcceptedPattern, Origin, Term
from patternlearn.readers.files import File, lines
from patternlearn.settings.extraction import ExtractionSettings

_FIRST_LINES = [f"# patternlearn rules, version {number}" for number in (1, 2, 3, 4)]
FIRST_LINE = _FIRST_LINES[-1]
_OLD_READING = "0.3"
_HEADING = re.compile(r"\[([a-z ]+?)(?:: (.*))?\]")
_NOTES = re.compile(r"(?:\t|  )\s*(?=\w+=|'column\.|column\.)")
_COLUMN = "column."


def _entry(text: str, notes: Mapping[str, object] = {}) -> str:
    """A backslash keeps an entry from being read as a heading or a comment."""
    pairs = (
        (name if name.isidentifier() else shlex.quote(name), shlex.quote(str(value)))
        for name, value in notes.items()
        if value != ""
    )
    quoted = map("=".join, pairs)
    needs_guard = text.startswith(("#", "\\")) or _HEADING.fullmatch(text)
    return ("\\" * bool(needs_guard) + f"{text}\t{' '.join(quoted)}").rstrip("\t")


def _pattern_entry(known: AcceptedPattern) -> str:
    notes: dict[str, object] = {"source": known.source, "precision": known.precision, "score": round(known.score, 4)}
    notes |= {
        "from": "weights" if known.is_from_weights else "",
        "reading": _OLD_READING if known.has_old_reading else "",
    }
    return _entry(str(known.pattern), notes)


def write_rules(extractor: Extractor) -> str:
    sections = (
        f"[{title}]\n" + "".join(f"{entry}\n" for entry in entries)
        for title, entries in _sections(extractor)
        if entries
    )
    return "\n".join([f"{FIRST_LINE}\n", *sections])


def _sections(extractor: Extractor) -> Iterator[tuple[str, list[str]]]:
    rules, learned, language = extractor.rules, extractor.learned, language_of(extractor.pipeline)
    values = {"pipeline": extractor.pipeline, "fuzzy": extractor.fuzzy, "common_words": extractor.common_words}
    values |= {name: getattr(extractor.settings, name) for name in ExtractionSettings.model_fields}
    yield "settings", [f"{name} = {value}" for name, value in values.items()]
    yield "labels", [_entry(label) for label in rules.labels]

    def key_note(key: str, text: str) -> dict[str, object]:
        """A few words are cut differently alone than in their sentence."""
        return {} if key == term_key(text, language) else {"key": key}

    def key_entries(keys: Iterable[str]) -> list[str]:
        return [_entry(key, key_note(key, key)) for key in sorted(keys)]

    def term_entry(term: Term) -> str:
        notes: dict[str, object] = {} if term.source == "seed" else {"source": term.source, "score": term.score}
        notes |= {"spelling_of": term.group} | key_note(term.key, term.text)
        notes["sometimes"] = "yes" if term.key in rules.sometimes_terms else ""
        if (term.label, term.key) in rules.further_terms:
            notes["first_label"] = rules.terms[term.key].label
        return _entry(
            term.text,
            notes
            | {
                _COLUMN + " ".join(name.replace("=", " ").split()): value
                for name, value in rules.columns.get(term.key, {}).items()
            },
        )

    for label in [*rules.labels, NO_LABEL]:
        patterns = sorted(
            (rule for rule in rules.patterns.values() if rule.label == label), key=lambda r: str(r.pattern)
        )
        yield f"patterns: {label}", list(map(_pattern_entry, patterns))
        terms = [term_entry(term) for term in sorted(rules.all_terms, key=lambda t: t.key) if term.label == label]
        yield f"terms: {label}" if label else "terms of no label", terms
        yield (
            f"rejected terms: {label}",
            [
                _entry(key, key_note(key, key) | {"spelling_of": main})
                for (name, key), main in sorted(rules.rejected_terms.items())
                if name == label
            ],
        )
        yield (
            f"rejected patterns: {label}",
            sorted(_entry(str(p)) for name, p in rules.rejected_patterns if name == label),
        )
        yield (
            f"spread: {label}",
            [_entry(s.part, {"precision": s.precision}) for s in learned.spreads if s.label == label],
        )
    yield "wrong boundaries", key_entries(rules.dropped_terms)
    for name, keys in rules.word_lists.items():
        yield f"word list: {name}", key_entries(keys)
    for title, entries in relation_sections(rules.relations):
        yield title, [_entry(*entry) for entry in entries]
    if learned.priors:
        yield "labels of priors", [_entry(label) for label in learned.labels]
        tally = sorted(zip(learned.priors.terms.keys, learned.priors.terms.counts.tolist(), strict=True))
        yield "priors", [_entry(key, {"counts": ",".join(map(str, counts))}) for key, counts in tally]


def read_rules(file: File) -> Extractor:
    first, *rest = lines(file.text().lstrip())
    if first.strip() not in _FIRST_LINES:
        raise InputError(f"{file.name} is no rules file of this release: its first line is not `{FIRST_LINE}`.")
    reader, section, name = _Reader(is_of_version_1=first.strip() == _FIRST_LINES[0]), "", ""
    for number, line in enumerate(map(str.strip, rest), 2):
        try:
            if heading := _HEADING.fullmatch(line):
                section, name = heading[1], " ".join((heading[2] or "").split())
            elif line and not line.startswith("#"):
                text, *notes = _NOTES.split(line, maxsplit=1)
                pairs = (word.partition("=")[::2] for word in shlex.split("".join(notes)))
                reader.add(section, name, text.strip().removeprefix("\\"), dict(pairs))
        except ValueError as error:
            problem = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
            raise InputError(
                f"{file.name}, line {number}: {problem.rstrip('.')}. Correct it, or delete the line."
            ) from None
    return reader.extractor(file.name)


_PATTERN_ORIGIN: TypeAdapter[Literal["seed", "person", "auto"]] = TypeAdapter(Literal["seed", "person", "auto"])


def _share(text: str) -> float:
    if not 0 <= (value := float(text)) <= 1:
        raise ValueError(f"{text} is not between 0 and 1")
    return value


_ORIGIN: TypeAdapter[Origin] = TypeAdapter(Origin)


class _Reader:
    def __init__(self, *, is_of_version_1: bool) -> None:
        self.is_of_version_1 = is_of_version_1
        self.further: list[Term] = []
        self.relations = RelationReader()
        self.rules, self.learned, self.settings = Draft(), Learned(), ExtractionSettings()
        self.rules.is_of_version_2 = is_of_version_1
        self.pipeline, self.fuzzy, self.common_words = ENGLISH, False, 1000
        self.priors: dict[str, list[int]] = {}
        self.word_lists: defaultdict[str, list[str]] = defaultdict(list)

    def _key(self, text: str, notes: dict[str, str]) -> str:
        if not (
            key := current_key(" ".join(notes.get("key", "").split()), text)
            or term_key(text, language_of(self.pipeline))
        ):
            raise ValueError("the term is empty")
        return key

    def _pattern(self, text: str) -> Pattern:
        return parse_pattern(todays_text(text) if self.is_of_version_1 else text)

    def _label(self, name: str) -> str:
        if not name:
            raise ValueError("its heading names no label, as [terms: Drug] would")
        self.rules.labels += [name] * (name not in self.rules.labels)
        return name

    def add(self, section: str, name: str, text: str, notes: dict[str, str]) -> None:
        rules = self.rules
        match section:
            case "settings":
                self._set(*map(str.strip, text.partition("=")[::2]))
            case "labels":
                self._label(text)
            case "terms" | "terms of no label":
                key, label = self._key(text, notes), self._label(name) if section == "terms" else NO_LABEL
                source = _ORIGIN.validate_python(notes.get("source", "seed"))
                score, group = _share(notes.get("score", "1")), current_key(notes.get("spelling_of", ""))
                term = Term(label, key, " ".join(text.split()), int(source != "seed"), score, source, group)
                (self.further.append if "first_label" in notes else rules.put_term)(term)
                rules.sometimes_terms.update([key] if notes.get("sometimes") == "yes" else [])
                if columns := {n.removeprefix(_COLUMN): value for n, value in notes.items() if n.startswith(_COLUMN)}:
                    rules.columns[key] = columns
            case "patterns":
                source, pattern = _PATTERN_ORIGIN.validate_python(notes.get("source", "person")), self._pattern(text)
                rules.patterns[name, pattern] = AcceptedPattern(
                    self._label(name),
                    pattern,
                    round=1,
                    score=float(notes.get("score", 1)),
                    source=source,
                    precision=_share(notes.get("precision", "0.5")),
                    is_from_weights=notes.get("from") == "weights",
                    has_old_reading=self.is_of_version_1 or notes.get("reading") == _OLD_READING,
                )
            case "rejected terms":
                rules.rejected_terms[self._label(name), self._key(text, notes)] = current_key(
                    notes.get("spelling_of", "")
                )
            case "rejected patterns":
                rules.rejected_patterns.add((self._label(name), self._pattern(text)))
            case _ if section in SECTIONS:
                self.relations.add(section, name, text, notes)
            case "wrong boundaries":
                rules.dropped_terms.add(self._key(text, notes))
            case "word list":
                self.word_lists[name].append(self._key(text, notes))
            case "spread" if text in get_args(Part):
                self.learned.spreads.append(
                    Spread._make((self._label(name), text, _share(notes.get("precision", "0.9"))))
                )
            case "labels of priors":
                self.learned.labels.append(self._label(text))
            case "priors":
                self.priors[" ".join(text.split())] = counts = [
                    int(count) for count in notes.get("counts", "").split(",")
                ]
                if (
                    len(counts) != len(self.learned.labels) + 1
                    or len(counts) < 2
                    or not 0 <= min(counts) <= max(counts) < 2**31
                ):
                    raise ValueError("a prior needs a count for no label, and one for each of the priors' labels")
            case _:
                raise ValueError(f"{text[:40]!r} does not belong under the heading [{section}]")

    def _set(self, name: str, value: Any) -> None:
        if name == "pipeline":
            self.pipeline = value
        elif name == "fuzzy":
            self.fuzzy = TypeAdapter(bool).validate_python(value)
        elif name == "common_words":
            self.common_words = int(value)
        else:
            self.settings = self.settings.changed(**{name: value})

    def extractor(self, name: str) -> Extractor:
        rules, learned = self.rules, self.learned
        rules.word_lists = dict(self.word_lists)
        for term in self.further:
            rules.put_term(term)
        try:
            rules.relations = self.relations.relations(language_of(self.pipeline))
        except ValueError as error:
            raise InputError(f"{name}: {error}.") from None
        named = {label for _, pattern in rules.patterns for label in pattern.labels}
        if unknown := named.union(*(each.labels for each in rules.relations.values())) - set(rules.labels):
            raise InputError(
                f"{name}: a pattern or a relation names <{min(unknown)}>, which is no label. Add it under [labels]."
            )
        if self.priors:
            counts = np.array(list(self.priors.values()), np.int32)
            learned = Learned(
                learned.labels, Priors(Tally(list(self.priors), counts), Tally([], counts[:0])), learned.spreads
            )
        return Extractor(rules.finished(), learned, self.settings, self.fuzzy, self.common_words, self.pipeline)
