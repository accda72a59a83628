"""Run inside a site: a project of many small test sets, with simulated texts and ratings."""

import random

from evalsite.projects.members import create_project
from tests.evalsite.reports.studies import WORDS
from tests.factories import make_rated_campaign, make_test_set


def fill(name: str, test_sets: int, systems: int, segments: int) -> None:
    dice, made = random.Random(1), []
    for number in range(1, test_sets + 1):
        reference = [dice.sample(WORDS, 10) for _ in range(segments)]
        # Now and then a system skips a test set.
        faults = {
            f"System-{at + 1}": 0.1 + 0.4 * at / systems + dice.uniform(0, 0.1)
            for at in range(systems)
            if at < 2 or dice.random() < 0.9
        }
        outputs = {
            system: [" ".join("x" if dice.random() < share else word for word in line) for line in reference]
            for system, share in faults.items()
        }
        references = {"ref": [*map(" ".join, reference)]}
        made.append(make_test_set(f"set-{number}", systems=outputs, references=references))
        ratings = [
            (segment, system, "simulated", max(90 - 9 * line.count("x") + dice.randint(-10, 10), 0))
            for system, lines in outputs.items()
            for segment, line in enumerate(lines, 1)
        ]
        make_rated_campaign(made[-1], ratings, f"set-{number}", simulated=True)
    print(create_project(name, made).pk)
