"""Text to patterns."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import cast

import regex

from patternlearn.errors import InputError
from patternlearn.patterns.language import (
    KEYWORDS,
    LIST,
    ONCE,
    OPTIONAL,
    RUN,
    SENTENCE_END,
    SENTENCE_START,
    SPECIAL,
    STRICT,
    Constraint,
    Element,
    Kind,
    Pattern,
    Repeat,
    all_of,
    any_of,
    element,
)
from patternlearn.patterns.link_language import END_NAMES, Elements, LinkPattern

MAX_PATTERN_CHARACTERS = 2000
MOST_REPEATS = 20
MOST_ELEMENTS = 1000
"""With every repeat written out."""

Objection = Callable[[Constraint], str]
"""What is wrong with a constraint, or nothing."""

_DEEPEST_GROUP = 8
_MOST_REGEX_REPEATS = 10_000

# A colon before a space is text, as in `side effects: [X]`.
_BARE = rf"(?:[^{SPECIAL}{{]|\\.|\{{(?![\d,])|:(?=\s|\Z))+"
_QUOTED = r'"(?P<word>(?:[^"\\]|\\.)+)"'
_LABEL = r"<(?P<label>(?:[^>\\]|\\.)+)>"
_REGEX = r"(?<![^\s(|&!\]])/(?P<regex>(?:[^\s/\\]|\\\S)+)/(?=[\s\[\]|&)?+{]|\Z)"
_KEYWORD = rf"({'|'.join(KEYWORDS.values())}):(?=\S)"
_KIND_OF_KEYWORD = {keyword: kind for kind, keyword in KEYWORDS.items()}
_CONSTRAINT = re.compile(
    rf"{_QUOTED}|{_LABEL}|{_REGEX}|@(?P<layer>{_BARE})|:(?!\s)(?P<pos>{_BARE})|(?P<lemma>{_BARE}|[()])", re.DOTALL
)
_MARK = re.compile(rf"{_QUOTED}|{_LABEL}|{_REGEX}|\\.|(?P<mark>[()|\[\]])", re.DOTALL)
_BEFORE_A_GROUP = re.compile(r"(?:(?<!\\)[&:|]|(?<![^\s(|&])(?:!|list))\Z")
_AFTER_A_GROUP = re.compile(r"[?+&|]|\{[\d,]")


class PatternError(InputError):
    def __init__(self, text: str, position: int, problem: str) -> None:
        super().__init__(f"In the pattern {text!r}, at character {position + 1}: {problem}")
        self.position = position
        self.problem = problem


@lru_cache(maxsize=1 << 14)
def parse_pattern(text: str) -> Pattern:
    return parse_checked(text, lambda _: "")


def parse_checked(text: str, objection: Objection) -> Pattern:
    return _Parser(text, objection).pattern()


@lru_cache(maxsize=1 << 12)
def parse_link_pattern(text: str) -> LinkPattern:
    return parse_checked_link_pattern(text, lambda _: "")


def parse_checked_link_pattern(text: str, objection: Objection) -> LinkPattern:
    return _Parser(text, objection).link_pattern()


def _grouping_brackets(text: str) -> set[int]:
    """Where the brackets of groups stand. Those that would change nothing as a group are text: `[X] (<Drug>)`."""
    grouping: set[int] = set()
    opened: list[int] = []
    with_options = set()
    for found in _MARK.finditer(text):
        match found["mark"]:
            case "(":
                opened.append(found.start())
            case "|" if opened:
                with_options.add(opened[-1])
            case ")" if opened:
                start = opened.pop()
                is_marked = _BEFORE_A_GROUP.search(text, 0, start) or _AFTER_A_GROUP.match(text, found.end())
                if start in with_options or is_marked:
                    grouping |= {start, found.start()}
            case "[" | "]":
                opened.clear()
    return grouping


class _Parser:
    def __init__(self, text: str, objection: Objection) -> None:
        if len(text) > MAX_PATTERN_CHARACTERS:
            raise InputError(f"A pattern may have at most {MAX_PATTERN_CHARACTERS} characters. Shorten it.")
        self.text, self.objection = text, objection
        self.position = self.depth = 0
        self.grouping = _grouping_brackets(text)
        self.edge: Element | None = SENTENCE_START
        """The edge that may stand in a group here."""

    def pattern(self) -> Pattern:
        strict, (left, right), targets = self.parts("X", "A pattern has one target")
        return Pattern(left, targets["X"], right, strict)

    def link_pattern(self) -> LinkPattern:
        strict, contexts, targets = self.parts("".join(END_NAMES), "A relation's pattern has one [X] and one [Y]")
        if "X" not in targets:
            raise self.error("expected [X] too. The one end of a role is [X].")
        is_reversed = next(iter(targets)) != "X"
        return LinkPattern(tuple(contexts), tuple(map(_without_list, targets.values())), is_reversed, strict)

    def parts(self, names: str, about_targets: str) -> tuple[bool, list[Elements], dict[str, Elements]]:
        """Whether it is strict, its contexts, and the targets between those, each under one of these names."""
        strict = bool(self.take(rf"\s*{STRICT}"))
        contexts = [[SENTENCE_START] * bool(self.take(r"\s*\^(?!\|)")) + self.sequence()]
        targets: dict[str, Elements] = {}
        while names and (opening := self.take(rf"\[([{names}])(?=[\s:@\]])")):
            names = names.replace(opening[1], "")
            targets[opening[1]] = self.target()
            self.edge = SENTENCE_END
            contexts.append(self.sequence())
        if not targets:
            raise self.error("expected the target, such as [X] or [X:noun].")
        contexts[-1] += [SENTENCE_END] * bool(self.take(r"\$\s*"))
        if self.position < len(self.text):
            raise self.error(f"expected a word or the end. {about_targets}; ^ comes first and $ last.")
        if sum(part.size for side in (*contexts, *targets.values()) for part in side) > MOST_ELEMENTS:
            raise self.error(f"its repeats stand for more than {MOST_ELEMENTS} elements. Use fewer or smaller ones.")
        return strict, list(map(tuple, contexts)), targets

    def target(self) -> Elements:
        self.edge = None
        target = self.sequence() or [Element()]
        if not any(part.takes_room for part in target):
            raise self.error("the target needs an element that is not optional.")
        if not self.take(r"\]"):
            raise self.error("expected ] to close the target.")
        return tuple(target)

    def sequence(self) -> list[Element]:
        found = []
        while self.take(r"\s*") and not self.at_the_end_of_a_sequence():
            is_bracket = self.at(r"[()]") and not self.at_a_group()
            found.append(self.element())
            if not is_bracket and not self.at(r"[\s\[\]|()]|\Z"):
                raise self.error("expected a space. Write a backslash before a mark that is meant as text.")
        return found

    def at_the_end_of_a_sequence(self) -> bool:
        if self.depth:
            return bool(self.at(r"\|") or (self.at(r"\)") and self.position in self.grouping))
        return bool(self.at(r"[\[\]]|[$^](?!\|)|\Z"))

    def at_a_group(self) -> bool:
        return self.position in self.grouping and self.text[self.position] == "("

    def element(self) -> Element:
        """Outside brackets, `|` stands between single elements."""
        if self.at(r"list\(") and self.position + len("list") in self.grouping:
            self.take("list")
            return self.group()._replace(repeat=LIST)
        options = [self.conjunction()]
        while not self.depth and self.take(r"\s*\|\s*"):
            options.append(self.conjunction())
        return self.repeated(any_of(options))

    def repeated(self, once: Element) -> Element:
        start = self.position
        if self.take(r"\?"):
            repeat = OPTIONAL
        elif self.take(r"\+"):
            repeat = RUN
        elif bounds := self.take(r"\{(\d{0,9}),(\d{1,9})\}|\{(\d{1,9})\}"):
            repeat = Repeat(int(bounds[3] or bounds[1] or 0), int(bounds[3] or bounds[2]))
        elif self.at(r"\{"):
            raise self.error("expected the least and the most times, such as {0,3}.")
        else:
            return once
        if repeat == RUN and not once.is_one_token:
            raise self.error("+ repeats tokens, not labels, layers or sequences. Use a count, such as {1,3}.", start)
        if once.is_edge:
            raise self.error("the edge of a sentence cannot repeat.", start)
        if not max(repeat.least, 1) <= repeat.most <= MOST_REPEATS:
            raise self.error(f"the most times must be from 1 to {MOST_REPEATS}, and not below the least.", start)
        if repeat == ONCE and once.is_a_group and len(once.groups[0]) == 1:
            raise self.error("{1} changes nothing. Leave it out, and the brackets too.", start)
        return once._replace(repeat=repeat)

    def conjunction(self) -> Element:
        if self.take(r"\*"):
            return Element()
        if self.edge and self.take(re.escape(str(self.edge))):
            return self.edge
        start, parts = self.position, [self.condition()]
        while self.take("&"):
            parts.append(self.condition())
        if len(parts) > 1 and not all(part.takes_room for part in parts):
            raise self.error("& joins conditions on the same words, so none of them can be optional.", start)
        return all_of(parts)

    def condition(self) -> Element:
        start = self.position
        if not self.take(r"!(?![\s\[\]|&)?+]|\{[\d,]|\Z)"):
            return self.positive_condition()
        if not (excluded := self.positive_condition()).takes_room:
            raise self.error("what follows ! cannot be optional.", start)
        return Element(exclusions=(excluded,))

    def positive_condition(self) -> Element:
        start = self.position
        if self.at_a_group():
            return self.group()
        if keyword := self.take(_KEYWORD):
            kind = _KIND_OF_KEYWORD[keyword[1]]
            if not self.at_a_group():
                return self.checked(kind, self.bare_word(), start)
            options: list[Element] = []
            while self.take(r"\|\s*" if options else r"\(\s*"):
                options.append(self.checked(kind, self.bare_word(), start))
                self.take(r"\s*")
            if not self.take(r"\)"):
                raise self.error(f"expected | or ), as in {keyword[0]}(one|other).")
            return any_of(options)
        found = _CONSTRAINT.match(self.text, self.position)
        if found is None or found.lastgroup is None or self.position in self.grouping:
            raise self.error('expected a word, "a quoted word", :tag, <Label> or @layer.')
        self.position, kind = found.end(), cast(Kind, found.lastgroup)
        if kind == "regex":
            self.check_regex(found[kind], start)
            return element(kind, found[kind])
        value = _unescaped(found[kind])
        return self.checked("tag" if kind == "pos" and value.isupper() else kind, value, start)

    def group(self) -> Element:
        self.depth += 1
        if self.depth > _DEEPEST_GROUP:
            raise self.error(f"groups nest at most {_DEEPEST_GROUP} deep.")
        options: list[tuple[Element, ...]] = []
        while self.take(r"\|" if options else r"\("):
            if not (option := self.sequence()):
                raise self.error("expected a word. To make something optional, write ? after it.")
            options.append(tuple(option))
        self.take(r"\)")
        self.depth -= 1
        match options:
            case [(only,)] if only.repeat == ONCE and not only.is_edge:
                return only
        return Element(groups=(tuple(options),))

    def bare_word(self) -> str:
        if not (found := self.take(_BARE)):
            raise self.error("expected a word.")
        return _unescaped(found[0])

    def checked(self, kind: Kind, value: str, start: int) -> Element:
        if problem := self.objection(Constraint(kind, value)):
            raise self.error(problem, start)
        return element(kind, value)

    def check_regex(self, expression: str, start: int) -> None:
        # Compiling writes counted repeats out, and no time limit covers that.
        counts = (max(int(count), 1) for count in re.findall(r"\{(\d+)", expression))
        if math.prod(counts) > _MOST_REGEX_REPEATS:
            raise self.error("the counts in this regular expression are too large.", start)
        try:
            regex.compile(expression)
        except (regex.error, RecursionError, ValueError, KeyError) as error:
            raise self.error(f"this regular expression is not valid: {error}.", start) from None

    def at(self, expression: str) -> re.Match[str] | None:
        return re.compile(expression, re.DOTALL).match(self.text, self.position)

    def take(self, expression: str) -> re.Match[str] | None:
        if found := self.at(expression):
            self.position = found.end()
        return found

    def error(self, problem: str, position: int | None = None) -> PatternError:
        return PatternError(self.text, self.position if position is None else position, problem)


def _without_list(target: Elements) -> Elements:
    """An end takes in its list unasked."""
    return (target[0].once,) if len(target) == 1 and target[0].repeat == LIST else target


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text, flags=re.DOTALL)
