"""The metrics that exist: the built-in ones, installed plug-ins, and means of them."""

import logging
import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import entry_points
from typing import Any

from assessments.errors import InputError
from metrics.scoring.base import Metric
from metrics.scoring.bleu import Bleu, BleuPos
from metrics.scoring.checks import Checks
from metrics.scoring.chrf import Chrf, ChrfPlusPlus
from metrics.scoring.ter import Ter, TerPos, Wer

ENTRY_POINT_GROUP = "evalsite.metrics"
BUILT_IN = (Bleu(), Chrf(), ChrfPlusPlus(), Ter(), Wer(), BleuPos(), TerPos(), Checks())
COMBINATIONS = {
    "comb_bleu": ("bleu", "bleu_pos"),
    "comb_all": ("bleu", "bleu_pos", "ter", "ter_pos"),
}

MOST_PARTS = 50

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class MetricInfo:
    """What a reader needs to know of a metric. A combination has `parts`, and a weight for each."""

    key: str
    label: str
    higher_is_better: bool = True
    signature: str = ""
    description: str = ""
    parts: tuple["MetricInfo", ...] = ()
    decimals: int | None = 2
    weights: tuple[float, ...] = ()
    bounds: tuple[float, float] = Metric.bounds

    @classmethod
    def of(cls, metric: Metric, signature: str) -> "MetricInfo":
        return cls(
            metric.key,
            metric.label,
            metric.higher_is_better,
            signature,
            metric.description,
            (),
            metric.decimals,
            bounds=metric.bounds,
        )

    @classmethod
    def mean_of(cls, key: str, parts: Sequence["MetricInfo"], weights: Sequence[float] = ()) -> "MetricInfo":
        weights = tuple(map(float, weights or [1] * len(parts)))
        shares = _shares(weights)
        if set(shares) == {1}:
            terms = ", ".join(p.key if p.higher_is_better else f"100 - {p.key}" for p in parts)
            formula, description = f"mean({terms})", f"The mean of {terms}."
        else:
            turned = [p.key if p.higher_is_better else f"(100 - {p.key})" for p in parts]
            terms = ", ".join(f"{w:.15g} * {term}" for w, term in zip(weights, turned, strict=True))
            formula, description = f"weighted_mean({terms})", f"The weighted mean of {terms}."
        signatures = "; ".join(f"{p.key}: {p.signature}" for p in parts if p.signature)
        signature = formula + (f" [{signatures}]" if signatures else "")
        decimals = 2 if all(part.decimals == 2 for part in parts) else None
        return cls(key, key, True, signature, description, tuple(parts), decimals, weights)

    def decimals_for(self, corpus_scores: Iterable[float | None]) -> int:
        """Many run from 0 to 1, where two decimals hide a gap."""
        if self.decimals is not None:
            return self.decimals
        largest = max((abs(x) for x in corpus_scores if x and not math.isnan(x)), default=0)
        return 4 if 0 < largest < 2 else 2

    def shown_for(self, corpus_scores: Iterable[float | None]) -> "MetricInfo":
        return replace(self, decimals=self.decimals_for(corpus_scores))

    @property
    def leaves(self) -> list[str]:
        """The keys of the measured metrics that this one rests on."""
        return [key for part in self.parts for key in part.leaves] or [self.key]

    @property
    def reach(self) -> tuple[float, float]:
        """The least and the greatest score that it can have, taking a combination's parts as independent."""
        if not self.parts:
            return self.bounds
        shares = _shares(self.weights)
        ends = [
            sorted(share * (end if part.higher_is_better else 100 - end) for end in part.reach)
            for part, share in zip(self.parts, shares, strict=True)
            if share
        ]
        low, high = (sum(side) / sum(map(abs, shares)) for side in zip(*ends, strict=True))
        return low, high

    def evaluate(self, measured: Callable[[str], Any]) -> Any:
        """Its score, given a way to look up a measured metric's: a number or an array of them."""
        if not self.parts:
            return measured(self.key)
        scores = [(part, part.evaluate(measured)) for part in self.parts]
        turned = [score if part.higher_is_better else 100 - score for part, score in scores]
        shares = _shares(self.weights)
        return sum(share * score for share, score in zip(shares, turned, strict=True)) / sum(map(abs, shares))

    def is_mean_of(self, parts: Sequence[str], weights: Sequence[float] = ()) -> bool:
        """Whether it is this combination, in any order and with the weights at any scale."""
        own = dict(zip((part.key for part in self.parts), _shares(self.weights), strict=True))
        given = _shares(weights or [1] * len(parts))
        return sorted(own) == sorted(parts) and all(map(math.isclose, map(own.__getitem__, parts), given))


