"""What taking documents whole does to false alarms and to power, on WMT24's human ratings.

python -m benchmarks.documents ../shared/data [--rounds 20]
"""

import argparse
from pathlib import Path

from tests.simulations.documents import measure, read_leads


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rounds", type=int, default=20)
    options = parser.parse_args()
    pairs = read_leads(options.data / "wmt24-esa")
    found = measure(pairs, options.rounds)
    print(f"| {len(pairs)} pairs, {options.rounds} rounds each | By segment | By document |\n|---|---|---|")
    for what in sorted({what for what, _ in found}):
        print(f"| {what} | {found[what, 'segment']:.1%} | {found[what, 'document']:.1%} |")


if __name__ == "__main__":
    main()
