"""WMT24's human ratings, tested by segment and by document."""

import csv
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np

from assessments.analysis.bootstrap import ALPHA
from assessments.analysis.significance import PairTest, compare_pairs
from assessments.analysis.units import Units, number_documents
from assessments.analysis.verdicts import TIED, Floats, Ints, Items, Judgments

LANGUAGES = {"zho": "en-zh", "jpn": "en-ja"}
SAMPLE = 100


def read_leads(folder: Path) -> list[tuple[Floats, Ints]]:
    """For each pair of systems, which was rated higher on each segment that both have, and its document."""
    with (folder / "ratings.csv").open(newline="", encoding="utf-8") as file:
        rows = sorted(csv.reader(file), key=lambda row: float(row[11]))
    found = []
    for code, pair in LANGUAGES.items():
        lines = (folder / "txt" / "documents" / f"{pair}.docs").read_text(encoding="utf-8").splitlines()
        names = [line.split("\t")[1] for line in lines]
        latest = defaultdict(dict)
        for person, system, line, kind, _, language, score, document, *_ in rows:
            if (
                (kind, language) == ("TGT", code)
                and 0 < int(line) < len(names)
                and document == names[int(line)]
            ):
                latest[system, int(line)][person] = float(score)
        scores = {system: np.full(len(names), np.nan) for system, _ in latest}
        for (system, line), by_person in latest.items():
            scores[system][line] = np.mean(list(by_person.values()))
        for first, second in combinations(sorted(scores), 2):
            leads = np.sign(scores[second] - scores[first])
            found.append((leads[~np.isnan(leads)], number_documents(names)[~np.isnan(leads)]))
    return found


def tested(leads: Floats, documents: Ints) -> dict[str, PairTest]:
    zeros = np.zeros(len(leads), dtype=int)
    items = Items(Judgments(np.arange(len(leads)) + 1, zeros, zeros + 1, zeros, TIED + leads.astype(int)), 2)
    units = {"segment": Units.segments(len(leads)), "document": Units.of(documents)}
    return {name: compare_pairs(items, each)[0] for name, each in units.items()}


def measure(pairs: list[tuple[Floats, Ints]], rounds: int) -> dict[tuple[str, str], float]:
    """{(what, unit): share}. Swapping a document's two translations at random leaves neither better."""
    random, seen = np.random.default_rng(1), defaultdict(list)
    for leads, documents in pairs:
        real = tested(leads, documents)["document"]["winner"]
        for _ in range(rounds):
            swapped = leads * random.choice([-1, 1], documents.max() + 1)[documents]
            sample = np.sort(random.choice(len(leads), SAMPLE, replace=False))
            for size, rows in (("all segments", slice(None)), (f"{SAMPLE} segments", sample)):
                for unit, test in tested(swapped[rows], documents[rows]).items():
                    low, high = test["win_share_interval"]
                    seen[f"False alarms, {size}", unit].append(test["p"] <= ALPHA)
                    seen[f"The interval covers a half, {size}", unit].append(
                        low <= 0.5 <= high and test["p"] > ALPHA
                    )
            for unit, test in tested(leads[sample], documents[sample]).items() if real else ():
                seen[f"A real difference is found, {SAMPLE} segments", unit].append(test["winner"] == real)
    return {key: float(np.mean(hits)) for key, hits in seen.items()}
