"""What `evalsite score` prints."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from metrics.scoring.arrays import Floats
from metrics.scoring.checks import Checks, failed_checks
from metrics.scoring.registry import MetricInfo
from metrics.scoring.scorer import NBest
from metrics.scoring.table import Scores, only_for

Entry = dict[str, Any]
Results = dict[str, dict[str, Entry]]  # by system and metric


def system_results(scores: Scores, segments: bool, baseline: str | None, documents: Sequence[str]) -> Results:
    results: Results = {name: {} for name in scores.systems}
    estimates = {}
    if baseline:
        from metrics.scoring.significance import compare_scores

        estimates = compare_scores(scores, baseline, documents)
    for key, info in scores.metrics.items():
        for name in scores.systems:
            entry = asdict(estimates[key][name]) if estimates else {}
            entry |= _entry(scores.corpus(name, key), info) | scores.details(name, key)
            if segments:
                entry["segments"] = _listed(scores.segments(name, key))
            if segments and key == Checks.key:
                entry["failed"] = failed_checks(scores.statistics[name, key].rows)
            results[name][key] = entry
    return results


def nbest_results(nbest: NBest) -> dict[str, Entry]:
    """`score` is that of the first candidates, and `oracle` that of each segment's best."""
    entries = {
        key: _entry(nbest.corpus(key, [0] * len(nbest.starts)), info)
        | {
            "oracle": nbest.corpus(key, nbest.best(key)),
            "best": nbest.best(key),
            "candidates": [_listed(scores) for scores in nbest.scores(key)],
        }
        for key, info in nbest.table.metrics.items()
    }
    if Checks.key in entries:
        measured = nbest.table.statistics["", Checks.key]
        failed = [failed_checks(rows) for rows in np.split(measured.rows, nbest.starts[1:])]
        entries[Checks.key] |= measured.of(nbest.starts).details() | {"failed": failed}
    return entries


def _entry(score: float, info: MetricInfo) -> Entry:
    known = None if np.isnan(score) else score
    return {"score": known, "signature": info.signature, "higher_is_better": info.higher_is_better}


def _listed(scores: Floats) -> list[float | None]:
    return list(np.where(np.isnan(scores), np.array(None), scores).tolist())


def as_text(results: Results, segments: bool) -> str:
    first = next(iter(results.values()))
    if segments:
        return "\n".join("\t".join(row) for row in _segment_rows(results))
    rows = [["system", *first], *([name, *map(_cell, entries.values())] for name, entries in results.items())]
    notes = [
        f"{name}, {key}: {_precisions(entry)}"
        for key in first
        for name, entries in results.items()
        if "precisions" in (entry := entries[key])
    ]
    signatures = [f"{key}: {entry['signature']}" for key, entry in first.items()]
    parts = (_aligned(rows), _units(results), notes, _counts(results), signatures)
    return "\n\n".join("\n".join(part) for part in parts if part)


def _counts(results: Results) -> list[str]:
    """How many segments fail each check."""
    counts = {
        name: entries[Checks.key]["counts"] for name, entries in results.items() if Checks.key in entries
    }
    rows = [[name, *map(str, own.values())] for name, own in counts.items()]
    return _aligned([["segments failing", *next(iter(counts.values()))], *rows]) if rows else []


def _units(results: Results) -> list[str]:
    entries = [entry for entries in results.values() for entry in entries.values() if entry.get("interval")]
    units = {f"Intervals and tests resample {entry['unit']}s." for entry in entries}
    few = {only_for(count) for entry in entries if (count := entry["holds_for_documents"])}
    return [*sorted(units), *sorted(few)]


def _cell(entry: Entry) -> str:
    text = "-" if entry["score"] is None else f"{entry['score']:.2f}"
    if entry.get("interval"):
        text += " [{:.2f}, {:.2f}]".format(*entry["interval"])
    if entry.get("p") is not None:
        text += f" p={entry['p']:.3f}".replace("=0.000", "<0.001") + ("*" if entry["verdict"] else " ")
    return text + (f" (oracle {entry['oracle']:.2f})" if "oracle" in entry else "")


def _precisions(entry: Entry) -> str:
    precisions = "/".join(f"{precision:.1f}" for precision in entry["precisions"])
    lengths = f"length {entry['length']}, reference {entry['reference_length']}"
    return f"precisions {precisions}, brevity penalty {entry['brevity_penalty']:.3f} ({lengths})"


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]


def _segment_rows(results: Results) -> Iterator[list[str]]:
    """A tab-separated table. Segments and candidates count from 1, and no score is an empty cell."""
    first = next(iter(results.values()))
    nbest = "candidates" in next(iter(first.values()))
    yield ["system", "segment", *["candidate"] * nbest, *first, *["failed"] * (Checks.key in first)]
    for name, entries in results.items():
        columns = [entry["candidates" if nbest else "segments"] for entry in entries.values()]
        columns += [entries[Checks.key]["failed"]] if Checks.key in first else []
        for number, cells in enumerate(zip(*columns, strict=True), 1):
            for rank, scores in enumerate(zip(*cells, strict=True) if nbest else [cells], 1):
                yield [name, str(number), *[str(rank)] * nbest, *map(_shown, scores)]


def _shown(cell: float | list[str] | None) -> str:
    if isinstance(cell, list):
        return ",".join(cell)
    return "" if cell is None else f"{cell:.4f}"
