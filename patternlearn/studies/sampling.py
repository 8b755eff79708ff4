"""Precision without gold, from a judged random sample of spans."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd


class Estimate(NamedTuple):
    """In per cent, with Wilson's 95% interval."""

    judged: int
    precision: float
    low: float
    high: float


def sample_spans(spans: pd.DataFrame, size: int) -> pd.DataFrame:
    """The spans whose places hash lowest. When the rules change, the spans that remain stay in the sample."""
    hashes = pd.util.hash_pandas_object(spans[["document", "start", "end", "label"]], index=False)
    return spans.loc[hashes.sort_values().index[:size]]


def estimate_precision(answers: Sequence[bool]) -> Estimate:
    from scipy.stats import binomtest

    test = binomtest(sum(answers), len(answers))
    low, high = test.proportion_ci(method="wilson")
    return Estimate(len(answers), *(round(100 * float(share), 1) for share in (test.statistic, low, high)))
