"""Which items a sentences page lists: chosen from the report's own arrays, so they add up to its counts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from django import forms
from numpy.typing import NDArray

from assessments.analysis import verdicts
from assessments.analysis.verdicts import TIED, VERDICTS, Ints, Mask, in_view, net_verdicts, tally
from assessments.errors import InputError
from metrics.storage import from_bytes

from ..report import Report
from ..tables.coincidence import scored_metrics

SHOW = {
    "": "Every judged item",
    "against": "People against the metric",
    "disputed": "Evaluators against each other",
    "alike": "Evaluators alike",
    "matches": "People and metric alike",
    "comments": "With a comment",
    "skips": "Skipped",
    "repeats": "Judged twice by one evaluator",
    "identical": "Identical translations, not shown",
}
LISTED = ("comments", "skips", "repeats", "identical")
VIEWS = {
    "": "All judgments",
    "all": "All judgments",
    "agreement": "Agreement view",
    "net": "Items by net verdict",
}
TIES = {"margin": "Within the margin", "calibrated": "Calibrated"}
SIDES = {"system1": "System 1", "tied": "Neither", "system2": "System 2"}


class Filters(forms.Form):
    show = forms.ChoiceField(choices=SHOW, required=False)
    metric = forms.ChoiceField(required=False)
    ties = forms.ChoiceField(label="Metric's ties", choices=TIES, required=False)
    system1 = forms.ChoiceField(label="System 1", required=False)
    system2 = forms.ChoiceField(label="System 2", required=False)
    view = forms.ChoiceField(label="Count", required=False, choices={k: v for k, v in VIEWS.items() if k})
    verdict = forms.ChoiceField(label="People prefer", required=False)
    preference = forms.ChoiceField(label="Metric prefers", required=False)
    evaluator = forms.ChoiceField(required=False)
    other = forms.ChoiceField(label="Also judged by", required=False)
    reason = forms.ChoiceField(required=False)
    segment = forms.IntegerField(required=False, min_value=1, max_value=2**31, widget=forms.HiddenInput)

    def __init__(self, report: Report, query: Mapping[str, Any]) -> None:
        data, given = report.data, dict(query.items())
        if not given.get("metric") and (
            given.get("show") in ("against", "matches") or given.get("preference")
        ):
            given["metric"] = next(iter(scored_metrics(data)), "")
        super().__init__(given, label_suffix="")
        systems = {name: name for name in data["systems"]}
        people = {row["evaluator"]: row["evaluator"] for row in data["evaluators"] if not row["left_out"]}
        options = {
            "metric": {key: metric["label"] for key, metric in scored_metrics(data).items()},
            "system1": systems,
            "system2": systems,
            "verdict": SIDES,
            "preference": SIDES,
            "evaluator": people,
            "other": people,
            "reason": {str(at): row["reason"] for at, row in enumerate(data["remarks"]["reasons"])},
        }
        for name, choices in options.items():
            self.fields[name] = forms.ChoiceField(
                label=self.fields[name].label, required=False, choices={"": "Any", **choices}
            )
            if not choices:
                self.fields[name].widget = forms.HiddenInput()
        if given.get("show") in LISTED or given.get("reason"):
            for name in ("view", "verdict", "preference", "other"):  # They select among verdicts only.
                del self.fields[name]

    def chosen(self) -> dict[str, Any]:
        if not self.is_valid():
            raise InputError(
                f"This report has no such {' or '.join(self.errors)}. It may have changed since."
            )
        return {name: value for name, value in self.cleaned_data.items() if value}


@dataclass(frozen=True)
class Found:
    """Item keys in the order shown, and how many judgments or verdicts of theirs were selected."""

    keys: Ints
    total: int


class Selection:
    def __init__(self, report: Report, chosen: dict[str, Any]) -> None:
        self.report, self.chosen = report, chosen
        self.systems: list[str] = report.data["systems"]
        self.show = chosen.get("show", "")
        self.metric = chosen.get("metric", "")
        self.keys = self.array("keys")

    def array(self, name: str) -> NDArray[Any]:
        return from_bytes(self.report.stored.arrays.values_list("content", flat=True).get(name=name))

    def preference(self, metric: str) -> Ints:
        if self.chosen.get("ties") != "calibrated":
            return self.array(f"preference:{metric}")
        view = "agreement" if self.chosen.get("view") == "agreement" else "all"
        return np.asarray(self.array(f"calibrated:{metric}")[verdicts.VIEWS.index(view)])

    def find(self) -> Found:
        if self.show in LISTED or "reason" in self.chosen:
            return self._find_listed()
        at = np.flatnonzero(self._in_scope(self.keys))
        votes = self._votes(at)
        if "verdict" in self.chosen:
            votes = votes * (self._as_stored(self.chosen["verdict"], at)[:, None] == np.arange(3))
        if self.metric:
            votes = self._against_metric(votes, at)
        elif self.show in ("against", "matches"):
            votes = votes * 0
        weight = votes[:, 0] + votes[:, 1] + votes[:, 2]
        at = at[weight > 0]
        if self.show == "against" and self.metric:
            first, second = self.array(f"scores:{self.metric}")[:, at]
            at = at[np.argsort(-np.abs(first - second), kind="stable")]
        return Found(self.keys[at], int(weight.sum()))

    def _find_listed(self) -> Found:
        """These arrays have a column a remark: its item, its evaluator and, for a reason, the loser."""
        reason = self.chosen.get("reason")
        keys, *rest = self.array(f"reason:{reason}" if reason else self.show)
        keep = self._in_scope(keys)
        if rest and "evaluator" in self.chosen:
            keep &= rest[0] == self.report.evaluator_ids.get(self.chosen["evaluator"])
        if reason and "system1" in self.chosen and "system2" not in self.chosen:
            keep &= rest[1] == self.systems.index(self.chosen["system1"])
        return Found(np.unique(keys[keep]), int(keep.sum()))

    def _in_scope(self, keys: Ints) -> Mask:
        segment, first, second = self.unpack(keys)
        keep = segment == self.chosen["segment"] if "segment" in self.chosen else np.ones(len(keys), bool)
        for side in ("system1", "system2"):
            if side in self.chosen:
                index = self.systems.index(self.chosen[side])
                keep &= (first == index) | (second == index)
        return np.asarray(keep)

    def unpack(self, keys: Ints) -> tuple[Ints, Ints, Ints]:
        segment, cell = np.divmod(keys, max(len(self.systems), 1) ** 2)
        return segment, *np.divmod(cell, max(len(self.systems), 1))

    def _votes(self, at: Ints) -> Ints:
        votes = judged = self.array("votes")[at]
        view = self.chosen.get("view", "all")
        votes = np.eye(3, dtype=votes.dtype)[net_verdicts(votes)] if view == "net" else in_view(votes, view)
        if "evaluator" in self.chosen or "other" in self.chosen:
            items, people, given = self.array("judgments")
            names = [self.chosen[key] for key in ("evaluator", "other") if key in self.chosen]
            theirs = [people == self.report.evaluator_ids.get(name) for name in names]
            cast = [tally(items[own], given[own], len(self.keys))[at] for own in theirs]
            votes = cast[0] * (_has_any(votes) & _has_any(cast[-1]))
            judged = cast[0] + cast[1] if len(cast) == 2 else judged
        if self.show in ("alike", "disputed"):
            alike, disputed = (
                _has_any(in_view(judged, "agreement")),
                np.count_nonzero(judged, axis=1, keepdims=True) > 1,
            )
            votes = votes * (alike if self.show == "alike" else disputed)
        return np.asarray(votes)

    def _against_metric(self, votes: Ints, at: Ints) -> Ints:
        preference = self.preference(self.metric)[at]
        keep = preference >= 0
        if "preference" in self.chosen:
            keep &= preference == self._as_stored(self.chosen["preference"], at)
        if self.show == "against":
            keep &= (preference != TIED) & (net_verdicts(votes) == 2 - preference)
            votes = votes * (2 - preference[:, None] == np.arange(3))
        elif self.show == "matches":
            votes = votes * (preference[:, None] == np.arange(3))
        return np.asarray(votes * keep[:, None])

    def _as_stored(self, side: str, at: Ints) -> Ints:
        """The verdict that means this side for each item, since the reader's system 1 may be its second."""
        _, first, second = self.unpack(self.keys[at])
        turned = np.zeros(len(at), bool)
        for name, stored_as_other in (("system1", second), ("system2", first)):
            if name in self.chosen:
                turned |= stored_as_other == self.systems.index(self.chosen[name])
        return np.where(turned, 2 - VERDICTS.index(side), VERDICTS.index(side))


def _has_any(votes: Ints) -> Mask:
    return np.asarray(votes.any(axis=1, keepdims=True))
