"""Which metric to use for comparing systems, and which for single sentences."""

from collections.abc import Mapping, Sequence

from metrics.meta.figures import Comparison, Comparisons, Leader, Use


def recommend(comparisons: Comparisons, agreeing: Mapping[str, Sequence[bool]]) -> dict[Use, Leader | None]:
    """For each use, the leading metric and how it stands, or None where none can be measured.

    `agreeing` says, for each metric and each settled pair, whether it picks the winner.
    """
    compared, systems = comparisons["sentences"], comparisons["systems"]
    calibrated = compared and compared["calibrated"]
    return {
        "systems": _leader(systems, "spearman") if systems else _by_settled_pairs(agreeing, calibrated),
        "sentences": calibrated and _leader(calibrated, "calibrated_accuracy"),
    }


def _leader(comparison: Comparison, measure: str) -> Leader:
    best, *as_good = comparison["as_good"]
    values, baseline = comparison["values"], comparison["baseline"]
    return {
        "metric": best,
        "recommended": best in comparison["above_baseline"],
        "measure": measure,
        "value": values[best],
        "interval": comparison["interval"],
        "values": {key: values[key] for key in comparison["order"]},
        "baseline": baseline,
        "as_good": [key for key in as_good if key in comparison["above_baseline"]],
        "leads_in": comparison["leads_in"],
    }


def _by_settled_pairs(agreeing: Mapping[str, Sequence[bool]], calibrated: Comparison | None) -> Leader | None:
    """Too few systems for a correlation. A coin gets a few pairs right too, so sentences must bear it out."""
    pairs = max(map(len, agreeing.values()), default=0)
    if not pairs or not calibrated:
        return None
    values = {key: sum(agreeing[key]) / pairs for key in calibrated["order"]}
    order = sorted(values, key=lambda key: -values[key])
    fit = [key for key in order if values[key] == 1 and key in calibrated["above_baseline"]]
    best = (fit or order)[0]
    return {
        "metric": best,
        "recommended": bool(fit),
        "measure": "settled_pairs",
        "value": values[best],
        "interval": None,
        "values": {key: values[key] for key in order},
        "baseline": None,
        "as_good": fit[1:],
        "leads_in": None,
    }
