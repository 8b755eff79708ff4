"""Lists and repeats, written out as the simpler elements that they stand for."""

from dataclasses import replace

from patternlearn.language.words import conjunctions
from patternlearn.patterns.language import LIST, OPTIONAL, Element, Pattern, Repeat, any_of, element


def separator(language: str) -> Element:
    comma, conjunction = element("word", ","), any_of(element("word", word) for word in conjunctions(language))
    return Element(groups=(((comma,), (comma._replace(repeat=OPTIONAL), conjunction)),))


def _several(*sequence: Element) -> Element:
    return Element(repeat=Repeat(0, LIST.most - 1), groups=((sequence,),))


def written_out(part: Element, language: str) -> tuple[Element, ...]:
    """A list or a repeat as its first member, and then the rest."""
    if part.repeat == LIST:
        return part.once, _several(separator(language), part.once)
    least, most, _ = part.repeat
    return part.once, part._replace(repeat=Repeat(least - 1, most - 1))


def with_list_as_context(pattern: Pattern, language: str) -> Pattern:
    """A target that is a list stands for each of its members, with the other members as context."""
    match pattern.target:
        case [members] if members.repeat == LIST:
            member, joiner = members.once, separator(language)
            left, right = (*pattern.left, _several(member, joiner)), (_several(joiner, member), *pattern.right)
            return replace(pattern, left=left, target=(member,), right=right)
    return pattern