def _shares(weights: Sequence[float]) -> list[float]:
    """Relative to the largest, so that no sum overflows and equal weights give exactly the plain mean."""
    largest = max(map(abs, weights), default=0) or 1
    return [weight / largest for weight in weights]


@cache
def installed_metrics() -> dict[str, Metric]:
    metrics: dict[str, Metric] = {metric.key: metric for metric in BUILT_IN}
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            metric = entry.load()()
            if not isinstance(metric, Metric):
                raise TypeError("it is not a subclass of metrics.scoring.Metric")
            if entry.name in metrics or entry.name in COMBINATIONS:
                raise ValueError("another metric has that name")
        except Exception as error:  # someone else's package must not take the other metrics down
            logger.warning("The metric plug-in %s is left out: %s", entry.name, error)
            continue
        metric.key = entry.name
        metric.label = getattr(metric, "label", entry.name)
        metric.package = f"{entry.dist.name}-{entry.dist.version}" if entry.dist else ""
        metrics[entry.name] = metric
    return metrics


def describe(metrics: Mapping[str, Metric], signatures: Mapping[str, str]) -> dict[str, MetricInfo]:
    """These metrics, followed by the paper's two combinations."""
    found = {key: MetricInfo.of(metric, signatures.get(key, "")) for key, metric in metrics.items()}
    for key, parts in COMBINATIONS.items():
        found[key] = MetricInfo.mean_of(key, [found[part] for part in parts])
    return found


def check_new_name(name: str, known: Mapping[str, MetricInfo]) -> str:
    """A metric's name is its key in addresses and JSON, so it is kept plain."""
    key = name.strip()
    if not re.fullmatch(r"\w[\w .+@()-]{0,99}", key):
        raise InputError("A metric's name has up to 100 letters, digits, spaces and the signs _ . + - @ ( ).")
    taken = {other for metric in known.values() for other in [metric.key, metric.label, *metric.leaves]}
    if key.casefold() in map(str.casefold, taken):
        raise InputError(f"There is already a metric called {key}. Choose another name.")
    return key


def check_known(keys: Iterable[str], known: Collection[str]) -> None:
    for key in keys:
        if key not in known:
            raise InputError(f"There is no metric called “{key}”. Choose from: {', '.join(known)}.")


def check_combination(
    parts: Sequence[str], weights: Sequence[float], known: Mapping[str, MetricInfo]
) -> None:
    """Without weights, it is the plain mean."""
    check_known(parts, known)
    if len(parts) < 2 or len(set(parts)) < len(parts):
        raise InputError("A combination is the mean of two or more different metrics.")
    if sum(len(known[part].leaves) for part in parts) > MOST_PARTS:
        raise InputError(f"A combination can rest on at most {MOST_PARTS} scores.")
    if weights and len(weights) != len(parts):
        raise InputError(f"Give one weight for each of the {len(parts)} metrics, not {len(weights)}.")
    for part, weight in zip(parts, weights, strict=False):
        if not math.isfinite(weight):
            raise InputError(f"The weight of {part} must be a finite number, not {weight}.")
    if weights and not any(weights):
        raise InputError("At least one weight must differ from 0.")


def parse_weight(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"A weight is a number such as 2, -0.5 or 1e-3, not “{text}”.") from None


def parse_parts(terms: Iterable[str]) -> dict[str, float]:
    """A command's `KEY` or `KEY:WEIGHT` for each part."""
    weights = {}
    for key, colon, weight in (term.partition(":") for term in terms):
        if key in weights:
            raise InputError(f"A combination is the mean of different metrics, but {key} is given twice.")
        weights[key] = parse_weight(weight) if colon else 1
    return weights
