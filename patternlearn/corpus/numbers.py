"""Numbers, units and amounts in a corpus."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from patternlearn.arrays import Bools, Ints, find_sorted, ints, ranges
from patternlearn.corpus.columns import Corpus, Form
from patternlearn.corpus.spans import Spans, runs
from patternlearn.language import numbers as written
from patternlearn.language.folding import unescaped
from patternlearn.language.tokenizer import Gap
from patternlearn.language.units import Tie

# The grammar reads two characters a token: what stands before it (_ nothing, ~ a space, # a break), and its kind.
# d: up to three digits. 0: three that begin with 0. D: more, or with a point. v: ¾. o: one to nineteen. t: twenty to
# ninety. m: hundred, million. h: half. f: thirds. w: another number word. 2: to. &: and. a: a. u: a unit. x: any other
# word. Marks are themselves.
_ENGLISH_KINDS = (
    dict.fromkeys(written.ONES, "o")
    | dict.fromkeys(written.TENS, "t")
    | dict.fromkeys(written.MULTIPLIERS, "m")
    | dict.fromkeys(written.PARTS, "f")
    | {"half": "h", "to": "2", "and": "&", "a": "a"}
)
_KINDS_OF_MARKS = {"-": "-", "/": "/", "⁄": "/", ":": ":", ".": "."}
_GROUP_DIGITS = 3
_BELOW_A_HUNDRED = "(?:t(?:(?:_-_|~)o)?|o)"
_ONE_NUMBER = rf"""(?:
      d (?:~|_-_) (?:d_/_d(?!_/)|v)                                 # 2 1/2
    | [d0D] (?:_[/:]_[d0D])+                                        # 1/4, 3:30
    | d (?:~0)+ | o (?:~|_-_) f                                     # 10 000, two thirds
    | (?:[d0D] | (?<!_)\._[d0D] | {_BELOW_A_HUNDRED} | m)           # 2, .5, twenty-five
      (?:~m (?:(?:~&)?~{_BELOW_A_HUNDRED})?)*                       # ... hundred and ten
      (?:~&~a~h | (?:_-_|~)h)?                                      # ... and a half
    | [vh] | w(?:~w)*
)"""
_NUMBER = re.compile(
    rf"""(?=[-.d0Dvotmhw]) (?<!x_-_)                                 # not the 2 of IL-2
    (?: (?<=[^d0Dv]~) -_ )?                                          # a minus sign
    (?P<low> {_ONE_NUMBER} ) (?: (?:_-_{_ONE_NUMBER})+ | (?P<link> [_~]-[_~] | ~2~ ) (?P<high> {_ONE_NUMBER} ) )?""",
    re.VERBOSE,
)


class Amount(NamedTuple):
    value: float | None = None
    upper: float | None = None
    unit: str = ""


def _kind(form: Form, language: str) -> str:
    spelling = unescaped(form.spelling)
    if written.FIGURE.fullmatch(spelling):
        if not spelling.isdecimal() or len(spelling) > _GROUP_DIGITS:
            return "D" if spelling[-1].isdecimal() else "v"
        return "0" if len(spelling) == _GROUP_DIGITS and spelling[0] == "0" else "d"
    is_pronoun = form.word == "one" and form.tag and form.pos != "num"
    if language == "en" and form.word in _ENGLISH_KINDS and not is_pronoun:
        return _ENGLISH_KINDS[form.word]
    if language != "en" and form.pos == "num" and form.word.isalpha():
        return "w"
    if form.word in written.units(language) and form.word.isalpha():
        return "u"
    return _KINDS_OF_MARKS.get(form.word, "x" if form.word[0].isalnum() else ",")


def may_be_a_number(form: Form, language: str) -> bool:
    return _kind(form, language) in "d0Dvotmhw"


def numbers(corpus: Corpus) -> Spans:
    """`1/4`, `2 1/2`, `¾`, `1,250`, `2-3`, `two hundred`."""
    kinds = np.frombuffer("".join(_kind(form, corpus.language) for form in corpus.forms).encode(), np.uint8)
    before = np.select([corpus.opens_sentence | (corpus.gap > Gap.SPACE), corpus.gap == Gap.SPACE], [*b"#~"], ord("_"))
    own = np.where(corpus.has(Tie.WELDED) | corpus.has(Tie.MARKUP), ord("x"), kinds[corpus.form])
    code = np.column_stack([before, own]).astype(np.uint8).tobytes().decode()
    edges = ints(edge for found in _NUMBER.finditer(code) for span in _pieces(corpus, found) for edge in span) // 2
    return Spans(edges[::2], edges[1::2])


def _pieces(corpus: Corpus, found: re.Match[str]) -> Iterator[tuple[int, int]]:
    """`2 to 3` is one range, while `from 40 to 20` has two numbers."""
    if found["link"]:
        (text,) = corpus.spellings(Spans(ints([found.start() // 2]), ints([found.end() // 2])))
        if written.read_number(text, corpus.language) is None:
            yield found.start(), found.end("low")
            yield found.span("high")
            return
    yield found.span()


def units(corpus: Corpus) -> Spans:
    """`mg`, `teaspoons`, `°C`, `mg/kg`."""
    known = written.units(corpus.language)
    is_glued = corpus.gap == Gap.NONE
    degree = corpus.where(lambda form: form.word == "°") & corpus.is_welded[1:]
    is_unit = corpus.where(lambda form: form.word in known) | degree | np.roll(degree, 1)
    per = corpus.where(lambda form: form.word == "/") & is_glued & np.roll(is_unit, 1) & np.roll(is_unit & is_glued, -1)
    goes_on = per | np.roll(per | degree, 1)
    spans = runs(is_unit | per, corpus.breaks | np.append(~goes_on, True))
    return spans[corpus.keeps_units_whole(spans)]


def amounts(corpus: Corpus, numbers: Spans, units: Spans) -> Spans:
    """A number with its unit: `20 mg`, `10oz`, `8-ounce`, `$5`."""
    known = written.units(corpus.language)

    def has_its_unit(form: Form) -> bool:
        found = written.FIGURE_WITH_LETTERS.fullmatch(form.word)
        return found is not None and found["unit"] in known

    unit = _unit_after(corpus, numbers, units)
    has_sign = _has_sign(corpus, numbers)
    spans = Spans(numbers.start - has_sign, np.where(unit >= 0, np.append(units.end, 0)[unit], numbers.end))
    return Spans.concatenate([spans[(unit >= 0) | has_sign], corpus.tokens[corpus.where(has_its_unit)]])


def _unit_after(corpus: Corpus, numbers: Spans, units: Spans) -> Ints:
    """For each number, the row of its unit, or -1."""
    place = numbers.end + np.append(corpus.is_inner_hyphen, False)[numbers.end]
    is_on_its_line = ~corpus.breaks[place] & (corpus.gap.take(place, mode="clip") <= Gap.SPACE)
    return np.where(is_on_its_line, find_sorted(units.start, place), -1)


def _has_sign(corpus: Corpus, numbers: Spans) -> Bools:
    is_sign = corpus.forms_where(lambda form: form.word in written.CURRENCY_SIGNS)[corpus.form[numbers.start - 1]]
    return np.asarray(is_sign & (corpus.gap[numbers.start] == Gap.NONE))


def read_amounts(corpus: Corpus, spans: Spans, numbers: Spans) -> list[Amount]:
    """What each span says, if it is a number or an amount. A number alone has the unit that follows it."""
    found = [Amount()] * len(spans)
    all_units = units(corpus)
    with_units = amounts(corpus, numbers, all_units).distinct()
    rows = np.flatnonzero((numbers.rows_of(spans) >= 0) | (with_units.rows_of(spans) >= 0))
    owner, number = ranges(*np.searchsorted(numbers.start, [spans.start[rows], spans.end[rows]]))
    inside = numbers[number]
    unit, has_sign = _unit_after(corpus, inside, all_units), _has_sign(corpus, inside)
    texts = zip(rows[owner].tolist(), corpus.spellings(inside), strict=True)
    unit_names = np.full(len(inside), "", object)
    unit_names[has_sign] = corpus.spellings(Spans(inside.start - 1, inside.start)[has_sign])
    unit_names[unit >= 0] = corpus.spellings(all_units[unit[unit >= 0]])
    parts = {row: (text, name) for (row, text), name in zip(texts, unit_names, strict=True)}
    for row, text in zip(rows.tolist(), corpus.spellings(spans[rows]), strict=True):
        glued = written.FIGURE_WITH_LETTERS.fullmatch(text)
        figure, name = parts.get(row) or (glued.groups() if glued else ("", ""))
        value, upper = written.read_number(figure, corpus.language) or (None, None)
        found[row] = Amount(value, upper, name)
    return found
