"""What numbers and units mean, as people write them."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from patternlearn.language.folding import fold_case, unescaped

_UP_TO_NINETEEN = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
ONES = {word: value for value, word in enumerate(_UP_TO_NINETEEN.split())}
TENS = {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
MULTIPLIERS = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
PARTS = {"third": 3, "thirds": 3, "quarter": 4, "quarters": 4}
_NUMBER_WORDS = (*ONES, *TENS, *MULTIPLIERS, "half")

_SYMBOLS = """mg mgs mcg μg ug ng g gm gr kg ml cl dl l cc iu mmol meq oz lb lbs mm cm m km ft yd mi sec min mins h hr
hrs % °c °f kcal cal bpm mmhg kb mb gb tb hz khz mhz ghz kw kwh mph tsp tsps tbsp tbsps tbs qt pt gal
usd eur gbp € £ $"""
_ENGLISH_UNITS = """microgram milligram gram gramme kilogram kilo tonne ton ounce pound millilitre milliliter litre
liter pint quart gallon cup teaspoon tablespoon drop puff pill tablet capsule unit dose millimetre millimeter
centimetre centimeter metre meter kilometre kilometer yard mile second minute hour day week month year degree calorie
dollar euro cent percent"""
_IRREGULAR_UNITS = "inch inches foot feet pinch pinches dash dashes"
CURRENCY_SIGNS = "$€£¥"

_WITH_DECIMAL_POINT = ("en", "zh", "ja", "ko", "he", "hi", "th")
_LARGEST_DENOMINATOR = 64
_VULGAR = "¼-¾⅐-⅞"
_FRACTION = rf"(?P<above>\d+)[/⁄](?P<below>\d+)|(?P<vulgar>[{_VULGAR}])"
_MIXED = re.compile(rf"(?:(?P<whole>\d+)(?:[\s-]+|(?=[{_VULGAR}])))?(?:{_FRACTION})")
_RANGE_MARK = re.compile(r"(?<=\S)(?:\s*[-–—]\s*|\s+to\s+)")
_NUMBER_AND_WORD = re.compile(r"(.+?)(?:\s+|(?<=\d))([^\W\d]+|%)")
FIGURE = re.compile(rf"\d+(?:[.,]\d+)*|\d*[{_VULGAR}]")
FIGURE_WITH_LETTERS = re.compile(r"(?P<number>\d+)(?P<unit>[^\W\d]+)")


class Value(NamedTuple):
    value: float
    upper: float | None = None
    """The other end of a range."""


@lru_cache
def units(language: str) -> frozenset[str]:
    english = _ENGLISH_UNITS.split()
    words = [*english, *(f"{word}s" for word in english), *_IRREGULAR_UNITS.split()] if language == "en" else []
    return frozenset([*_SYMBOLS.split(), *words])


def read_number(text: str, language: str) -> Value | None:
    """None for what has no one value, such as a score, a time of day or a date."""
    text = fold_case(unescaped(text)).replace("−", "-")
    if (value := _single(text, language)) is not None:
        return Value(value)
    for mark in _RANGE_MARK.finditer(text):
        low, high = _single(text[: mark.start()], language), _single(text[mark.end() :], language)
        if low is not None and high is not None and low < high:
            # In `2-3 million`, both ends are millions.
            scale = MULTIPLIERS.get(text.split()[-1], 1)
            return Value(low * scale if low * scale < high else low, high)
    return None


def may_begin_a_number(text: str) -> bool:
    """A quick test, for a dictionary of a hundred thousand terms."""
    return not text[:1].isalpha() or text.lower().startswith(_NUMBER_WORDS)


def split_amount(text: str, language: str) -> tuple[str, str] | None:
    """A number and the one word after it, if any: `2 1/2`, `20 mg`, `20mg`. None if the text is anything else."""
    if read_number(text, language):
        return text, ""
    found = _NUMBER_AND_WORD.fullmatch(text)
    return (found[1], fold_case(found[2])) if found and read_number(found[1], language) else None


def _single(text: str, language: str) -> float | None:
    if text.startswith("-"):
        value = _single(text.lstrip("-"), language)
        return value and -value
    if mixed := _MIXED.fullmatch(text):
        return _mixed_number(mixed)
    if re.fullmatch(r"[\d.,]+|\d{1,3}(?: 0\d\d)+", text):
        return _figure(text.replace(" ", ""), language)
    return _in_words(text) if language == "en" else None


def _mixed_number(mixed: re.Match[str]) -> float | None:
    whole = float(mixed["whole"] or 0)
    if mixed["vulgar"]:
        return whole + unicodedata.numeric(mixed["vulgar"])
    # `120/80` and `24/7` are no fractions.
    above, below = float(mixed["above"]), float(mixed["below"])
    return whole + above / below if above < below <= _LARGEST_DENOMINATOR else None


def _figure(text: str, language: str) -> float | None:
    """`1,250` is more than a thousand in English, and one and a quarter in German. `1,5` is the same in both."""
    point, grouping = ".," if language in _WITH_DECIMAL_POINT else ",."
    if re.fullmatch(rf"[1-9]\d{{0,2}}(?:[{grouping}]\d{{3}})+(?:[{point}]\d+)?", text):
        text = text.replace(grouping, "")
    text = text.replace(",", ".")
    # The limit keeps a very long figure from becoming infinity.
    return float(text) if re.fullmatch(r"\d{0,30}\.?\d{1,30}", text) else None


def _in_words(text: str) -> float | None:
    """`twenty-five`, `two hundred and ten`, `2.5 million`, `one and a half`."""
    total, group, previous = 0.0, 0.0, ""
    for word in re.split(r"[\s-]+", text):
        figure = None if previous else _figure(word, "en")
        may_go_on = previous in ("", "and", *MULTIPLIERS) or (previous in TENS and ONES.get(word, 10) < 10)
        if figure is not None:
            group = figure
        elif (word in ONES or word in TENS) and may_go_on:
            group += (ONES | TENS)[word]
        elif word in ("dozen", "hundred"):
            group = (group or 1) * MULTIPLIERS[word]
        elif word in MULTIPLIERS:
            total, group = total + (group or 1) * MULTIPLIERS[word], 0
        elif word in PARTS and previous in ONES:
            group /= PARTS[word]
        elif word == "half":
            group = 0.5 if previous == "one" else group + 0.5
        elif word not in ("and", "a") or not previous:
            return None
        previous = word
    return total + group
