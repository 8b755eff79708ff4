"""Several systems' runs, and the tables that set them side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from patternlearn.studies.curves import Point, area, pooled_curves
from patternlearn.studies.runs import Gain
from patternlearn.studies.truth import Truth

_DECIMALS = 1
_VERDICTS = {True: "right", False: "wrong", None: "unjudged"}


class Run(NamedTuple):
    system: str
    sample: int
    gains: list[Gain]


@dataclass(frozen=True, eq=False)
class Comparison:
    name: str
    labels: list[str]
    runs: Sequence[Run]
    method: str
    """The rounds, seeds and settings, in words."""
    truth: Truth = field(default_factory=dict)
    truth_source: str = "nothing yet"

    @property
    def systems(self) -> list[str]:
        return list(dict.fromkeys(run.system for run in self.runs))

    @property
    def samples(self) -> list[int]:
        return sorted({run.sample for run in self.runs})

    @cached_property
    def pool(self) -> dict[tuple[str, str], Gain]:
        """Each term that any run learned, by label and key, with the earliest round in which one did."""
        terms = sorted((g for run in self.runs for g in run.gains if g.kind == "term"), key=lambda gain: -gain.round)
        return {(gain.label, gain.key): gain for gain in terms}

    @cached_property
    def _curves(self) -> dict[tuple[str, int, str], list[Point]]:
        curves: dict[tuple[str, int, str], list[Point]] = {}
        for sample in self.samples:
            for label in self.labels:
                judged = {
                    run.system: [(g.round, g.key, self.truth.get((label, g.key))) for g in _gains(run, "term", label)]
                    for run in self.runs
                    if run.sample == sample
                }
                curves |= {(system, sample, label): curve for system, curve in pooled_curves(judged).items()}
        return curves

    def curves(self) -> pd.DataFrame:
        """A row for each system, sample, label and round."""
        rows = [(*run, *point) for run, curve in self._curves.items() for point in curve]
        return pd.DataFrame(rows, columns=["measure", "sample", "label", *Point._fields])

    def scores(self, label: str | None = None) -> pd.DataFrame:
        """A row for each system and sample. AUC-PR is the mean over the labels that have any judged term."""
        judged = {name for name, key in self.pool if (name, key) in self.truth}
        rows = [
            (system, sample, 100 * area(curve) if name in judged else np.nan, *(curve[-1][1:4] if curve else (0, 0, 0)))
            for (system, sample, name), curve in self._curves.items()
            if label in (None, name)
        ]
        frame = pd.DataFrame(rows, columns=["measure", "sample", "auc_pr", "terms", "right", "unjudged"])
        totals = {"auc_pr": "mean", "terms": "sum", "right": "sum", "unjudged": "sum"}
        frame = frame.groupby(["measure", "sample"], sort=False).agg(totals).reset_index()
        return frame.assign(precision=100 * frame["right"] / (frame["terms"] - frame["unjudged"]))

    def summary(self, label: str | None = None) -> pd.DataFrame:
        """A row for each system: means over the seed samples, and standard deviations if there are several."""
        groups = self.scores(label).drop(columns="sample").groupby("measure", sort=False)
        table = groups.mean()
        table["auc_pr_sd"], table["precision_sd"] = groups["auc_pr"].std(), groups["precision"].std()
        columns = ["auc_pr", "auc_pr_sd", "precision", "precision_sd", "terms", "right", "unjudged"]
        return table[columns].round(_DECIMALS).reset_index()

    def verdict(self, label: str | None = None) -> str:
        """What the figures allow one to say."""
        scores = self.scores(label)
        if scores["auc_pr"].isna().all():
            return "No term is judged yet, so there is no precision. Give gold, or judge the pooled terms."
        leads = [
            _leader(scores.pivot(index="sample", columns="measure", values=figure)[self.systems], title)
            for figure, title in (("auc_pr", "AUC-PR"), ("precision", "Precision of all terms"))
        ]
        is_one = len(self.samples) == 1
        return " ".join([*leads, "One run cannot tell a lead from noise: use several seed samples." * is_one]).strip()

    def _learned(self, kind: str, label: str, sample: int, systems: Sequence[str]) -> dict[str, list[Gain]]:
        runs = (run for run in self.runs if run.sample == sample and run.system in (systems or [run.system]))
        return {run.system: _gains(run, kind, label) for run in runs}

    def top_patterns(self, label: str, sample: int = 1, systems: Sequence[str] = (), size: int = 10) -> pd.DataFrame:
        """The first patterns of each system. A star marks one that none of the others ever learned (Table 5)."""
        learned = self._learned("pattern", label, sample, systems)
        learners = self.pattern_rounds(label, sample, systems).set_index("pattern").count(axis=1)
        return pd.DataFrame(
            {
                system: pd.Series(
                    ["★ " * int(learners[gain.text] == 1) + gain.text for gain in gains[:size]], dtype=str
                )
                for system, gains in learned.items()
            }
        ).fillna("")

    def pattern_rounds(self, label: str, sample: int = 1, systems: Sequence[str] = ()) -> pd.DataFrame:
        """The round in which each system learned each pattern; empty if it never did (Table 4)."""
        learned = self._learned("pattern", label, sample, systems)
        rounds = pd.DataFrame({name: {g.text: g.round for g in gains} for name, gains in learned.items()}, dtype=float)
        rounds = rounds.loc[rounds.min(axis=1).sort_values(kind="stable").index].astype("Int64")
        return rounds.rename_axis("pattern").reset_index()

    def unique_terms(self, label: str, sample: int = 1, systems: Sequence[str] = ()) -> pd.DataFrame:
        """The terms that only one of the systems found."""
        rows = [
            (gain.key, system, gain.text, gain.round, _VERDICTS[self.truth.get((label, gain.key))])
            for system, gains in self._learned("term", label, sample, systems).items()
            for gain in gains
        ]
        frame = pd.DataFrame(rows, columns=["key", "measure", "term", "round", "verdict"])
        return frame.drop_duplicates("key", keep=False).drop(columns="key")


def _gains(run: Run, kind: str, label: str) -> list[Gain]:
    return [gain for gain in run.gains if gain.kind == kind and gain.label == label]


def _leader(by_sample: pd.DataFrame, title: str) -> str:
    from scipy.stats import t

    if not by_sample.any(axis=None):
        return f"{title} is 0 for every system."
    means = by_sample.mean().round(_DECIMALS)
    best, tied = means.idxmax(), means.index[means == means.max()]
    if len(tied) > 1:
        is_all = len(tied) == len(means)
        return f"{title} is the same for every system." if is_all else f"{title} ties at the top for {', '.join(tied)}."
    if len(by_sample) == 1 or by_sample.shape[1] == 1:
        return f"{title} is highest for {best}."
    # Systems share their seed samples, so these are paired t-tests, at 95%.
    lead = by_sample.rsub(by_sample[best], axis=0).drop(columns=best)
    close = lead.columns[lead.mean() <= t.ppf(0.975, len(lead) - 1) * lead.sem()]
    noise = "by more than noise" if close.empty else f"but within noise of {', '.join(close)}"
    return f"{title} is highest for {best}, {noise}."
