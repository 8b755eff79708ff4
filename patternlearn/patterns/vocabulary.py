"""The tags, layers and labels that a pattern may name."""

from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches
from functools import partial
from typing import NamedTuple

from patternlearn.corpus.annotation import PARTS_OF_SPEECH, tags_of
from patternlearn.corpus.documents import Document
from patternlearn.corpus.layers import BUILT_IN, FOR_PATTERNS, given_places
from patternlearn.patterns.language import Constraint, Pattern
from patternlearn.patterns.link_language import ANY_LABEL, LinkPattern
from patternlearn.patterns.parser import parse_checked, parse_checked_link_pattern
from patternlearn.patterns.rules import Rules


class Vocabulary(NamedTuple):
    labels: Collection[str]
    layers: Collection[str]
    tags: Callable[[], Collection[str]] | None
    """Called only for a pattern that names one, since it may load the tagger. With None, any tag will do."""

    def parse(self, text: str) -> Pattern:
        """An unknown name is an error at its place."""
        return parse_checked(text, self._objection)

    def parse_link_pattern(self, text: str) -> LinkPattern:
        return parse_checked_link_pattern(text, self._replace(labels=[*self.labels, ANY_LABEL])._objection)

    def _objection(self, constraint: Constraint) -> str:
        match constraint:
            case ("label", name):
                return _unless_known("label", f"<{name}>", name, self.labels)
            case ("layer", name):
                return _unless_known("layer", f"@{name}", name, self.layers)
            case ("pos", name) if self.tags:
                return _unless_known("part of speech", f":{name}", name, PARTS_OF_SPEECH)
            case ("tag", name) if self.tags and name.lower() in PARTS_OF_SPEECH and name not in self.tags():
                return f"there is no tag {name}. A part of speech is written in lower case, as :{name.lower()}."
            case ("tag", name) if self.tags:
                return _unless_known("tag", name, name, self.tags())
        return ""


def vocabulary_of(rules: Rules, documents: Iterable[tuple[int, Document]], pipeline: str) -> Vocabulary:
    """`documents` are those that may bring layers of their own."""
    given = sorted({name for name, _ in given_places(documents)})
    layers = list(dict.fromkeys([*BUILT_IN, *FOR_PATTERNS, *rules.word_lists, *given]))
    return Vocabulary(rules.labels, layers, partial(tags_of, pipeline))


def _unless_known(kind: str, written: str, name: str, known: Collection[str]) -> str:
    if name in known:
        return ""
    if not known:
        return f"there is no {kind} {written}. This project has none."
    likely = "".join(f" Did you mean {close}?" for close in get_close_matches(name, known, 1))
    return f"there is no {kind} {written}.{likely} Choose from: {', '.join(known)}."
