"""`evalsite run_metric` with an LLM judge, as a whole process, against an endpoint that takes 1 s a call.

python -m benchmarks.llm_judge [--calls 320 960]

The endpoint's judgments are simulated. At the ideal rate, 16 calls end every second.
"""

import argparse
import tempfile
import time

from tests.metrics.learned.endpoint import Endpoint
from tests.servers import Site

AT_ONCE, DELAY, SYSTEMS = 16, 1, 4


def measure(calls: int) -> tuple[float, float, float]:
    """Seconds in all, before the first call, and after the last one's end."""
    arrivals: list[float] = []
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(folder, PYTHONDONTWRITEBYTECODE="") as site,  # as Python is by default
        Endpoint(lambda request: arrivals.append(time.perf_counter()), DELAY) as endpoint,
    ):
        systems = [f"system{n}.txt" for n in range(SYSTEMS)]
        for name in ["source.txt", *systems]:
            lines = (
                f"This is line {n} of {name}, as long as a short sentence.\n" for n in range(calls // SYSTEMS)
            )
            (site.folder / name).write_text("".join(lines))
        site.run(
            "import_test_set", "set", "--languages", "en-de", "--source", "source.txt", "--system", *systems
        )
        site.run("add_metric", "judge", "--llm", endpoint.url, "--model", "stand-in")
        start = time.perf_counter()
        outcome = site.run("run_metric", "judge", "--test-set", "set", "--yes")
        end = time.perf_counter()
    assert f"{calls:,} of {calls:,}" in outcome, outcome
    assert (len(arrivals), max(request.running for request in endpoint.requests)) == (calls, AT_ONCE)
    return end - start, arrivals[0] - start, end - arrivals[-1] - DELAY


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, nargs="+", default=[320, 960], help="multiples of 16")
    print("The target is 90% of the ideal rate.\n")
    print("| Calls | Ideal | Whole process | Before the first call | After the last | Of the ideal rate |")
    print("|---|---|---|---|---|---|")
    for calls in parser.parse_args().calls:
        ideal, (whole, before, after) = calls / AT_ONCE * DELAY, measure(calls)
        times = " | ".join(f"{seconds:.1f} s" for seconds in (ideal, whole, before, after))
        print(f"| {calls:,} | {times} | {ideal / whole:.1%} |")


if __name__ == "__main__":
    main()
