"""Pattern scoring measures (Gupta & Manning, sections 3.2 and 4.2). Logarithms are natural."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from patternlearn.arrays import Floats

SMALLEST_DENOMINATOR = 0.5
ACCURACY_THRESHOLD = 0.8


@dataclass(frozen=True)
class Counts:
    """What each of some patterns extracts. `p`, `n` and `u` count distinct terms."""

    p: Floats
    n: Floats
    u: Floats
    expected_negatives: Floats
    """The sum of 1 - score(e) over the unlabelled terms."""
    sqrt_positive: Floats
    """The sum, over the positive terms, of the square root of how often the pattern extracts each."""
    sqrt_all: Floats

    @property
    def all(self) -> Floats:
        return self.p + self.n + self.u


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """No negatives count as half of one, which is finite and still better than one."""
    return numerator / np.maximum(denominator, SMALLEST_DENOMINATOR)


def gupta_manning(r: Counts) -> Floats:
    """Gupta & Manning (2014)."""
    return ratio(r.p, r.n + r.expected_negatives) * np.log(r.p)


def pn_odd(r: Counts) -> Floats:
    """After Etzioni et al. (2005)."""
    return ratio(r.p, r.n)


def pun_odd(r: Counts) -> Floats:
    return ratio(r.p, r.u + r.n)


def rlogf_pun(r: Counts) -> Floats:
    """Riloff (1996)."""
    return r.p / r.all * np.log(r.p)


def rlogf_pn(r: Counts) -> Floats:
    return r.p / (r.p + r.n) * np.log(r.p)


def yangarber02(r: Counts) -> Floats:
    """Yangarber et al. (2002)."""
    return np.where(pn_odd(r) >= ACCURACY_THRESHOLD, r.p / r.all * np.log(r.p), 0.0)


def lin03(r: Counts) -> Floats:
    """Lin et al. (2003)."""
    return np.where(pn_odd(r) >= ACCURACY_THRESHOLD, (r.p - r.n) / r.all * np.log(r.p), 0.0)


def sqrt_ratio_all(r: Counts) -> Floats:
    """Gupta et al. (2014)."""
    return r.sqrt_positive / r.sqrt_all


class Measure(NamedTuple):
    score: Callable[[Counts], Floats]
    summary: str = ""
    latex: str = ""
    """The formula, with `@P`, `@N`, `@U`, `@E`, `@S` and `@T` for the fields of `Counts`."""
    uses_estimate: bool = False
    """Whether score(e) is the calibrated estimate, and not the mean of the paper's features."""

    def formula(self, counts: Mapping[str, float] | None = None) -> str:
        """LaTeX with symbols, or with one pattern's numbers."""
        latex = self.latex
        for mark, (name, symbol) in _MARKS.items():
            latex = latex.replace(mark, symbol if counts is None else f"{round(counts[name], 2):g}")
        return latex


_MARKS = {
    "@P": ("p", "|P|"),
    "@N": ("n", "|N|"),
    "@U": ("u", "|U|"),
    "@E": ("expected_negatives", r"\sum_{e \in U} (1 - \mathrm{score}(e))"),
    "@S": ("sqrt_positive", r"\sum_{P} \sqrt{\mathrm{freq}}"),
    "@T": ("sqrt_all", r"\sum_{P, N, U} \sqrt{\mathrm{freq}}"),
}
_FLOOR = rf"\max({SMALLEST_DENOMINATOR},\; "
_IF_ACCURATE = rf"\left[\frac{{@P}}{{{_FLOOR}@N)}} \geq {ACCURACY_THRESHOLD}\right]"
_EXPECTED = rf"\frac{{@P}}{{{_FLOOR}@N + @E)}} \ln @P"

MEASURES = {
    "Calibrated": Measure(
        gupta_manning, "The paper's formula, with a better estimate of the unlabelled terms.", _EXPECTED, True
    ),
    "GuptaManning": Measure(
        gupta_manning,
        "Estimates how many of the unlabelled terms are negative.",
        _EXPECTED,
    ),
    "PNOdd": Measure(pn_odd, "Ignores unlabelled terms.", rf"\frac{{@P}}{{{_FLOOR}@N)}}"),
    "PUNOdd": Measure(pun_odd, "Counts unlabelled terms as negative.", rf"\frac{{@P}}{{{_FLOOR}@U + @N)}}"),
    "RlogF-PUN": Measure(
        rlogf_pun, "Favours many positives, and counts unlabelled terms as negative.", r"\frac{@P}{@P + @N + @U} \ln @P"
    ),
    "RlogF-PN": Measure(
        rlogf_pn, "Favours many positives, and ignores unlabelled terms.", r"\frac{@P}{@P + @N} \ln @P"
    ),
    "Yangarber02": Measure(
        yangarber02,
        "RlogF-PUN, for patterns with few enough negatives.",
        rf"{_IF_ACCURATE} \frac{{@P}}{{@P + @N + @U}} \ln @P",
    ),
    "Lin03": Measure(
        lin03,
        "Yangarber02, with negatives subtracted from the positives.",
        rf"{_IF_ACCURATE} \frac{{@P - @N}}{{@P + @N + @U}} \ln @P",
    ),
    "SqrtRatioAll": Measure(sqrt_ratio_all, "The positives' share of the occurrences, damped.", r"\frac{@S}{@T}"),
}
