"""Adaptive against uniform sampling, and how often the stopping rule names a false winner.

python -m benchmarks.adaptive DATA_FOLDER [--runs N] [--overlap N] [--chart FILE.svg]
"""

import argparse
from pathlib import Path

from assessments.analysis.verdicts import Floats
from tests.simulations.adaptive import RANKINGS, success_rates, time_to_settle, verdict_counts, winner_rate

BUDGETS = [250, 500, 750, 1000, 1500, 2000, 3000, 4000, 5000, 6000, 8000, 12000, 16000, 20000]
BUDGETS += [24000, 32000]
TIES_AT_THE_TOP = {
    "2 equal": [0, 0],
    "3 equal": [0, 0, 0],
    "10 equal": [0] * 10,
    "2 equal, 3 worse": [0, 0, -1, -1, -1],
}
MOST_ITEMS = 5000


def draw(curves: dict[str, Floats], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    styles = [(colour, line) for colour in ("#0072b2", "#d55e00") for line in ("-", "--")]
    for (name, rates), (colour, line) in zip(curves.items(), styles, strict=True):
        axes.semilogx(BUDGETS, 100 * rates, line, color=colour, label=name)
    axes.axhline(90, color="grey", linewidth=0.5)
    axes.set_xticks(ticks := [250 * 2**power for power in range(8)], [f"{n:,}" for n in ticks])
    axes.minorticks_off()
    axes.set(xlabel="Simulated judgments", ylabel="Runs in which the best system leads (%)")
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, metadata={"Date": None})


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--overlap", type=int, default=2)
    parser.add_argument("--chart", type=Path)
    args = parser.parse_args()
    policies = {"adaptive": True, "uniform": False}

    curves = {
        f"{name}, {policy}": success_rates(
            verdict_counts(args.data / file), BUDGETS, args.runs, args.overlap, adaptive=adaptive
        )
        for name, file in RANKINGS.items()
        for policy, adaptive in policies.items()
    }
    print_header("Judgments", *curves)
    for row, budget in enumerate(BUDGETS):
        print_row(f"{budget:,}", *(f"{rates[row]:.1%}" for rates in curves.values()))
    if args.chart:
        draw(curves, args.chart)

    print_header("Systems", *(f"False winners, {policy}" for policy in policies))
    for name, quality in TIES_AT_THE_TOP.items():
        rates = (winner_rate(quality, args.runs, MOST_ITEMS, adaptive=a) for a in policies.values())
        print_row(name, *(f"{rate:.1%}" for rate in rates))

    print_header("6 unequal systems", "Items until settled", "As estimated after 300 items")
    for policy, adaptive in policies.items():
        medians = time_to_settle([-0.25 * rank for rank in range(6)], args.runs, adaptive=adaptive)
        print_row(policy, *(f"{items:,}" for items in medians))


if __name__ == "__main__":
    main()
