"""What a checkpoint that changes a tenth of the lines costs with reuse, and whether its results are the same.

python -m benchmarks.reuse DATA [--segments 300]

The old checkpoint and the baseline are real systems, and the new one takes every tenth line from a third.
Simulated evaluators answer through the judging calls, alike whenever they meet the same texts.
"""

import argparse
import time
from pathlib import Path

from .studies import in_site, lines, scratch_site

SYSTEMS = {"base": "ONLINE-B", "old": "GPT-4", "other": "Claude-3.5"}


def compare(protocol: str) -> None:
    """Runs in the site."""
    from django.conf import settings

    from assessments.models import TestSet
    from tests.assessments.reuse.checkpoints import judge, results, start

    settings.ALLOWED_HOSTS += ["testserver"]  # The calls are made in this process.
    test_set = TestSet.objects.get()
    judge(first := start(test_set, f"{protocol} old", "old", protocol=protocol))
    began = time.perf_counter()
    second = start(test_set, f"{protocol} new", "new", protocol=protocol, reuse=[first])
    seconds = time.perf_counter() - began
    afresh = start(test_set, f"{protocol} afresh", "new", protocol=protocol)
    with_reuse, without = (sum(judge(one).values()) for one in (second, afresh))
    same = "the same" if results(second) == results(afresh) else "DIFFERENT"
    print(
        f"| {protocol} | {without} | {with_reuse} ({with_reuse / without:.1%}) | {same} | {seconds:.2f} s |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="with wmt24-en-de/, which needs its documents.tsv")
    parser.add_argument("--segments", type=int, default=300)
    options = parser.parse_args()
    corpus = options.data / "wmt24-en-de"
    texts = {name: lines(corpus / "systems" / f"{real}.txt") for name, real in SYSTEMS.items()}
    pairs = enumerate(zip(texts["old"], texts.pop("other"), strict=True), 1)
    texts["new"] = [old if number % 10 else other for number, (old, other) in pairs]
    texts |= {
        "source": lines(corpus / "source.txt"),
        "documents": lines(corpus / "documents.tsv"),
    }
    with scratch_site() as site:
        files = {name: site.folder / f"{name}.txt" for name in texts}
        for name, path in files.items():
            path.write_text("".join(f"{line}\n" for line in texts[name][: options.segments]), "utf-8")
        given = ["--source", files.pop("source"), "--documents", files.pop("documents")]
        site.run("import_test_set", "texts", "--languages", "en-de", *given, "--system", *files.values())
        print("| Protocol | Asked afresh | Asked with reuse | Results | Creating it |")
        for protocol in ("pairwise", "esa", "mqm"):
            print(in_site(site, "benchmarks.reuse", f"compare({protocol!r})").strip(), flush=True)


if __name__ == "__main__":
    main()
